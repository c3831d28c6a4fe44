// The memory of a process that a task starts, as Streaming's programs are, apart from the task's JVM.
import { max } from "simple-statistics";
import {
  CHILD_BASE_MB,
  CHILD_EXPANSION,
  CHILD_NOISE_MB,
  MIN_CHILD_READINGS,
  PRIOR_EXPONENT_SPREAD,
  PYTHON_BASE_MB,
} from "../constants/judged.ts";
import type { TaskKind } from "../model/tasks.ts";
import { runConfig } from "../profile/run.ts";
import type { RunProfile, TaskProfile } from "../profile/types.ts";
import { MB } from "../util/units.ts";
import { fitGrowth, NO_GROWTH } from "./growth.ts";
import type { SizedTask } from "./memory.ts";
import type { ChildFit } from "./types.ts";

/**
 * The most that a task's children had. Its peak counter is the highest reading of the whole process tree, and its last
 * reading, which comes after they have ended, is the JVM's alone.
 */
export function childMB({ peaks, counters }: TaskProfile): number {
  return peaks.rssMB && counters.PHYSICAL_MEMORY_BYTES
    ? Math.max(0, peaks.rssMB - counters.PHYSICAL_MEMORY_BYTES / MB)
    : 0;
}

/** Whether a task's tree was read often enough to catch a child near its peak. Before Hadoop 2.9 no counter keeps one. */
function wasWatched(task: TaskProfile, intervalMs: number): boolean {
  const keepsPeak = `${task.kind.toUpperCase()}_PHYSICAL_MEMORY_BYTES_MAX` in task.counters;
  return keepsPeak && (task.seconds ?? 0) * 1000 >= MIN_CHILD_READINGS * intervalMs;
}

/** `exponent` is how a table of its keys would grow. Null if this kind of task has no child. */
export function fitChild(run: RunProfile, kind: TaskKind, tasks: SizedTask[], exponent: number): ChildFit | null {
  const name = run.operators?.[kind].child;
  if (name === undefined) return null;
  const intervalMs = runConfig(run).progressIntervalMs.value;
  const watched = tasks.filter(({ task }) => wasWatched(task, intervalMs));
  const measured = watched.length > 0;
  const sizes = measured ? watched : tasks;
  const seenMB = max([0, ...sizes.map(({ task }) => childMB(task))]);
  const leastBaseMB = /^python|\.py$/.test(name) ? PYTHON_BASE_MB : 0;
  const baseMB = measured ? Math.min(CHILD_BASE_MB, Math.max(leastBaseMB, seenMB)) : CHILD_BASE_MB;
  const fit = (valueMB: (sized: SizedTask) => number, prior: number): ChildFit["grown"] => ({
    ...fitGrowth(
      sizes.map((sized) => ({ bytes: sized.bytes, value: valueMB(sized) })),
      prior,
      max,
    ),
    exponent: prior,
  });
  const mostMB = ({ bytes }: SizedTask): number => (CHILD_EXPANSION * bytes) / MB;
  const seenHighMB = (sized: SizedTask): number =>
    Math.min(mostMB(sized), Math.max(0, childMB(sized.task) - leastBaseMB) + CHILD_NOISE_MB);
  return {
    name,
    measured,
    baseMB,
    grown: seenMB > baseMB ? fit(({ task }) => Math.max(0, childMB(task) - baseMB), exponent) : NO_GROWTH,
    grownHigh: fit(measured ? seenHighMB : mostMB, Math.min(1, exponent + PRIOR_EXPONENT_SPREAD / 2)),
  };
}
