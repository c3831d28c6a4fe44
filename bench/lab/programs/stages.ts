// What one job of a run did, from its logs and the watch on its process trees.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { measure, readText } from "../measure.ts";
import type { Outcome } from "../records.ts";
import { containerKills, copyHistory, copyLogs } from "../whole-job.ts";
import { TREES, type ProcessTree } from "./process-trees.ts";
import type { Attempt, Peaks, Stage, Tasks } from "./records.ts";

const toMB = (kB: number): number => Math.round(kB / 102.4) / 10;
/** Less than any interpreter takes: a passing chmod or getconf. */
const LEAST_CHILD_KB = 4096;

function readAttempt(folder: string, tree: ProcessTree, killed?: Outcome): Attempt | null {
  // A heap too full to log a stack leaves only this line.
  const halted = /Halting due to Out Of Memory/.test(readText(folder, "stderr")) ? "heap-error" : undefined;
  const measured = measure(folder, killed) ?? (halted && measure(folder, halted));
  if (!measured) return null;
  const jvmRssMB = Math.max(toMB(tree.jvmKB), measured.rssMB ?? 0);
  return {
    attempt: tree.attempt,
    xmxMB: tree.xmxMB,
    ...measured,
    rssMB: Math.max(toMB(tree.treeKB), jvmRssMB),
    jvmRssMB,
    childRssMB: tree.childKB > LEAST_CHILD_KB ? toMB(tree.childKB) : undefined,
  };
}

function worstOf(attempts: Attempt[]): Tasks | null {
  if (attempts.length === 0) return null;
  const most = (figure: keyof Peaks): number | undefined =>
    Math.max(...attempts.map((attempt) => attempt[figure] ?? 0)) || undefined;
  return {
    outcome: attempts.find(({ outcome }) => outcome !== "ok")?.outcome ?? "ok",
    oldMB: most("oldMB"),
    youngMB: most("youngMB"),
    heapMB: most("heapMB"),
    rssMB: most("rssMB")!,
    jvmRssMB: most("jvmRssMB")!,
    childRssMB: most("childRssMB"),
    attempts,
  };
}

function stageName(xml: string): string {
  const value = (name: string): string | undefined => new RegExp(`<name>${name}</name><value>([^<]*)`).exec(xml)?.[1];
  const pig = [value("pig.alias"), value("pig.job.feature")].filter(Boolean).join(" ");
  return `${value("mapreduce.job.name") ?? ""}${pig && ` [${pig}]`}`;
}

/** Gathers an ended job's history and logs in `raw`, and reads them. */
export async function readStage(jobId: string, raw: string): Promise<Stage> {
  const prefix = jobId.replace("job", "container");
  await copyHistory(jobId, raw);
  const trees = [...TREES].filter(([container]) => container.startsWith(prefix));
  while (trees.some(([, { ended }]) => !ended)) await sleep(100);
  const logs = join(raw, copyLogs(jobId, raw));

  const kills = containerKills();
  const attempts = trees.flatMap(([id, tree]) => readAttempt(join(logs, id), tree, kills.get(id)) ?? []);
  attempts.sort((a, b) => a.attempt.localeCompare(b.attempt));
  const master = readText(join(logs, `${prefix}_01_000001`), "syslog");
  const logged = (pattern: RegExp): number => Number(pattern.exec(master)?.[1]);
  const succeeded = readdirSync(raw).some((name) => name.startsWith(jobId) && name.includes("-SUCCEEDED-"));
  if (!succeeded && attempts.every(({ outcome }) => outcome === "ok")) {
    throw new Error(`${jobId} failed for a reason other than memory: see ${raw}`);
  }
  return {
    jobId,
    name: stageName(readText(raw, `${jobId}_conf.xml`)),
    succeeded,
    inputBytes: logged(/Input size for job \w+ = (\d+)/),
    maps: logged(/Number of splits = (\d+)/),
    reducers: logged(/Number of reduces for job \w+ = (\d+)/),
    map: worstOf(attempts.filter(({ attempt }) => attempt.startsWith("m"))),
    reduce: worstOf(attempts.filter(({ attempt }) => attempt.startsWith("r"))),
  };
}
