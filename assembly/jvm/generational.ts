// What Serial, Parallel and CMS share: an eden that fills, two survivor spaces, and an old generation of fixed maximum.
import { taskParam, tuning } from "../job";
import { jvm, Jvm } from "../lanes";
import { Collector, MAP_AT, TaskParam, Tuning } from "../layout";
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
  wholeTimes,
} from "../simd";
import { bringBack, h, notePeaks, NOTHING_MB, run, setAside, STEPS } from "./heap";
import {
  parallelPromotionRoom,
  parallelResizeOld,
  parallelResizeYoung,
  parallelSkipsEden,
  parallelTenures,
} from "./parallel";
import { serialResize, serialSkipsEden, serialTenures } from "./serial";

/** The size of one of the task's big arrays: its sort buffer, or a segment. */
let arrayMB = f32x4.splat(0);

function isParallel(): bool {
  return run.collector == Collector.parallel;
}

export function start(): void {
  h.eden = jvm(Jvm.edenMB);
  h.survivor = jvm(Jvm.survivorMB);
  h.old = jvm(Jvm.oldMB);
  h.edenUsed = h.untouched = scale(h.eden, taskParam(run.task, TaskParam.startWaste));
  arrayMB = all(1);
}

function noteUse(): void {
  h.edenPeak = most(h.edenPeak, sub(h.edenUsed, h.untouched));
  inline.always(notePeaks());
}

/** A full collection leaves all live data in the old generation. */
function collectFully(mask: v128): void {
  if (!v128.any_true(mask)) return;
  h.oldUsed = pick(mask, least(h.live, jvm(Jvm.oldMaxMB)), h.oldUsed);
  h.edenUsed = unless(mask, h.edenUsed);
  h.survivorUsed = unless(mask, h.survivorUsed);
  h.survivorLive = unless(mask, h.survivorLive);
  h.fresh = unless(mask, h.fresh);
  h.arrays = unless(mask, h.arrays);
  h.untouched = unless(mask, h.untouched);
  if (isParallel()) parallelResizeOld(mask);
  else serialResize(mask);
}

function wholeArrays(roomMB: v128): v128 {
  return positive(mul(wholeTimes(roomMB, arrayMB), arrayMB));
}

/** What may or may not happen is absent from a late run, present in an early one, and in part in the usual one. */
function chance(usual: Tuning): f64 {
  return run.timing == 0 ? tuning(usual) : run.timing > 0 ? 1 : 0;
}

/**
 * Several references lead to the sort buffer or the newest segment, so two of Parallel's threads race to copy it. The
 * loser's copy is dead weight in the old generation, unless both fit in a survivor space.
 */
function copyArrayTwice(): void {
  const racing = above(scale(h.arrays, 2), h.survivor);
  if (!v128.any_true(racing)) return;
  const copies = chance(run.task == MAP_AT ? Tuning.parallelBufferCopies : Tuning.parallelSegmentCopies);
  const fits = atLeast(sub(jvm(Jvm.oldMaxMB), h.oldUsed), arrayMB);
  h.oldUsed = add(h.oldUsed, when(both(fits, racing), scale(least(arrayMB, h.arrays), copies)));
}

/** A young collection promotes what is old enough, and what does not fit in a survivor space. */
function collect(): void {
  h.collections = add(h.collections, all(1));
  const surviving = add(h.fresh, h.survivorLive);
  const young = pick(isParallel() ? parallelTenures() : serialTenures(), h.fresh, surviving);
  const staying = least(h.survivor, positive(sub(young, when(above(arrayMB, h.survivor), h.arrays))));
  const before = h.oldUsed;
  h.oldUsed = add(h.oldUsed, sub(surviving, staying));
  if (isParallel() && taskParam(run.task, TaskParam.gcThreads) > 1) copyArrayTwice();
  h.survivorUsed = h.survivorLive = staying;
  h.survivorPeak = most(h.survivorPeak, staying);
  h.edenUsed = h.fresh = h.arrays = h.untouched = all(0);
  inline.always(notePeaks());
  if (isParallel()) parallelResizeYoung(surviving, sub(h.oldUsed, before));
  collectFully(above(add(h.oldUsed, parallelPromotionRoom()), h.old));
}

