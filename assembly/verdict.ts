// From three runs of a task (a late, a usual and an early collector) to its figures, their ranges and its verdict.
import { costGBHours, diskMergeSeconds } from "./dataflow/time";
import { param, taskParam, tuning } from "./job";
import { run } from "./jvm/heap";
import { jvm, Jvm, Load, work } from "./lanes";
import { Cause, Collector, Column, MAP_AT, Param, Symptom, TABLE_LENGTH, TaskParam, Tuning, Verdict } from "./layout";
import { above, add, all, atLeast, div, least, most, mul, pick, positive, scale, sub, when } from "./simd";
import { cause, fullRssMB, newOutcome, runTask } from "./task";

/** A container this far above the heap has room for any ordinary JVM, so a kill there is not the heap's doing. */
const ORDINARY_NON_HEAP_MB: f64 = 200;
const RANGE_FLOOR_MB: f64 = 4;
/** Hadoop's own objects may or may not reach the old generation. */
const OLD_FLOOR_MB: f64 = 12;
/** The collector reserves its card table and mark bitmaps for the whole heap. */
const RESERVED_PER_HEAP_MB: f64 = 1.04;
/** Thread stacks and malloc arenas differ between runs. */
const RESERVED_DOUBT: f64 = 0.08;

const low = newOutcome();
const usual = newOutcome();
const high = newOutcome();
/** The four tasks' place in the first column. */
let out: usize = 0;
/** What a range adds above the highest run and below the lowest, as factors. */
let upward: f64 = 0;
let downward: f64 = 0;

/** A kind that has no tasks reads 0 in every column. */
function write(column: Column, value: v128): void {
  v128.store(out + <usize>column * TABLE_LENGTH * 4, when(above(work(Load.tasks), all(0)), value));
}

/** Writes a figure and its range, and returns the range's top. */
function writeFigure(column: Column, a: v128, b: v128, c: v128, limitMB: v128): v128 {
  // Under G1, timing alone decides the young generation.
  const ofG1Young = column == Column.youngMB && run.collector == Collector.g1;
  const up = ofG1Young ? 1 + tuning(Tuning.g1YoungWidth) : upward;
  const down = ofG1Young ? 1 / up : downward;
  const floorMB = all(column == Column.oldMB ? OLD_FLOOR_MB : RANGE_FLOOR_MB);
  const top = least(limitMB, add(scale(most(a, most(b, c)), up), floorMB));
  write(column, b);
  write(column + Column.oldLowMB, positive(sub(scale(least(a, least(b, c)), down), floorMB)));
  write(column + Column.oldHighMB, top);
  return top;
}

/** ContainersMonitorImpl's two checks, and the node's own memory shared by the tasks that run on it together. */
function causesOutsideHeap(rssMB: v128, virtualMB: v128): v128 {
  const roomy = atLeast(jvm(Jvm.containerMB), add(jvm(Jvm.xmxMB), all(ORDINARY_NON_HEAP_MB)));
  const kill = pick(roomy, cause(Cause.nonHeapExceedsContainer), cause(Cause.heapFillsContainer));
  const killed = v128.or(
    when(above(rssMB, jvm(Jvm.physicalLimitMB)), kill),
    when(above(virtualMB, jvm(Jvm.virtualLimitMB)), cause(Cause.virtualMemoryLimit)),
  );
  if (param(Param.nodeMB) == 0) return killed;
  const together = most(all(1), least(work(Load.tasks), jvm(Jvm.tasksPerNode)));
  return v128.or(killed, when(above(mul(rssMB, together), all(param(Param.nodeMB))), cause(Cause.nodeOvercommitted)));
}

function isAny(causes: v128): v128 {
  return i32x4.ne(causes, i32x4.splat(0));
}

function hasUpTo(causes: v128, last: Cause): v128 {
  return isAny(v128.and(causes, i32x4.splat((2 << last) - 1)));
}

/** The symptom of the cause that a task meets first. Parallel and CMS crawl before they give up on small objects. */
function symptomOf(causes: v128): v128 {
  const crawls = run.collector == Collector.parallel || run.collector == Collector.cms;
  let symptom = when(isAny(causes), all(Symptom.heapError));
  symptom = pick(hasUpTo(causes, Cause.nodeOvercommitted), all(Symptom.physicalKill), symptom);
  symptom = pick(hasUpTo(causes, Cause.keyGroupInMemory), all(crawls ? Symptom.gcCrawl : Symptom.heapError), symptom);
  symptom = pick(hasUpTo(causes, Cause.shuffleBufferExceedsHeap), all(Symptom.heapError), symptom);
  symptom = pick(hasUpTo(causes, Cause.virtualMemoryLimit), all(Symptom.virtualKill), symptom);
  return pick(hasUpTo(causes, Cause.requestAboveMaximum), all(Symptom.refused), symptom);
}

