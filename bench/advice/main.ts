// `npm run advice` rewrites the tables of docs/advice-results.md from the corpus's trials.
import { readFileSync, writeFileSync } from "node:fs";
import { markdown, withTables } from "../accuracy/report.ts";
import { readRecords } from "../lab/records.ts";
import { mnemonicTables } from "./mnemonic.ts";
import { baselines, containers, masters, safety, timeModel } from "./tables.ts";

const trials = readRecords("trials");
const sections = [
  await safety(trials),
  containers(trials),
  baselines(trials),
  ...mnemonicTables(trials),
  timeModel(trials),
  masters(readRecords("masters")),
];
console.log(sections.map(markdown).join("\n\n"));
const page = new URL("../../docs/advice-results.md", import.meta.url);
writeFileSync(page, withTables(readFileSync(page, "utf8"), sections));
