// Provokes each cause on real YARN, and applies what `diagnose` advises until the job passes.
import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { formatSettings } from "../../src/export/formats.ts";
import { diagnose, type FindingCause } from "../../src/index.ts";
import { APPS, type AppName } from "./apps.ts";
import { CLUSTER } from "./cluster.ts";
import { readText } from "./measure.ts";
import { pasted } from "./process.ts";
import { appendRecord, keepLogs, readRecords, type FaultRecord } from "./records.ts";
import { LAB_HOME, partOfData } from "./setup.ts";
import type { Spec } from "./spec.ts";
import { copyHistory, copyLogs, jobIdIn, startJob } from "./whole-job.ts";

export interface Fault {
  cause: FindingCause;
  task: FaultRecord["task"];
  how: string;
  app?: AppName;
  inputMB?: number;
  /** What the job has, over a word count that passes. */
  flags: Record<string, string | number>;
}

const [MAP, REDUCE, MASTER] = ["mapreduce.map", "mapreduce.reduce", "yarn.app.mapreduce.am"];
const SORT = "mapreduce.task.io.sort.mb";
const MAX_ROUNDS = 3;
// Two of these use G1, since the other collectors crawl there for as long as the task time-out allows.

export const FAULTS: Fault[] = [
  { cause: "sort-buffer-exceeds-heap", task: "map", how: "a 180 MB buffer in a 250 MB heap", flags: { [SORT]: 180 } },
  { cause: "sort-buffer-over-limit", task: "map", how: "a 2048 MB buffer", flags: { [SORT]: 2048 } },
  {
    cause: "shuffle-buffer-exceeds-heap",
    task: "reduce",
    how: "all of a 64 MB heap for the shuffle",
    app: "terasort",
    inputMB: 64,
    flags: {
      [`${REDUCE}.java.opts`]: "-Xmx64m",
      [`${REDUCE}.shuffle.input.buffer.percent`]: 1,
      [`${REDUCE}.shuffle.merge.percent`]: 0.99,
      "mapreduce.input.fileinputformat.split.minsize": 13 * 2 ** 20,
      "mapreduce.input.fileinputformat.split.maxsize": 13 * 2 ** 20,
    },
  },
  {
    cause: "key-group-in-memory",
    task: "reduce",
    how: "`keygroup` in a 28 MB heap",
    app: "keygroup",
    inputMB: 192,
    flags: {
      [`${REDUCE}.java.opts`]: "-Xmx28m",
      [`${REDUCE}.memory.mb`]: 256,
      [`${REDUCE}.shuffle.input.buffer.percent`]: 0.3,
    },
  },
  {
    cause: "map-aggregation-in-memory",
    task: "map",
    how: "`table` in a 56 MB heap",
    app: "table",
    inputMB: 24,
    flags: { [`${MAP}.java.opts`]: "-Xmx56m -XX:+UseG1GC", [`${MAP}.memory.mb`]: 256 },
  },
  {
    cause: "side-data-in-memory",
    task: "map",
    how: "`sidejoin` in a 100 MB heap",
    app: "sidejoin",
    flags: { [`${MAP}.java.opts`]: "-Xmx100m -XX:+UseG1GC", [`${MAP}.memory.mb`]: 256 },
  },
  {
    cause: "heap-fills-container",
    task: "map",
    how: "a 256 MB heap in 256 MB",
    inputMB: 24,
    flags: { [`${MAP}.java.opts`]: "-Xmx256m -Xms256m", [`${MAP}.memory.mb`]: 256, [SORT]: 120 },
  },
  {
    cause: "non-heap-exceeds-container",
    task: "map",
    how: "192 MB of direct buffers",
    flags: {
      "mapreduce.job.map.class": "apps.Faulty$Buffers",
      [`${MAP}.java.opts`]: "-Xmx64m -XX:MaxDirectMemorySize=1g",
      [`${MAP}.memory.mb`]: 256,
    },
  },
  {
    cause: "non-heap-limit",
    task: "map",
    how: "the same, capped at 128 MB",
    flags: {
      "mapreduce.job.map.class": "apps.Faulty$Buffers",
      [`${MAP}.java.opts`]: "-Xmx64m -XX:MaxDirectMemorySize=128m",
    },
  },
  {
    cause: "request-above-maximum",
    task: "reduce",
    how: "a 16 GB reducer",
    flags: { [`${REDUCE}.memory.mb`]: 16_384 },
  },
  {
    cause: "request-above-maximum",
    task: "am",
    how: "a 16 GB ApplicationMaster",
    flags: { [`${MASTER}.resource.mb`]: 16_384 },
  },
  { cause: "am-memory", task: "am", how: "a 400 MB heap in 128 MB", flags: { [`${MASTER}.resource.mb`]: 128 } },
  {
    cause: "uber-task-in-am-heap",
    task: "am",
    how: "a 100 MB buffer in its 96 MB heap",
    flags: {
      "mapreduce.job.ubertask.enable": "true",
      [`${MASTER}.command-opts`]: "-Xmx96m -XX:+UseSerialGC",
      [SORT]: 100,
    },
  },
  {
    cause: "deprecated-property-overrides",
    task: "map",
    how: "`mapred.job.map.memory.mb` after the new name",
    inputMB: 24,
    flags: { "mapred.job.map.memory.mb": 128 },
  },
  {
    cause: "invalid-setting",
    task: "map",
    how: "-Xms above -Xmx",
    flags: { [`${MAP}.java.opts`]: "-Xmx250m -Xms500m" },
  },
  {
    cause: "not-memory",
    task: "map",
    how: "a map that is silent past the time-out",
    flags: {
      "mapreduce.job.map.class": "apps.Faulty$Stalls",
      "mapreduce.task.timeout": 15_000,
      "mapreduce.task.timeout.check-interval-ms": 500,
    },
  },
  {
    cause: "over-allocated",
    task: "map",
    how: "a 4 GB container",
    flags: { [`${MAP}.java.opts`]: "-Xmx3200m", [`${MAP}.memory.mb`]: 4096 },
  },
  // This one needs a cluster with the virtual check on.
  {
    cause: "virtual-memory-limit",
    task: "map",
    how: "JDK 8 in 512 MB",
    inputMB: 24,
    flags: { [`${REDUCE}.memory.mb`]: 1536 },
  },
];