/** A task `fails` if its usual run does, and is at risk if a run anywhere in its ranges does. */
function writeVerdict(rssHighMB: v128, virtualLowMB: v128, virtualHighMB: v128): void {
  const refused = v128.or(i32x4.trunc_sat_f32x4_s(jvm(Jvm.refused)), i32x4.trunc_sat_f32x4_s(work(Load.refused)));
  const usually = v128.or(usual.causes, causesOutsideHeap(scale(usual.rssMB, downward), virtualLowMB));
  const certain = pick(isAny(refused), refused, usually);
  const possible = v128.or(v128.or(low.causes, high.causes), causesOutsideHeap(rssHighMB, virtualHighMB));
  const causes = pick(isAny(certain), certain, possible);
  write(Column.verdict, pick(isAny(certain), all(Verdict.fails), when(isAny(causes), all(Verdict.atRisk))));
  write(Column.symptom, symptomOf(causes));
  write(Column.causes, f32x4.convert_i32x4_s(causes));
}

/** Estimates the four gathered tasks. */
export function estimateTasks(task: i32, place: usize): void {
  out = place;
  runTask(task, -1, low);
  runTask(task, 0, usual);
  runTask(task, 1, high);
  const doubt = taskParam(task, TaskParam.doubt);
  const g1 = run.collector == Collector.g1;
  upward = 1 + tuning(g1 ? Tuning.g1RangeAbove : Tuning.rangeAbove) * doubt;
  downward = 1 / (1 + tuning(g1 ? Tuning.g1RangeBelow : Tuning.rangeBelow) * doubt);
  // Tools report the young generation as eden's peak plus a survivor space's, which may come at different times.
  const youngLimitMB = least(jvm(Jvm.heapMB), scale(jvm(Jvm.youngMaxMB), 1.125));
  writeFigure(Column.oldMB, low.oldMB, usual.oldMB, high.oldMB, jvm(Jvm.oldMaxMB));
  writeFigure(Column.youngMB, low.youngMB, usual.youngMB, high.youngMB, youngLimitMB);
  writeFigure(Column.heapMB, low.heapMB, usual.heapMB, high.heapMB, jvm(Jvm.heapMB));
  writeFigure(Column.minHeapMB, low.minHeapMB, usual.minHeapMB, high.minHeapMB, all(Infinity));
  const fullMB = most(fullRssMB(), usual.rssMB);
  const rssHighMB = writeFigure(Column.rssMB, low.rssMB, usual.rssMB, high.rssMB, fullMB);

  // Virtual size counts reservations: the whole heap, class space, the code cache, stacks and malloc arenas.
  const reservedMB = taskParam(task, TaskParam.reservedMB);
  const virtualMB = add(scale(jvm(Jvm.heapMB), RESERVED_PER_HEAP_MB), all(reservedMB));
  const doubtMB = all(reservedMB * RESERVED_DOUBT * doubt);
  write(Column.vmemMB, virtualMB);
  write(Column.vmemLowMB, sub(virtualMB, doubtMB));
  write(Column.vmemHighMB, add(virtualMB, doubtMB));
  writeVerdict(rssHighMB, sub(virtualMB, doubtMB), add(virtualMB, doubtMB));

  write(Column.xmxMB, jvm(Jvm.xmxMB));
  write(Column.containerMB, jvm(Jvm.containerMB));
  write(Column.tasks, work(Load.tasks));
  write(Column.spills, work(Load.spills));
  const merging = task == MAP_AT ? all(0) : diskMergeSeconds();
  const seconds = add(work(Load.seconds), merging);
  write(Column.costGBHours, costGBHours(jvm(Jvm.containerMB), jvm(Jvm.xmxMB), seconds));
  write(Column.rssFullMB, fullMB);
  write(Column.seconds, seconds);
  write(Column.worstSeconds, add(work(Load.worstSeconds), div(merging, most(all(1), work(Load.tasks)))));
}
