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
import { begin, end, h, notePeaks, NOTHING_MB, run, STEPS } from "./heap";

/** G1NewSizePercent, G1MaxNewSizePercent and InitiatingHeapOccupancyPercent, of the committed heap. */
const YOUNG_LEAST: f64 = 0.05;
const YOUNG_MOST: f64 = 0.6;
const MARKING_AT: f64 = 0.45;
/** A pause in which more than this share of eden survives is dominated by copying. */
const COSTLY_SURVIVAL: f64 = 0.03;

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
  h.wasCostly = i32x4.splat(-1);
}

/** The heap expands for whatever does not fit. Young regions come from its top and old ones from its bottom. */
function noteUse(): void {
  notePeaks();
  h.committed = least(jvm(Jvm.heapMB), most(h.committed, add(h.oldUsed, add(h.edenUsed, h.survivorUsed))));
  h.touched = most(h.touched, least(h.committed, add(h.oldPeak, h.youngPeak)));
}

/** G1HeapSizingPolicy expands after four pauses over its time goal; marking then keeps MinHeapFreeRatio, 40%, free. */
function resizeHeap(costly: v128): void {
  h.costlyPauses = add(h.costlyPauses, when(costly, all(1)));
  const expands = atLeast(h.costlyPauses, all(5 - run.timing));
  const step = least(h.committed, scale(sub(jvm(Jvm.heapMB), h.committed), tuning(Tuning.g1Expansion)));
  h.committed = add(h.committed, when(expands, step));
  h.costlyPauses = pick(expands, all(1), h.costlyPauses);

  const marks = above(h.oldUsed, scale(h.committed, MARKING_AT));
  h.oldUsed = pick(marks, least(h.oldUsed, scale(h.live, 1 + tuning(Tuning.g1DeadSegments))), h.oldUsed);
  h.committed = pick(marks, least(jvm(Jvm.heapMB), most(h.committed, scale(h.oldUsed, 1 / 0.6))), h.committed);
}

/** G1Policy keeps eden small while much of it survives, and takes all that it may once a pause has been cheap. */
function resizeYoung(survival: v128, costly: v128): void {
  const free = sub(scale(h.committed, 1 - tuning(Tuning.g1Reserve)), h.oldUsed);
  const largest = least(free, pick(isYoungFixed(), jvm(Jvm.youngMaxMB), scale(h.committed, YOUNG_MOST)));
  const jump = pick(h.wasCostly, all(min<f64>(1, tuning(Tuning.g1FirstJump) * run.haste)), all(1));
  const wanted = pick(costly, div(all(tuning(Tuning.g1CopyBudgetMB) * run.haste), survival), mul(largest, jump));
  const young = most(scale(h.committed, YOUNG_LEAST), pick(isYoungFixed(), largest, least(largest, wanted)));
  h.eden = most(jvm(Jvm.regionMB), sub(young, h.survivorUsed));
  h.wasCostly = costly;
}

/** A young pause. Survivor regions take up to an eighth of eden, and dead humongous arrays are reclaimed eagerly. */
function collect(): void {
  const survival = div(h.fresh, most(all(1), h.edenUsed));
  const costly = above(survival, all(COSTLY_SURVIVAL));
  const staying = least(h.fresh, most(jvm(Jvm.regionMB), scale(h.eden, 0.125)));
  h.oldUsed = add(h.oldUsed, sub(sub(add(h.fresh, h.survivorUsed), staying), h.deadArrays));
  h.survivorUsed = staying;
  h.edenUsed = h.fresh = h.deadArrays = all(0);
  noteUse();
  resizeHeap(costly);
  resizeYoung(survival, costly);
}

function collectIn(mask: v128): void {
  begin(mask);
  collect();
  end(mask);
}

function fill(amount: v128, keptMB: v128, liveLimit: v128): void {
  let active = above(amount, all(0));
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
    noteUse();
    active = both(active, atLeast(amount, all(NOTHING_MB)));
    if (!v128.any_true(active)) return;
    collectIn(active);
  }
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
  return add(h.touched, scale(h.committed, tuning(Tuning.g1Touched)));
}
