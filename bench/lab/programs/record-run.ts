// Runs one program on the cluster that is up, and adds it to the corpus.
import { createHash } from "node:crypto";
import { cpSync, mkdirSync, rmSync } from "node:fs";
import { loadavg } from "node:os";
import { join } from "node:path";
import { CLUSTER } from "../cluster.ts";
import { readText } from "../measure.ts";
import { keepLogs } from "../records.ts";
import { LAB_HOME } from "../setup.ts";
import { submit } from "./clients.ts";
import { HDFS } from "./clusters.ts";
import { fetchHistory, placeInputs } from "./data.ts";
import { runProperties } from "./properties.ts";
import { appendProgramRun, type ProgramRun, type RunSpec, type Stage } from "./records.ts";
import { readStage } from "./stages.ts";
import { PROGRAM_PLATFORMS } from "./table.ts";
import { installTaskJava } from "./task-java.ts";

const USERS_FILES = /(syslog(\.shuffle)?|gc\.log|stdout|stderr|launch_container\.sh|\.jhist|\.xml|console\.txt)$/;
/** The last words of each engine's client when it gives up. */
const GAVE_UP = /^FAILED: |Failed!|Some jobs have failed|ERROR \S*Grunt|Streaming Command Failed|^Exception in thread/m;

const sampleId = (spec: RunSpec): string => `${spec.program}-sample-${spec.sampleMB}MB-${spec.platform}`;

export function runId(spec: RunSpec): string {
  if (spec.set === "sample") return sampleId(spec);
  const fields = Object.entries(spec).filter(([, value]) => value !== undefined);
  const hash = createHash("sha256").update(JSON.stringify(fields.sort(([a], [b]) => a.localeCompare(b))));
  return `${spec.program}-x${spec.scaleUp}-${hash.digest("hex").slice(0, 8)}`;
}

export async function recordRun(spec: RunSpec): Promise<ProgramRun> {
  const id = runId(spec);
  const folder = join(LAB_HOME, "raw", id);
  const result = join(CLUSTER, "results", id);
  for (const old of [folder, result]) rmSync(old, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const inputs = await placeInputs(spec);
  const properties = runProperties(spec);
  const onHdfs = PROGRAM_PLATFORMS[spec.platform].cluster === "hdfs";
  const output = (onHdfs ? HDFS : "file://") + result;

  const started = Date.now();
  await submit({ spec, folder, inputs, output, properties: { ...properties, ...installTaskJava(spec, folder) } });
  const seconds = Math.round((Date.now() - started) / 1000);
  rmSync(result, { recursive: true, force: true });
  const printed = readText(folder, "console.txt");
  const stages: Stage[] = [];
  for (const jobId of new Set(printed.match(/job_\d+_\d+/g))) {
    if (onHdfs) await fetchHistory(jobId);
    stages.push(await readStage(jobId, folder));
  }
  if (stages.length === 0 || (GAVE_UP.test(printed) && stages.every(({ succeeded }) => succeeded))) {
    throw new Error(`the client failed: see ${folder}`);
  }

  const hasFiles = spec.set === "sample" || spec.unwatched === true;
  if (hasFiles) {
    cpSync(join(CLUSTER, "conf/yarn-site.xml"), join(folder, "yarn-site.xml"));
    keepLogs(id, folder, USERS_FILES);
  }
  const outcomes = stages.flatMap(({ map, reduce }) => [map?.outcome ?? "ok", reduce?.outcome ?? "ok"]);
  const run: ProgramRun = {
    id,
    ...spec,
    sample: sampleId(spec),
    hasFiles,
    inputs: inputs.map(({ name, bytes, side }) => ({ name, bytes, side })),
    properties,
    outcome: outcomes.find((outcome) => outcome !== "ok") ?? "ok",
    stages,
    seconds,
    load: loadavg()[0]!,
  };
  appendProgramRun(run);
  return run;
}