/** Fills eden and collects, over and over. What stays live is spread evenly over the amount. */
function fill(amount: v128, keptMB: v128, ofArrays: bool, liveLimit: v128): void {
  let active = above(amount, all(0));
  if (!v128.any_true(active)) return;
  let running = i32x4.splat(-1);
  const rate = when(active, least(all(1), div(keptMB, amount)));
  for (let step = 0; step < STEPS; step++) {
    const room = sub(h.eden, h.edenUsed);
    const taken = when(active, least(amount, ofArrays ? wholeArrays(room) : positive(room)));
    let placed = taken;
    h.edenUsed = add(h.edenUsed, taken);
    h.fresh = add(h.fresh, mul(taken, rate));
    if (ofArrays) {
      const skips = both(active, isParallel() ? parallelSkipsEden(arrayMB) : serialSkipsEden(arrayMB));
      const direct = when(skips, least(sub(amount, taken), wholeArrays(sub(jvm(Jvm.oldMaxMB), h.oldUsed))));
      h.arrays = add(h.arrays, taken);
      h.oldUsed = add(h.oldUsed, direct);
      placed = add(taken, direct);
    }
    amount = sub(amount, placed);
    h.live = least(liveLimit, add(h.live, mul(placed, rate)));
    inline.always(noteUse());
    if (!isParallel()) collectFully(both(active, above(h.oldUsed, h.old)));
    active = both(active, atLeast(amount, all(NOTHING_MB)));
    if (!v128.any_true(active)) {
      bringBack(running);
      return;
    }
    running = setAside(running, active);
    inline.always(collect());
  }
  const rest = mul(amount, rate);
  h.live = least(liveLimit, add(h.live, rest));
  h.oldUsed = least(add(h.oldUsed, rest), most(h.old, scale(h.live, 1 / 0.6)));
  h.edenUsed = least(amount, h.eden);
  noteUse();
  bringBack(running);
}

export function allocate(amountMB: v128, keptMB: v128): void {
  fill(amountMB, keptMB, false, all(Infinity));
}

export function allocateArrays(amountMB: v128, oneMB: v128, peakMB: v128): void {
  arrayMB = pick(above(oneMB, all(0)), oneMB, all(1));
  fill(amountMB, amountMB, true, add(h.live, peakMB));
}

/** Passing MetaspaceSize brings a young collection and a full one. */
export function collectForMetaspace(): void {
  collect();
  collectFully(i32x4.splat(-1));
}

/** The threads that shut the JVM down each reserve a TLAB. */
export function exit(): void {
  const waste = least(scale(h.eden, taskParam(run.task, TaskParam.exitWaste)), positive(sub(h.eden, h.edenUsed)));
  h.edenUsed = add(h.edenUsed, waste);
  h.untouched = add(h.untouched, waste);
  noteUse();
}

/** A young collection takes the whole old generation for live, so a dead list there keeps its young items. */
export function release(liveMB: v128): void {
  const kept = when(above(h.oldUsed, add(liveMB, all(1))), all(chance(Tuning.keptByOldGarbage)));
  h.live = liveMB;
  h.fresh = mul(h.fresh, kept);
  h.arrays = mul(h.arrays, kept);
  h.survivorLive = most(least(h.survivorLive, liveMB), mul(h.survivorLive, kept));
}

/** A page stays resident once it is touched: all that eden, both survivor spaces and old ever held. */
export function residentMB(): v128 {
  const young = least(jvm(Jvm.youngMaxMB), add(h.edenPeak, scale(h.survivorPeak, 2)));
  return scale(add(h.oldPeak, young), tuning(Tuning.generationalTouched));
}
