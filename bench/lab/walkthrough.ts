// The README's path, with the built command line and the lab's YARN: sample, run, collect, estimate, then the big job.
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Estimate, Evaluation } from "../../src/index.ts";
import { measure } from "./measure.ts";
import { pasted } from "./process.ts";
import { WALKTHROUGH_FILE, type JobSpec } from "./records.ts";
import { dataFile, LAB_HOME, LAB_SOURCE } from "./setup.ts";
import { submit } from "./whole-job.ts";

const FOLDER = join(LAB_HOME, "walkthrough");
const PRESENT_OPTIONS = "-Xmx820m -Duser.timezone=UTC";

function heapcast(...args: string[]): string {
  return execFileSync(process.execPath, [join(LAB_SOURCE, "../../build/dist/cli.cjs"), ...args], { encoding: "utf8" });
}

/** The job as its owner has it, with no GC logs. */
function job(splitMB: number, reducers: number): JobSpec {
  const properties = { "mapreduce.map.java.opts": PRESENT_OPTIONS, "mapreduce.reduce.java.opts": PRESENT_OPTIONS };
  const fixed = { set: "big", app: "wordcount", platform: "jdk17-g1", data: "big", inputMB: 384 } as const;
  return { ...fixed, splitMB, reducers, sortMB: 100, xmxMB: 820, xms: "unset", properties };
}

export async function recordWalkthrough(): Promise<void> {
  rmSync(FOLDER, { recursive: true, force: true });
  mkdirSync(FOLDER, { recursive: true });
  const [input, drawn] = [dataFile("text", "big"), join(FOLDER, "sample.txt")];
  const [sampleLogs, bigLogs] = [join(FOLDER, "sample-logs"), join(FOLDER, "big-logs")];

  heapcast("sample", input, "--size", "48MB", "--seed", "1", "-o", drawn);
  const present = Object.entries(job(24, 2).properties!).flatMap(([name, value]) => ["-D", `${name}=${value}`]);
  const options = pasted(heapcast("monitor", "--jdk", "17", ...present));
  await submit(job(24, 2), sampleLogs, drawn, options);
  const asked = ["--input", "384MB", "--split", "64", "--reducers", "3", "--json"];
  const estimate = JSON.parse(heapcast("estimate", sampleLogs, ...asked)) as Estimate;
  if (estimate.assumptions.some((note) => note.includes("GC logs"))) throw new Error("the sample wrote no GC logs");

  const containers = await submit(job(64, 3), bigLogs, input, options);
  const tasks = readdirSync(containers).map((name) => measure(join(containers, name))!);
  const { pairs } = JSON.parse(heapcast("evaluate", sampleLogs, "--measured", bigLogs, "--json")) as Evaluation;
  const rows = (["map", "reduce"] as const).map((kind) => {
    const own = tasks.filter((task) => "shuffleBytes" in task.counters === (kind === "reduce"));
    const { verdict, heapMB, rssMB, range } = estimate[kind]!;
    const real = {
      heapMB: Math.max(...own.map((task) => task.heapMB!)),
      rssMB: Math.max(...own.map((task) => task.rssMB!)),
    };
    const evaluated = pairs.find((pair) => pair.task === kind);
    return { kind, estimated: { verdict, heapMB, rssMB, rssRangeMB: range.rssMB }, real, evaluated };
  });
  writeFileSync(WALKTHROUGH_FILE, `${JSON.stringify(rows, null, 2)}\n`);
}
