// G1: a young generation sized for a pause goal within a committed heap that grows, and humongous arrays in old regions.
import { tuning } from "../job";
import { jvm, Jvm } from "../lanes";
import { Tuning } from "../layout";
import {
  above,
  add,
  all,
  atLeast,
  both,
  div,
  least,
  most,
  mul,
  pick,
  positive,
  scale,
  sub,
  unless,
  when,
} from "../simd";
import { bringBack, h, notePeaks, NOTHING_MB, run, setAside, STEPS } from "./heap";

/** G1NewSizePercent, G1MaxNewSizePercent and InitiatingHeapOccupancyPercent, of the committed heap. */
const YOUNG_LEAST: f64 = 0.05;
const YOUNG_MOST: f64 = 0.6;
const MARKING_AT: f64 = 0.45;
/** A pause in which more than this share of eden survives is dominated by copying. */
const COSTLY_SURVIVAL: f64 = 0.03;

/** GCTimeRatio is 12. */
const GC_GOAL: f64 = 1.0 / 13;
/** Survivors that leave their regions half empty stay young, and are copied again, for this many pauses. */
const LINGERING: f64 = 5;

function isYoungFixed(): v128 {
  return above(jvm(Jvm.fixedYoung), all(0));
}

function isHumongous(arrayMB: v128): v128 {
  return atLeast(arrayMB, scale(jvm(Jvm.regionMB), 0.5));
}

/** An array of half a region or more takes whole regions, and with its header one more than it fills. */
export function footprintMB(arrayMB: v128): v128 {
  const region = jvm(Jvm.regionMB);
  return pick(isHumongous(arrayMB), mul(add(f32x4.floor(div(arrayMB, region)), all(1)), region), arrayMB);
}

export function start(): void {
  h.committed = jvm(Jvm.initialMB);
  h.eden = pick(isYoungFixed(), jvm(Jvm.youngMaxMB), most(jvm(Jvm.regionMB), scale(h.committed, YOUNG_LEAST)));
  h.youngCap = all(tuning(Tuning.g1FirstYoungMB) * run.haste);
}

/** The heap expands for whatever does not fit. Young regions come from its top and old ones from its bottom. */
function noteUse(): void {
  inline.always(notePeaks());
  h.committed = least(jvm(Jvm.heapMB), most(h.committed, add(h.oldUsed, add(h.edenUsed, h.survivorUsed))));
  h.touched = most(h.touched, least(h.committed, add(add(h.oldPeak, h.youngPeak), h.moved)));
}

/**
 * G1HeapSizingPolicy: after four pauses over the time goal, which is lower for a heap under half its maximum, the heap
 * takes 20% of what is uncommitted, scaled from 0.2 to 2 by how far over the goal they were.
 */
function expandForPauses(pauseShare: v128): void {
  const heap = jvm(Jvm.heapMB);
  const goal = most(all(0.01), scale(least(all(1), div(scale(h.committed, 2), heap)), GC_GOAL));
  const long = above(pauseShare, goal);
  if (!v128.any_true(long)) return;
  h.longPauses = add(h.longPauses, when(long, all(1)));
  h.pauseShares = add(h.pauseShares, when(long, pauseShare));
  const expands = atLeast(h.longPauses, all(4));
  if (!v128.any_true(expands)) return;
  const excess = scale(sub(scale(h.pauseShares, 0.25), goal), 1 / GC_GOAL);
  const factor = least(all(2), most(most(all(0.2), least(all(1), excess)), add(all(0.25), scale(excess, 0.5))));
  h.committed = add(h.committed, when(expands, mul(least(h.committed, scale(sub(heap, h.committed), 0.2)), factor)));
  h.longPauses = unless(expands, h.longPauses);
  h.pauseShares = unless(expands, h.pauseShares);
}

/** Marking frees dead old regions, and its Remark keeps MinHeapFreeRatio, 40%, free beside what is then in use. */
function mark(): void {
  const marks = above(h.oldUsed, scale(h.committed, MARKING_AT));
  if (!v128.any_true(marks)) return;
  h.oldUsed = pick(marks, least(h.oldUsed, scale(h.live, 1 + tuning(Tuning.g1DeadSegments))), h.oldUsed);
  const filled = tuning(Tuning.g1RemarkYoung) * (run.timing == 0 ? 1 : run.timing > 0 ? 3 : 1.0 / 3);
  const wanted = scale(add(h.oldUsed, scale(h.eden, filled)), 1 / 0.6);
  h.committed = pick(marks, least(jvm(Jvm.heapMB), most(h.committed, wanted)), h.committed);
}

/** G1Policy keeps eden small while much of it survives. Its predictions relax with each cheap pause. */
function resizeYoung(survival: v128): void {
  const free = sub(scale(h.committed, 1 - tuning(Tuning.g1Reserve)), h.oldUsed);
  const largest = least(free, pick(isYoungFixed(), jvm(Jvm.youngMaxMB), scale(h.committed, YOUNG_MOST)));
  const costly = above(survival, all(COSTLY_SURVIVAL));
  let wanted = h.youngCap;
  let nextCap = least(jvm(Jvm.heapMB), scale(most(wanted, h.eden), tuning(Tuning.g1YoungGrowth)));
  if (v128.any_true(costly)) {
    const affordable = div(all(tuning(Tuning.g1CopyBudgetMB) * run.haste), mul(survival, survival));
    nextCap = pick(costly, most(all(tuning(Tuning.g1FirstYoungMB) * run.haste), scale(wanted, 0.5)), nextCap);
    wanted = pick(costly, least(wanted, affordable), wanted);
  }
  h.youngCap = nextCap;
  const young = most(scale(h.committed, YOUNG_LEAST), pick(isYoungFixed(), largest, least(largest, wanted)));
  h.eden = most(jvm(Jvm.regionMB), sub(young, h.survivorUsed));
}

