import { max, mean, median, min, sum } from "simple-statistics";
import {
  CONSTANT_BELOW,
  FITTED_EXPONENT_SPREAD,
  FRAMEWORK_MB,
  LATE_STARTUP_MB,
  MAX_ALLOCATION_EXPONENT,
  MAX_STARTUP_SECONDS,
  MIN_ALLOCATION_EXPONENT,
  PRESSURE_MB,
  PRIOR_EXPONENT_SPREAD,
  RETAINED_HIGH,
  SECONDS_PER_MB,
  SIDE_DATA_BEFORE,
  SIDE_TABLE_HIGH,
  STARTUP_SECONDS,
} from "../constants/judged.ts";
import type { TaskKind } from "../model/tasks.ts";
import * as priors from "../profile/priors.ts";
import type { HeapEvidence, RunProfile, TaskProfile } from "../profile/types.ts";
import { MB } from "../util/units.ts";
import { fitGrowth, NO_GROWTH, type Observation } from "./growth.ts";
import type { Growth, MemoryFit } from "./types.ts";

/** A finished task with the size that its memory grows by: its split, or its partition. */
export interface SizedTask {
  task: TaskProfile;
  bytes: number;
}

const withHeap = (tasks: SizedTask[]): (SizedTask & { heap: HeapEvidence })[] =>
  tasks.flatMap((sized) => (sized.task.heap ? [{ ...sized, heap: sized.task.heap }] : []));

export function middle(values: (number | null)[]): number | null {
  const known = values.filter((value) => value !== null);
  return known.length > 0 ? median(known) : null;
}

function loadsSideData(tasks: SizedTask[]): boolean {
  const reached = withHeap(tasks).map(({ heap }) =>
    heap.heldMB ? heap.heldReachedMB! / Math.max(1, heap.lastSeenMB!) : null,
  );
  return (middle(reached) ?? 1) < SIDE_DATA_BEFORE;
}

type Held = Pick<MemoryFit, "held" | "heldHigh" | "heldSpanMB" | "heldSeen">;
export const NOTHING_HELD: Held = { held: NO_GROWTH, heldHigh: NO_GROWTH, heldSpanMB: 0, heldSeen: true };

/** `exponent` is the prior for data that was still growing at the last collection. */
export function fitHeld(tasks: SizedTask[], startupMB: number, exponent: number): Held {
  const seen = withHeap(tasks).filter(({ heap }) => heap.heldMB !== null);
  if (seen.length === 0) return { ...NOTHING_HELD, heldSeen: false };
  const side = loadsSideData(seen);
  const observations = seen.map(({ bytes, heap }) => {
    // Growing data went on growing after the last collection.
    const unseen = Math.min(2, Math.max(1, (heap.allocatedMB - startupMB) / Math.max(1, heap.lastSeenMB ?? 1)));
    return { bytes, value: heap.heldMB! * (side ? 1 : unseen ** exponent) };
  });
  const held = fitGrowth(observations, side ? 0 : exponent, max);
  if (held.value === 0) return NOTHING_HELD;
  if (held.exponent < CONSTANT_BELOW) {
    const heldSpanMB = middle(seen.map(({ heap }) => heap.heldReachedMB))!;
    const fixed = { ...held, exponent: 0 };
    return { held: fixed, heldHigh: { ...fixed, value: SIDE_TABLE_HIGH * held.value }, heldSpanMB, heldSeen: true };
  }
  const steeper =
    held.basis === "fitted"
      ? held.exponent + FITTED_EXPONENT_SPREAD
      : Math.min(1, held.exponent + PRIOR_EXPONENT_SPREAD);
  return {
    held,
    heldHigh: { ...held, value: RETAINED_HIGH * held.value, exponent: steeper },
    heldSpanMB: 0,
    heldSeen: true,
  };
}

function fitGarbage(tasks: SizedTask[], kind: TaskKind, startupMB: number, fixedMB: number): Growth {
  const seen = withHeap(tasks);
  const records = (task: TaskProfile): number =>
    task.counters[kind === "map" ? "MAP_OUTPUT_RECORDS" : "REDUCE_INPUT_RECORDS"] ?? 0;
  const observations: Observation[] =
    seen.length > 0
      ? seen.map(({ bytes, heap }) => ({ bytes, value: Math.max(0.1 * (bytes / MB), heap.allocatedMB - startupMB) }))
      : tasks.map(({ task, bytes }) => ({ bytes, value: priors.allocatedMB(kind, bytes, records(task)) }));
  const growth = fitGrowth(observations, 1);
  if (growth.basis === "fitted" || growth.value === 0)
    return {
      ...growth,
      exponent: Math.min(MAX_ALLOCATION_EXPONENT, Math.max(MIN_ALLOCATION_EXPONENT, growth.exponent)),
    };
  // A fixed part makes the whole grow more slowly than the input; this exponent is exact at three times the size.
  const fixedShare = Math.min(0.9, fixedMB / growth.value);
  return { ...growth, exponent: Math.log(fixedShare + 3 * (1 - fixedShare)) / Math.log(3) };
}

function fitTime(tasks: SizedTask[]): Pick<MemoryFit, "startupSeconds" | "secondsPerMB"> {
  const timed = tasks.filter(({ task }) => task.seconds);
  if (timed.length === 0) return { startupSeconds: STARTUP_SECONDS, secondsPerMB: SECONDS_PER_MB };
  const seconds = timed.map(({ task }) => task.seconds!);
  const startupSeconds = Math.min(MAX_STARTUP_SECONDS, min(seconds) / 2);
  const sizeMB = Math.max(1, mean(timed.map(({ bytes }) => bytes / MB)));
  return { startupSeconds, secondsPerMB: (mean(seconds) - startupSeconds) / sizeMB };
}

/** Maps and reducers start alike, so every task of the run helps to tell start-up from the work. */
export function fitStartup(run: RunProfile): Pick<MemoryFit, "startupMB" | "startupCollects"> {
  const heaps = run.tasks.flatMap((task) => (task.status === "SUCCEEDED" && task.heap ? [task.heap] : []));
  const priorMB = priors.startupMB(run.platform.jdk, run.underYarn);
  const seenMB = middle(heaps.map((heap) => heap.startupMB));
  const logged = heaps.flatMap((heap) => heap.metaspaceCollected ?? []);
  return {
    startupMB: Math.min(
      seenMB === null ? priorMB : Math.max(0.8 * priorMB, seenMB + LATE_STARTUP_MB),
      ...heaps.slice(0, 1000).map((heap) => heap.allocatedMB),
    ),
    startupCollects:
      logged.length > 0
        ? 2 * sum(logged.map(Number)) > logged.length
        : priors.startupCollects(run.platform.jdk, run.underYarn),
  };
}

export function fitMemory(
  tasks: SizedTask[],
  kind: TaskKind,
  startup: ReturnType<typeof fitStartup>,
  held: Held,
): MemoryFit {
  const heaps = withHeap(tasks).map(({ heap }) => heap);
  return {
    garbageSeen: heaps.length > 0,
    ...startup,
    frameworkMB: middle(heaps.map((heap) => heap.frameworkMB)) ?? FRAMEWORK_MB,
    garbage: fitGarbage(tasks, kind, startup.startupMB, held.heldSpanMB),
    pressureMB: middle(heaps.map((heap) => heap.pressureMB)) ?? PRESSURE_MB,
    ...held,
    ...fitTime(tasks),
  };
}
