// `npm run bench:audit`: the whole `audit` process on 1,000 and on 10,000 histories, which are the lab's, renumbered.
import { linkSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Audit } from "../../src/node/index.ts";
import { filesOf, readRecords } from "../lab/records.ts";
import { measured, printTable } from "./timing.ts";

const SIZES = [1000, 10_000];
const RUNS_A_JOB = 50;
const MAX_MB = 500;
/** Of the time for each history at the larger size over that at the smaller. */
const MAX_RATIO = 1.25;

const samples = readRecords("jobs")
  .filter(({ set }) => set === "sample")
  .map(({ id, app }) => {
    const text = (ending: string): string =>
      Buffer.from(filesOf(id).find(({ name }) => name.endsWith(ending))!.bytes).toString("latin1");
    return { app, history: text(".jhist"), configuration: text("_conf.xml") };
  });

/** An id or a name keeps its length, so the binary history stays valid. Returns the histories' bytes. */
function makeFolder(folder: string, histories: number): number {
  mkdirSync(folder);
  let bytes = 0;
  for (let run = 0; run < histories; run++) {
    const job = Math.floor(run / RUNS_A_JOB);
    const { app, history, configuration } = samples[job % samples.length]!;
    const name = String.fromCharCode(97 + (job % 26), 97 + Math.floor(job / 26)) + app.slice(2);
    const number = `1700000000000_${String(run).padStart(4, "0")}`;
    writeFileSync(
      join(folder, `job_${number}.jhist`),
      history.replace(/1\d{12}_\d{4}/g, number).replaceAll(app, name),
      "latin1",
    );
    const shared = join(folder, `.${job}.xml`);
    if (run % RUNS_A_JOB === 0) writeFileSync(shared, configuration, "latin1");
    linkSync(shared, join(folder, `job_${number}_conf.xml`));
    bytes += history.length;
  }
  return bytes;
}

const scratch = mkdtempSync(join(tmpdir(), "heapcast-audit-"));
try {
  const [small, large] = SIZES.map((histories) => {
    const folder = join(scratch, String(histories));
    const sizeMB = makeFolder(folder, histories) / 2 ** 20;
    const { seconds, peakMB, stdout } = measured(["audit", folder, "--json"]);
    const { runs, jobs, warnings } = JSON.parse(stdout) as Audit;
    if (runs !== histories || warnings.length > 0)
      throw new Error(`${runs} of ${histories} were audited. ${warnings[0]}`);
    return { histories, sizeMB, jobs: jobs.length, seconds, msEach: (1000 * seconds) / histories, peakMB };
  });
  printTable(
    ["Histories", "Their MB", "Jobs", "CPU seconds", "ms a history", "Peak memory, MB"],
    [small!, large!].map(Object.values),
  );
  const ratio = large!.msEach / small!.msEach;
  console.log(`Each history takes ${ratio.toFixed(2)} times as long in the larger folder.`);
  process.exitCode = ratio <= MAX_RATIO && large!.peakMB < MAX_MB ? 0 : 1;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
