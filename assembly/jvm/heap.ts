// The state of four heaps as the collectors' models step through a task. All sizes are MB.
import { clear } from "../job";
import { jvm, Jvm } from "../lanes";
import { add, least, most, pick, unless } from "../simd";

/** After this many collections in one stretch of allocation the sizes have settled, and the rest is taken at once. */
export const STEPS = 10;
/** Less than this is left only by rounding. */
export const NOTHING_MB: f64 = 0.01;

@unmanaged
class Heap {
  edenUsed: v128;
  survivorUsed: v128;
  oldUsed: v128;
  live: v128;
  /** Live objects in eden. */
  fresh: v128;
  /** Live big arrays: those in eden, or under G1 the humongous ones. */
  arrays: v128;
  /** The eden that fills next. */
  eden: v128;
  oldPeak: v128;
  youngPeak: v128;
  heapPeak: v128;
  collections: v128;

  // Serial and Parallel.
  survivor: v128;
  survivorLive: v128;
  old: v128;
  /** Eden that threads have reserved but not touched. */
  untouched: v128;
  /** The running averages of what survives a collection, and of what it promotes. */
  survived: v128;
  promoted: v128;
  edenPeak: v128;
  survivorPeak: v128;

  // G1.
  committed: v128;
  deadArrays: v128;
  /** Pauses over the time goal since the last expansion, and the sum of their shares of time. */
  longPauses: v128;
  pauseShares: v128;
  /** The largest young generation that its predictions allow so far. */
  youngCap: v128;
  /** Regions that the young generation left behind when the heap expanded. */
  moved: v128;
  touched: v128;
}

/** The peaks since the phase began. */
@unmanaged
class PhasePeaks {
  old: v128;
  young: v128;
  heap: v128;
}

/** What is the same for all four. */
@unmanaged
class Run {
  /** MAP_AT or REDUCE_AT. */
  task: i32;
  collector: i32;
  /** -1, 0 or 1: a run whose collector grows the heap late, as usual, or early. */
  timing: i32;
  /** 2 to the power `timing`. */
  haste: f64;
  /** Whether the task has yet to reach its first record. */
  starting: bool;
  /** Where to write the next `Phase`; 0 when they are not wanted. */
  phases: usize;
}

export const h = changetype<Heap>(memory.data(offsetof<Heap>(), 16));
export const phasePeaks = changetype<PhasePeaks>(memory.data(offsetof<PhasePeaks>(), 16));
export const run = changetype<Run>(memory.data(offsetof<Run>(), 8));
const SAVED = memory.data(offsetof<Heap>(), 16);

export function clearHeap(): void {
  clear(changetype<usize>(h), offsetof<Heap>());
}

export function notePeaks(): void {
  const old = least(h.oldUsed, jvm(Jvm.oldMaxMB));
  const young = least(add(h.edenUsed, h.survivorUsed), jvm(Jvm.youngMaxMB));
  const whole = least(add(old, young), jvm(Jvm.heapMB));
  h.oldPeak = most(h.oldPeak, old);
  h.youngPeak = most(h.youngPeak, young);
  h.heapPeak = most(h.heapPeak, whole);
  if (run.phases == 0) return;
  phasePeaks.old = most(phasePeaks.old, old);
  phasePeaks.young = most(phasePeaks.young, young);
  phasePeaks.heap = most(phasePeaks.heap, whole);
}

/**
 * Lanes that are done are set aside, and run on with the others to no purpose. `running` has the lanes that were not yet
 * set aside. Returns `active`, which takes its place.
 */
export function setAside(running: v128, active: v128): v128 {
  if (v128.any_true(unless(active, running))) blend(running, changetype<usize>(h), SAVED, SAVED);
  return active;
}

/** Brings back the lanes that were set aside. */
export function bringBack(running: v128): void {
  if (!i32x4.all_true(running)) blend(running, changetype<usize>(h), SAVED, changetype<usize>(h));
}

function blend(mask: v128, then: usize, otherwise: usize, out: usize): void {
  for (let at: usize = 0; at < offsetof<Heap>(); at += 16) {
    v128.store(out + at, pick(mask, v128.load(then + at), v128.load(otherwise + at)));
  }
}