/** A young pause. Survivor regions take up to an eighth of eden, and dead humongous arrays are reclaimed eagerly. */
function collect(): void {
  h.collections = add(h.collections, all(1));
  const filled = most(all(1), h.edenUsed);
  const lingers = both(atLeast(all(LINGERING), h.collections), atLeast(scale(h.eden, 1.0 / 16), h.survivorUsed));
  const surviving = add(h.fresh, when(lingers, h.survivorUsed));
  const pause = add(all(tuning(Tuning.g1PauseMB)), scale(h.fresh, tuning(Tuning.g1CopyCost)));
  const pauseShare = run.starting ? all(tuning(Tuning.g1StartupPauses)) : div(pause, add(pause, filled));
  const staying = least(surviving, most(jvm(Jvm.regionMB), scale(h.eden, 0.125)));
  h.oldUsed = add(h.oldUsed, sub(sub(add(h.fresh, h.survivorUsed), staying), h.deadArrays));
  h.survivorUsed = staying;
  h.edenUsed = h.fresh = h.deadArrays = all(0);
  inline.always(noteUse());

  const before = h.committed;
  // Only start-up is followed by a shrink, so after it a full heap has no use for the count of its pauses.
  if (run.starting || v128.any_true(above(jvm(Jvm.heapMB), before))) expandForPauses(scale(pauseShare, run.haste));
  mark();
  if (v128.any_true(above(h.committed, before))) {
    h.moved = add(h.moved, scale(least(sub(h.committed, before), h.youngPeak), tuning(Tuning.g1Moved)));
  }
  resizeYoung(div(surviving, filled));
}

function collectIn(mask: v128): void {
  setAside(i32x4.splat(-1), mask);
  collect();
  bringBack(mask);
}

function fill(amount: v128, keptMB: v128, liveLimit: v128): void {
  let active = above(amount, all(0));
  if (!v128.any_true(active)) return;
  let running = i32x4.splat(-1);
  const rate = when(active, least(all(1), div(keptMB, amount)));
  const oldLimit = scale(liveLimit, 1 + tuning(Tuning.g1DeadSegments));
  for (let step = 0; step < STEPS; step++) {
    // In the later steps one collection stands for several, so that the heap still grows with the live data.
    const taken = when(active, least(amount, positive(sub(h.eden, h.edenUsed))));
    const skipped = step < STEPS / 2 ? all(0) : when(active, positive(sub(div(amount, all(STEPS - step)), taken)));
    const placed = add(taken, skipped);
    h.edenUsed = add(h.edenUsed, taken);
    h.fresh = add(h.fresh, mul(taken, rate));
    h.live = least(liveLimit, add(h.live, mul(placed, rate)));
    const old = least(add(h.oldUsed, mul(skipped, rate)), most(scale(h.committed, MARKING_AT), oldLimit));
    h.oldUsed = pick(active, old, h.oldUsed);
    amount = sub(amount, placed);
    inline.always(noteUse());
    active = both(active, atLeast(amount, all(NOTHING_MB)));
    if (!v128.any_true(active)) break;
    running = setAside(running, active);
    inline.always(collect());
  }
  bringBack(running);
}

export function allocate(amountMB: v128, keptMB: v128): void {
  fill(amountMB, keptMB, all(Infinity));
}

/** A humongous allocation past the marking threshold brings a pause, so few dead ones ever wait. */
export function allocateArrays(amountMB: v128, oneMB: v128, peakMB: v128): void {
  const humongous = both(above(amountMB, all(0)), isHumongous(oneMB));
  const waste = div(footprintMB(oneMB), oneMB);
  const small = unless(humongous, amountMB);
  h.arrays = when(humongous, mul(peakMB, waste));
  const dead = when(humongous, mul(least(sub(amountMB, peakMB), scale(peakMB, tuning(Tuning.g1DeadSegments))), waste));
  h.deadArrays = add(h.deadArrays, dead);
  h.live = add(h.live, h.arrays);
  h.oldUsed = add(h.oldUsed, add(h.arrays, dead));
  const marks = both(humongous, above(h.oldUsed, scale(h.committed, MARKING_AT)));
  noteUse();
  if (v128.any_true(marks)) collectIn(marks);
  fill(small, small, add(h.live, peakMB));
}

/** Passing MetaspaceSize starts a marking cycle, whose Remark shrinks the heap to MaxHeapFreeRatio, 70%, free. */
export function collectForMetaspace(): void {
  h.committed = least(h.committed, most(jvm(Jvm.floorMB), scale(add(h.live, h.edenUsed), 1 / 0.3)));
  collect();
}

export function release(liveMB: v128): void {
  const freed = least(h.arrays, sub(h.live, liveMB));
  h.deadArrays = add(h.deadArrays, freed);
  h.arrays = sub(h.arrays, freed);
  h.live = liveMB;
  h.fresh = all(0);
}

export function residentMB(): v128 {
  return add(add(h.touched, scale(h.committed, tuning(Tuning.g1Touched))), all(tuning(Tuning.g1NonHeapMB)));
}
