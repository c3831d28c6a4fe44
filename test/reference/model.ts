// The model, stated plainly for one configuration at a time. It is the oracle for the kernel and the baseline for its
// speed. The comments in assembly/ name the mechanism behind each formula.
import { Cause, Collector, Column, Symptom, Verdict } from "../../assembly/layout.ts";
import type { Fields, Job } from "../../src/kernel/job.ts";
import { workloads, type Workload } from "./dataflow.ts";
import { startJvm, type Jvm } from "./jvm.ts";
import { runTask } from "./task.ts";

export type TaskResult = Fields<typeof Column>;

const ORDINARY_NON_HEAP_MB = 200;
const RANGE_FLOOR_MB = 4;
const OLD_FLOOR_MB = 12;

function symptomOf(causes: number, crawls: boolean): Symptom {
  const first = 31 - Math.clz32(causes & -causes);
  if (causes === 0) return Symptom.none;
  if (first <= Cause.requestAboveMaximum) return Symptom.refused;
  if (first === Cause.virtualMemoryLimit) return Symptom.virtualKill;
  if (first <= Cause.shuffleBufferExceedsHeap || first === Cause.unknown) return Symptom.heapError;
  if (first <= Cause.keyGroupInMemory) return crawls ? Symptom.gcCrawl : Symptom.heapError;
  return Symptom.physicalKill;
}

function diskMergeLevels(job: Job, load: Workload, jvm: Jvm): number {
  const merged = (load.typicalSegmentMB * load.segments) / (jvm.mergeThresholdMB + 1e-6);
  const files = load.typicalSegmentMB > jvm.singleLimitMB ? load.segments : merged;
  let levels = 0;
  for (let width = job.sortFactor; levels < 4 && files > width + 0.01; width *= job.sortFactor) levels++;
  return levels;
}

function estimateTask(job: Job, reducer: boolean, load: Workload): TaskResult {
  const task = reducer ? job.reduce : job.map;
  const jvm = startJvm(job, task, reducer);
  const low = runTask(job, reducer, load, jvm, -1);
  const usual = runTask(job, reducer, load, jvm, 0);
  const high = runTask(job, reducer, load, jvm, 1);
  const { tuning } = job;
  const g1 = task.collector === Collector.g1;
  const upward = 1 + (g1 ? tuning.g1RangeAbove : tuning.rangeAbove) * task.doubt;
  const downward = 1 / (1 + (g1 ? tuning.g1RangeBelow : tuning.rangeBelow) * task.doubt);
  const youngUp = g1 ? 1 + tuning.g1YoungWidth : upward;
  const youngDown = g1 ? 1 / youngUp : downward;
  const below = (a: number, b: number, c: number, factor = downward, floorMB = RANGE_FLOOR_MB): number =>
    Math.max(0, Math.min(a, b, c) * factor - floorMB);
  const above = (a: number, b: number, c: number, factor = upward, floorMB = RANGE_FLOOR_MB): number =>
    Math.max(a, b, c) * factor + floorMB;
  const jvmMB = tuning.nonHeapMB + tuning.threadMB * task.gcThreads + (g1 ? tuning.g1NonHeapMB : 0);
  const outsideMB = jvmMB * (1.2 + 0.25 * task.doubt) + 1.15 * Math.max(0, task.extraMB);
  const rssFullMB = Math.max(usual.rssMB, jvm.heapMB * (g1 ? 1.08 : 1.04) + outsideMB);
  const rssHighMB = Math.min(rssFullMB, above(low.rssMB, usual.rssMB, high.rssMB));
  const vmemMB = jvm.heapMB * 1.04 + task.reservedMB;
  const vmemHighMB = vmemMB + task.reservedMB * 0.08 * task.doubt;
  const vmemLowMB = vmemMB - task.reservedMB * 0.08 * task.doubt;

  const perNode = task.slots || (jvm.containerMB > 0 ? Math.floor(job.nodeManagerMB / jvm.containerMB) : 1);
  const together = Math.max(1, Math.min(load.tasks, perNode));
  const outside = (rssMB: number, virtualMB: number): number => {
    const roomy = jvm.xmxMB + ORDINARY_NON_HEAP_MB <= jvm.containerMB;
    const kill = roomy ? Cause.nonHeapExceedsContainer : Cause.heapFillsContainer;
    return (
      (+(job.physicalCheck > 0 && rssMB > jvm.containerMB) << kill) |
      (+(job.virtualCheck > 0 && virtualMB > jvm.containerMB * job.virtualRatio) << Cause.virtualMemoryLimit) |
      (+(job.nodeMB > 0 && rssMB * together > job.nodeMB) << Cause.nodeOvercommitted)
    );
  };
  const certain = jvm.refused || usual.causes | outside(usual.rssMB * downward, vmemLowMB);
  const causes = certain || low.causes | high.causes | outside(rssHighMB, vmemHighMB);
  const merging = diskMergeLevels(job, load, jvm) * load.mergeSeconds;
  const seconds = load.seconds + merging;
  return {
    oldMB: usual.oldMB,
    youngMB: usual.youngMB,
    heapMB: usual.heapMB,
    rssMB: usual.rssMB,
    minHeapMB: usual.minHeapMB,
    vmemMB,
    oldLowMB: below(low.oldMB, usual.oldMB, high.oldMB, downward, OLD_FLOOR_MB),
    youngLowMB: below(low.youngMB, usual.youngMB, high.youngMB, youngDown),
    heapLowMB: below(low.heapMB, usual.heapMB, high.heapMB),
    rssLowMB: below(low.rssMB, usual.rssMB, high.rssMB),
    minHeapLowMB: below(low.minHeapMB, usual.minHeapMB, high.minHeapMB),
    vmemLowMB,
    oldHighMB: Math.min(jvm.oldMaxMB, above(low.oldMB, usual.oldMB, high.oldMB, upward, OLD_FLOOR_MB)),
    youngHighMB: Math.min(jvm.heapMB, 1.125 * jvm.youngMaxMB, above(low.youngMB, usual.youngMB, high.youngMB, youngUp)),
    heapHighMB: Math.min(jvm.heapMB, above(low.heapMB, usual.heapMB, high.heapMB)),
    rssHighMB,
    minHeapHighMB: above(low.minHeapMB, usual.minHeapMB, high.minHeapMB),
    vmemHighMB,
    xmxMB: jvm.xmxMB,
    containerMB: jvm.containerMB,
    tasks: load.tasks,
    spills: load.spills,
    verdict: certain ? Verdict.fails : causes ? Verdict.atRisk : Verdict.fits,
    symptom: symptomOf(causes, task.collector === Collector.parallel || task.collector === Collector.cms),
    causes,
    costGBHours: ((jvm.containerMB || jvm.xmxMB) / 1024) * (seconds / 3600),
    rssFullMB,
    seconds,
    worstSeconds: load.worstSeconds + merging / Math.max(1, load.tasks),
  };
}

export function referenceEstimate(job: Job): { map: TaskResult; reduce: TaskResult | null } {
  const { map, reduce } = workloads(job);
  return { map: estimateTask(job, false, map), reduce: job.reducers === 0 ? null : estimateTask(job, true, reduce) };
}
