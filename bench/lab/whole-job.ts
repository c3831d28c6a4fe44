import { cpSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { loadavg } from "node:os";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { APPS, PLATFORMS } from "./apps.ts";
import { CLUSTER, LIGHT_JVM, NODES } from "./cluster.ts";
import { measure, readText } from "./measure.ts";
import { startJava, type JavaProcess } from "./process.ts";
import type { JobRecord, JobSpec, Kind, Measured, Outcome } from "./records.ts";
import { CLASSPATH, dataFile, javaHome, LAB_HOME } from "./setup.ts";
import { configurationXml, jobProperties, type Spec } from "./spec.ts";

const TIMEOUT_MS = 1_200_000;

/** The ApplicationMaster writes the history last, and the History Server then moves it. */
export async function copyHistory(jobId: string, raw: string): Promise<void> {
  for (let tries = 0; tries < 60; tries++) {
    try {
      const folder = join(CLUSTER, "staging/history");
      const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter(
        (file) => basename(file).startsWith(jobId) && /(\.jhist|_conf\.xml)$/.test(file),
      );
      for (const file of files) cpSync(join(folder, file), join(raw, basename(file)));
      if (files.length === 2) return;
    } catch {
      // A file moved while it was being listed.
    }
    await sleep(500);
  }
  throw new Error(`no history was written for ${jobId}`);
}

/** Starts the client of a job on the running cluster. Its console goes to `raw`. */
export function startJob(spec: Spec, raw: string, input: string, options: string[] = []): JavaProcess {
  const { jdk, nodeFlags } = PLATFORMS[spec.platform];
  const result = join(CLUSTER, "result");
  for (const folder of [raw, result]) rmSync(folder, { recursive: true, force: true });
  mkdirSync(raw, { recursive: true });
  const properties: Record<string, string> = {
    ...jobProperties(spec),
    "mapreduce.input.fileinputformat.inputdir": input,
    "mapreduce.output.fileoutputformat.outputdir": result,
    "lab.pages": dataFile("pages", "big"),
  };
  for (const kind of ["map", "reduce"]) {
    properties[`mapreduce.${kind}.env.JAVA_HOME`] = javaHome(jdk);
    properties[`mapreduce.${kind}.env.MALLOC_ARENA_MAX`] = "4";
    if (nodeFlags.length > 0) properties[`mapreduce.${kind}.env.JAVA_TOOL_OPTIONS`] = nodeFlags.join(" ");
  }
  const xml = join(CLUSTER, "job.xml");
  writeFileSync(xml, configurationXml(properties));
  const client = [...LIGHT_JVM, "-cp", `${CLUSTER}/conf:${CLASSPATH}`, "lab.Submit", xml, ...options];
  return startJava(8, client, join(raw, "console.txt"), TIMEOUT_MS);
}

export const jobIdIn = (raw: string): string | undefined =>
  /Running job: (job_\w+)/.exec(readText(raw, "console.txt"))?.[1];

/** Returns the name of the application's folder in `raw`. */
export function copyLogs(jobId: string, raw: string): string {
  const application = jobId.replace("job", "application");
  for (const node of NODES) {
    const logs = join(CLUSTER, `node${node}/logs`, application);
    if (existsSync(logs)) cpSync(logs, join(raw, application), { recursive: true });
  }
  return application;
}

/** Runs a job to its end, gathers its history and container logs in `raw`, and returns the folder of those logs. */
export async function submit(spec: Spec, raw: string, input: string, options: string[] = []): Promise<string> {
  await startJob(spec, raw, input, options).ended;
  const jobId = jobIdIn(raw);
  if (!jobId) throw new Error(`the job was not submitted: see ${raw}`);
  await copyHistory(jobId, raw);
  const application = copyLogs(jobId, raw);
  const master = join(raw, application, `${jobId.replace("job", "container")}_01_000001`);
  if (existsSync(join(master, "syslog"))) cpSync(join(master, "syslog"), join(raw, "master.txt"));
  rmSync(master, { recursive: true, force: true });
  return join(raw, application);
}

export function containerKills(): Map<string, Outcome> {
  const log = NODES.map((node) => readText(CLUSTER, `node${node}.log`)).join("\n");
  const kills = log.matchAll(/containerID=(\w+)\] is running (?:\S+ )?beyond (?:the ')?(physical|virtual)/gi);
  return new Map([...kills].map(([, id, limit]) => [id!, `${limit!.toLowerCase()}-kill` as Outcome]));
}

export function kindOf(container: string): Kind {
  return /attempt_\d+_\d+_r_/.test(readText(container, "launch_container.sh")) ? "reduce" : "map";
}

/** What the tasks of a job that has ended did. */
export function readJob(raw: string, application: string): Pick<JobRecord, "outcome" | "failedKind" | Kind> {
  const kills = containerKills();
  const tasks: Record<Kind, Measured[]> = { map: [], reduce: [] };
  for (const container of readdirSync(application).sort()) {
    const folder = join(application, container);
    const measured = measure(folder, kills.get(container));
    if (measured) tasks[kindOf(folder)].push(measured);
  }
  const failedKind = (["map", "reduce"] as const).find((kind) => tasks[kind].some((task) => task.outcome !== "ok"));
  if (!failedKind && !readText(raw, "console.txt").includes("completed successfully")) {
    throw new Error(`the job failed for a reason other than memory: see ${raw}`);
  }
  const outcome = failedKind ? tasks[failedKind].find((task) => task.outcome !== "ok")!.outcome : "ok";
  return { outcome, failedKind: failedKind ?? null, ...tasks };
}

export async function runJob(id: string, spec: JobSpec): Promise<JobRecord> {
  const raw = join(LAB_HOME, "raw", id);
  const started = Date.now();
  const ran = readJob(raw, await submit(spec, raw, dataFile(APPS[spec.app].data, spec.data)));
  return { id, ...spec, seconds: Math.round((Date.now() - started) / 1000), load: loadavg()[0]!, ...ran };
}
