// How fast each format is read, and how time and memory grow with a history's tasks.
import { closeSync, openSync, statSync, writeSync } from "node:fs";
import { join } from "node:path";
import { readProfile } from "../../src/index.ts";
import { loadFiles } from "../../src/node/files.ts";
import { readFiles } from "../../src/read/index.ts";
import { cpuInTurns, measured, printTable } from "./timing.ts";

const MB = 2 ** 20;
const FORMATS = { "Binary history": /\.jhist$/, "Job XML": /_conf\.xml$/, "Task logs and GC logs": /container_/ };
const COPIES = 20;

/** A JSON history in which every map has the counters of the example's first. */
function writeHistory(path: string, maps: number, totals: Record<string, number>): void {
  const counts = Object.entries(totals).map(([name, value]) => ({ name, displayName: name.toLowerCase(), value }));
  const counters = { name: "COUNTERS", groups: [{ name: "org.apache.hadoop.mapreduce.TaskCounter", counts }] };
  const file = openSync(path, "w");
  const write = (type: string, event: object): number =>
    writeSync(file, `${JSON.stringify({ type, event: { Event: event } })}\n`);
  writeSync(file, "Avro-Json\n{}\n");
  write("JOB_INITED", { jobid: "job_1700000000000_0001", totalMaps: maps, totalReduces: 0 });
  for (let index = 0; index < maps; index++) {
    const attemptId = `attempt_1700000000000_0001_m_${index}_0`;
    write("MAP_ATTEMPT_STARTED", { attemptId, startTime: 1000 + index });
    write("MAP_ATTEMPT_FINISHED", {
      attemptId,
      finishTime: 9000 + index,
      counters,
      physMemKbytes: new Array(12).fill(400_000),
    });
    write("TASK_FINISHED", { counters });
  }
  write("JOB_FINISHED", {});
  closeSync(file);
}

export async function readingSpeed(scratch: string): Promise<void> {
  const { files } = await loadFiles(["examples/wordcount"]);
  const rows = [];
  for (const [format, pattern] of Object.entries(FORMATS)) {
    const own = files.filter(({ name }) => pattern.test(name));
    const [seconds] = await cpuInTurns(5, () => Array.from({ length: COPIES }, () => readFiles(own)));
    rows.push([format, (COPIES * own.reduce((bytes, file) => bytes + file.bytes.length, 0)) / MB / seconds!]);
  }
  printTable(["Reading", "MB/s"], rows);

  const { counters } = (await readProfile(files)).runs[0]!.tasks[0]!;
  const sizes = [10_000, 100_000].map((maps) => {
    const path = join(scratch, `${maps}.jhist`);
    writeHistory(path, maps, counters);
    const { seconds, peakMB } = measured(["estimate", path, "--json"]);
    return [maps, statSync(path).size / MB, seconds, statSync(path).size / MB / seconds, peakMB];
  });
  printTable(["`estimate` on a JSON history: tasks", "Its MB", "CPU seconds", "MB/s", "Peak memory, MB"], sizes);
}
