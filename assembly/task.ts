// One run of a map or a reducer, phase by phase, as what it allocates and what it keeps.
import { overflows, reservedPeakMB, segmentMB } from "./dataflow/shuffle";
import { put, taskParam, tuning } from "./job";
import {
  allocate,
  allocateArrays,
  collectForMetaspace,
  exit,
  headroom,
  heapFor,
  isG1,
  release,
  residentMB,
  startHeap,
} from "./jvm/collector";
import { h, notePeaks, phasePeaks, run } from "./jvm/heap";
import { jvm, Jvm, Load, work } from "./lanes";
import { Cause, MAP_AT, Phase, TaskParam, Tuning } from "./layout";
import { above, add, all, atLeast, both, div, least, most, mul, pick, positive, scale, sub, when } from "./simd";

/** The share of a map's garbage that its last spill and its merge make. */
const MERGE_GARBAGE_SHARE: f64 = 0.05;
/** Parsing the job's configuration takes this much at once, though far less stays live. */
const STARTUP_LIVE_MB: f64 = 12;
/** Held data in a run that holds less than the sample suggests. */
const HELD_LOW: f64 = 0.7;

/** One way that a task's run may go. */
@unmanaged
export class Outcome {
  oldMB: v128;
  youngMB: v128;
  heapMB: v128;
  rssMB: v128;
  minHeapMB: v128;
  /** i32 bits of `Cause`, for the heap alone. */
  causes: v128;
}

export function cause(name: Cause): v128 {
  return i32x4.splat(1 << name);
}

function fit(name: TaskParam): f64 {
  return taskParam(run.task, name);
}

/** A machine with more GC threads has more compiler threads and malloc arenas too. */
function bareNonHeapMB(): f64 {
  return tuning(Tuning.nonHeapMB) + tuning(Tuning.threadMB) * fit(TaskParam.gcThreads);
}

function rssMB(): v128 {
  return add(residentMB(), all(bareNonHeapMB() + fit(TaskParam.extraMB)));
}

/**
 * No timing takes a task above this: its whole heap, the card table and mark bitmaps for it (and G1's remembered
 * sets), and the rest of the JVM on a day when the compiler's arenas are large.
 */
export function fullRssMB(): v128 {
  const jvmMB = (bareNonHeapMB() + (isG1() ? tuning(Tuning.g1NonHeapMB) : 0)) * (1.2 + 0.25 * fit(TaskParam.doubt));
  return add(scale(jvm(Jvm.heapMB), isG1() ? 1.08 : 1.04), all(jvmMB + 1.15 * max<f64>(0, fit(TaskParam.extraMB))));
}

function held(usual: Load, high: Load): v128 {
  return run.timing > 0 ? work(high) : run.timing < 0 ? scale(work(usual), HELD_LOW) : work(usual);
}

function endPhase(bufferMB: v128, heldMB: v128): void {
  if (run.phases == 0) return;
  put(run.phases, Phase.oldMB, f32x4.extract_lane(phasePeaks.old, 0));
  put(run.phases, Phase.youngMB, f32x4.extract_lane(phasePeaks.young, 0));
  put(run.phases, Phase.heapMB, f32x4.extract_lane(phasePeaks.heap, 0));
  put(run.phases, Phase.rssMB, f32x4.extract_lane(rssMB(), 0));
  put(run.phases, Phase.bufferMB, f32x4.extract_lane(bufferMB, 0));
  put(run.phases, Phase.heldMB, f32x4.extract_lane(heldMB, 0));
  run.phases += Phase.COUNT * 8;
  phasePeaks.old = phasePeaks.young = phasePeaks.heap = all(0);
  notePeaks();
}

/** The sort buffer is allocated before the first record, and stays live through the final merge. */
function runMap(garbageMB: v128, heldMB: v128): v128 {
  const buffer = work(Load.bufferMB);
  const spanMB = fit(TaskParam.heldSpanMB);
  const building = most(heldMB, scale(spanMB > 0 ? least(garbageMB, all(spanMB)) : garbageMB, 1 - MERGE_GARBAGE_SHARE));
  allocateArrays(buffer, buffer, buffer);
  allocate(building, heldMB);
  allocate(positive(sub(scale(garbageMB, 1 - MERGE_GARBAGE_SHARE), building)), all(0));
  endPhase(buffer, heldMB);
  allocate(add(scale(garbageMB, MERGE_GARBAGE_SHARE), work(Load.streamsMB)), all(0));
  exit();
  endPhase(buffer, heldMB);
  return buffer;
}