export const faultId = ({ cause, task }: Pick<Fault, "cause" | "task">): string => `fault-${cause}-${task}`;

export function smallJob(app: AppName, inputMB: number): Spec {
  const sizes = { inputMB, splitMB: inputMB, sortMB: 16, reducers: 1, xmxMB: 250, containerMB: 512 };
  // The console shows an attempt's error only if the task is tried again.
  const properties = { [`${MAP}.maxattempts`]: "2", [`${REDUCE}.maxattempts`]: "2", "mapreduce.am.max-attempts": "1" };
  return { app, platform: "jdk8-parallel", data: "big", ...sizes, xms: "unset", properties };
}

/** Leaves in `raw` what a user would have: the console, the site's XML, and any history and logs. */
async function passes({ app = "wordcount", inputMB = 4 }: Fault, flags: Fault["flags"], raw: string): Promise<boolean> {
  const unwatched = { [`${MAP}.env.LAB_UNWATCHED`]: 1, [`${REDUCE}.env.LAB_UNWATCHED`]: 1 };
  const settings = Object.fromEntries(
    Object.entries({ ...flags, ...unwatched }).map(([name, value]) => [name, String(value)]),
  );
  const input = partOfData(APPS[app].data, inputMB);
  await startJob(smallJob(app, inputMB), raw, input, pasted(formatSettings(settings, "flags"))).ended;
  const jobId = jobIdIn(raw);
  copyFileSync(join(CLUSTER, "conf/yarn-site.xml"), join(raw, "yarn-site.xml"));
  // An ApplicationMaster that dies writes no history.
  if (jobId && !readText(raw, "console.txt").includes("AM Container")) await copyHistory(jobId, raw);
  else copyFileSync(join(CLUSTER, "conf/mapred-site.xml"), join(raw, "mapred-site.xml"));
  if (jobId) copyLogs(jobId, raw);
  return readText(raw, "console.txt").includes("completed successfully");
}

const USERS_FILES = /(?:syslog(?:\.shuffle)?|stderr|stdout|\.jhist|\.xml|console\.txt)$/;

function filesIn(raw: string): { name: string; bytes: Uint8Array }[] {
  const names = readdirSync(raw, { recursive: true, encoding: "utf8" }).filter((name) => USERS_FILES.test(name));
  return names.sort().map((name) => ({ name, bytes: readFileSync(join(raw, name)) }));
}

async function provoke(fault: Fault): Promise<FaultRecord> {
  const id = faultId(fault);
  const raw = join(LAB_HOME, "raw", id);
  const failed = !(await passes(fault, fault.flags, raw));
  if (failed === (fault.cause === "over-allocated")) throw new Error(`${id} was not provoked: see ${raw}`);
  keepLogs(id, raw, USERS_FILES);
  const record: FaultRecord = { id, cause: fault.cause, task: fault.task, rounds: [], cured: false };
  for (let flags = fault.flags, folder = raw; !record.cured && record.rounds.length < MAX_ROUNDS;) {
    const [finding] = (await diagnose(filesIn(folder))).findings;
    if (!finding || Object.keys(finding.settings).length === 0) break;
    record.rounds.push({ cause: finding.cause, settings: finding.settings });
    flags = { ...flags, ...finding.settings };
    folder = `${raw}-${record.rounds.length}`;
    record.cured = await passes(fault, flags, folder);
  }
  return record;
}

export async function recordFaults(cluster: () => Promise<unknown>, virtualCheck: boolean): Promise<void> {
  for (const fault of FAULTS.filter(({ cause }) => (cause === "virtual-memory-limit") === virtualCheck)) {
    if (readRecords("faults").some(({ id }) => id === faultId(fault))) continue;
    await cluster();
    await provoke(fault).then(
      (record) => {
        appendRecord("faults", record);
        console.log(JSON.stringify(record));
      },
      (error: unknown) => {
        console.error(String(error));
        process.exitCode = 1;
      },
    );
  }
}
