// The failures that the lab provoked, and what cured each.
import { diagnose } from "../../src/index.ts";
import type { Section } from "../accuracy/report.ts";
import { faultId, FAULTS } from "../lab/faults.ts";
import { filesOf, readRecords } from "../lab/records.ts";

const shortly = ([name, value]: [string, string]): string =>
  name.endsWith("opts") ? value : `${name.split(".").slice(-2).join(".")}=${value}`;

export async function faults(): Promise<Section> {
  const rows = [];
  for (const fault of FAULTS) {
    const record = readRecords("faults").find(({ id }) => id === faultId(fault));
    if (!record) throw new Error(`${faultId(fault)} is not recorded: run \`npm run lab -- faults\`.`);
    const [fromConsole] = (await diagnose(filesOf(record.id).filter(({ name }) => name === "console.txt"))).findings;
    const found = (cause: string | undefined): string => (cause === fault.cause ? "yes" : `\`${cause ?? "nothing"}\``);
    const changes = record.rounds.map(({ settings }) => `\`${Object.entries(settings).map(shortly).join(" ")}\``);
    const cured = `${changes.join(", then ")}${record.cured ? "" : " (not cured)"}`;
    rows.push([`\`${fault.cause}\``, fault.how, found(record.rounds[0]?.cause), found(fromConsole?.cause), cured]);
  }
  return { name: "faults", head: ["Cause", "Provoked by", "Found", "From the console alone", "Cured by"], rows };
}