/** Returns the segments that stay in memory for the reduce phase. */
function runShuffle(out: Outcome): v128 {
  const segment = segmentMB();
  const inMemory = both(above(segment, all(0)), atLeast(jvm(Jvm.singleLimitMB), segment));
  const total = when(inMemory, mul(segment, work(Load.segments)));
  const peak = reservedPeakMB(segment, total);
  out.causes = when(both(inMemory, overflows(segment)), cause(Cause.shuffleBufferExceedsHeap));
  allocateArrays(total, segment, peak);
  endPhase(peak, all(0));
  allocate(work(Load.streamsMB), all(0));
  // The final merge writes segments to disk until what is left is within reduce.input.buffer.percent.
  endPhase(peak, all(0));
  const kept = least(peak, jvm(Jvm.keepMB));
  release(add(all(fit(TaskParam.frameworkMB)), kept));
  return kept;
}

/** The hot key comes midway, and its group is garbage as soon as the next key begins. */
function runReduce(garbageMB: v128, heldMB: v128, groupMB: v128, keptMB: v128): void {
  const largest = work(Load.segmentMB);
  const hotShare = positive(
    sub(all(1), div(work(Load.typicalSegmentMB), pick(above(largest, all(0)), largest, all(1)))),
  );
  const groupGarbage = most(groupMB, mul(garbageMB, hotShare));
  const half = scale(positive(sub(garbageMB, groupGarbage)), 0.5);
  allocate(most(heldMB, half), heldMB);
  allocate(groupGarbage, groupMB);
  release(add(add(all(fit(TaskParam.frameworkMB)), keptMB), heldMB));
  allocate(half, all(0));
  exit();
  endPhase(keptMB, add(heldMB, groupMB));
}

/** Live data must fit the old generation: Hadoop's buffers first, then what user code holds beside them. */
function judgeLiveData(out: Outcome, bufferMB: v128, heldMB: v128, groupMB: v128): void {
  const isMap = run.task == MAP_AT;
  const base = most(all(STARTUP_LIVE_MB), add(all(fit(TaskParam.frameworkMB)), bufferMB));
  const margin = 1 + 0.02 * <f64>run.timing;
  out.minHeapMB = heapFor(add(base, scale(add(heldMB, groupMB), headroom())));

  const ofBuffer = cause(isMap ? Cause.sortBufferExceedsHeap : Cause.shuffleBufferExceedsHeap);
  const growing = cause(isMap ? Cause.mapAggregationInMemory : Cause.keyGroupInMemory);
  const sideData = fit(TaskParam.heldMB) > 0 && fit(TaskParam.heldExponent) == 0;
  const ofHeld = sideData ? pick(above(heldMB, groupMB), cause(Cause.sideDataInMemory), growing) : growing;
  const found = pick(
    above(scale(heapFor(base), margin), jvm(Jvm.heapMB)),
    pick(above(bufferMB, all(0)), ofBuffer, cause(Cause.unknown)),
    when(above(scale(out.minHeapMB, margin), jvm(Jvm.heapMB)), ofHeld),
  );
  out.causes = v128.or(out.causes, found);
}

/** Late timing comes with less garbage and less held data, and early timing with more. */
export function runTask(task: i32, timing: i32, out: Outcome): void {
  run.task = task;
  run.collector = <i32>fit(TaskParam.collector);
  run.timing = timing;
  run.haste = timing == 0 ? 1 : timing > 0 ? 2 : 0.5;
  const doubt = fit(TaskParam.garbageDoubt);
  const garbageMB = scale(work(Load.garbageMB), timing == 0 ? 1 : timing > 0 ? doubt : 1 / doubt);
  const heldMB = held(Load.heldMB, Load.heldHighMB);
  const groupMB = held(Load.groupMB, Load.groupHighMB);
  out.causes = i32x4.splat(0);

  startHeap();
  run.starting = true;
  allocate(all(fit(TaskParam.startupMB)), all(fit(TaskParam.frameworkMB)));
  run.starting = false;
  if (fit(TaskParam.startupCollects) != 0) collectForMetaspace();
  const bufferMB = task == MAP_AT ? runMap(garbageMB, heldMB) : runShuffle(out);
  if (task != MAP_AT) runReduce(garbageMB, heldMB, groupMB, bufferMB);
  judgeLiveData(out, bufferMB, heldMB, groupMB);
  out.oldMB = h.oldPeak;
  out.youngMB = h.youngPeak;
  out.heapMB = h.heapPeak;
  out.rssMB = rssMB();
}

export function newOutcome(): Outcome {
  return changetype<Outcome>(heap.alloc(offsetof<Outcome>()));
}

const unused = newOutcome();

/** Runs the gathered task as usual, and writes its `Phase` records. */
export function recordPhases(task: i32, out: usize): void {
  run.phases = out;
  phasePeaks.old = phasePeaks.young = phasePeaks.heap = all(0);
  runTask(task, 0, unused);
  run.phases = 0;
}
