// Whether the kernel gave the reference's answer. The kernel computes in f32 and the model has thresholds, so a rare
// case lands on the other side of one. Such a case passes only if inputs within 0.01% of its own make the reference
// give the kernel's answer in every column.
import type { Job, TaskParams } from "../../src/kernel/job.ts";
import { referenceEstimate, type TaskResult } from "../reference/model.ts";

const EXACT = new Set(["verdict", "symptom", "causes", "tasks", "spills", "xmxMB", "containerMB"]);
/** What f32 loses over a task's few hundred steps. */
const ROUNDING = 1e-4;
const ROUNDING_MB = 0.02;
const NUDGE = 1e-4;
const NUDGES = 200;

export type Agreement = { kind: "same" | "threshold" } | { kind: "different"; differences: string[] };

function differences(kernel: TaskResult, reference: TaskResult | null, share: number): string[] {
  const found: string[] = [];
  for (const name in kernel) {
    const [actual, expected] = [kernel[name as keyof TaskResult], reference?.[name as keyof TaskResult] ?? 0];
    const allowed = EXACT.has(name) ? 0 : share * Math.abs(expected) + (name.endsWith("MB") ? ROUNDING_MB : 0);
    if (!(Math.abs(actual - Math.fround(expected)) <= allowed)) found.push(`${name} is ${actual}, not ${expected}`);
  }
  return found;
}

/** Moves the measured and fitted numbers, each up or down. Settings are whole numbers that f32 holds, and stay. */
function nudged(job: Job, attempt: number): Job {
  let state = attempt;
  const move = (value: number): number => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return value * (1 + (state < 2 ** 31 ? NUDGE : -NUDGE));
  };
  const task = (params: TaskParams): TaskParams => ({
    ...params,
    startupMB: move(params.startupMB),
    frameworkMB: move(params.frameworkMB),
    garbageMB: move(params.garbageMB),
    heldMB: move(params.heldMB),
    heldHighMB: move(params.heldHighMB),
  });
  const tuning = Object.fromEntries(Object.entries(job.tuning).map(([name, value]) => [name, move(value)]));
  return {
    ...job,
    shuffleRecordBytes: move(job.shuffleRecordBytes),
    map: task(job.map),
    reduce: task(job.reduce),
    tuning: tuning as Job["tuning"],
  };
}

export function agreement(job: Job, kind: "map" | "reduce", kernel: TaskResult): Agreement {
  const found = differences(kernel, referenceEstimate(job)[kind], ROUNDING);
  if (found.length === 0) return { kind: "same" };
  for (let attempt = 0; attempt < NUDGES; attempt++) {
    const reference = referenceEstimate(nudged(job, attempt))[kind];
    // A nudge moves the answer too, by a few times its own size.
    if (differences(kernel, reference, ROUNDING + 5 * NUDGE).length === 0) return { kind: "threshold" };
  }
  return { kind: "different", differences: found.map((difference) => `${kind}.${difference}`) };
}
