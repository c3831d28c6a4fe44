import { Cause, Collector } from "../../assembly/layout.ts";
import type { Job, TaskParams } from "../../src/kernel/job.ts";
import type { Workload } from "./dataflow.ts";
import { footprintMB, G1 } from "./g1.ts";
import { Generational } from "./generational.ts";
import { wholeTimes } from "./heap.ts";
import { CMS_YOUNG_MB_PER_THREAD, type Jvm } from "./jvm.ts";

/** One way that a task's run may go. */
export interface Outcome {
  oldMB: number;
  youngMB: number;
  heapMB: number;
  rssMB: number;
  minHeapMB: number;
  /** Bits of `Cause`, for the heap alone. */
  causes: number;
}

const MERGE_GARBAGE_SHARE = 0.05;
const STARTUP_LIVE_MB = 12;

/** The smallest -Xmx whose long-lived space holds this much. */
function heapFor(task: TaskParams, jvm: Jvm, liveMB: number): number {
  if (task.collector === Collector.g1) return liveMB + (task.youngMB || 4 * jvm.regionMB);
  if (task.youngMB) return liveMB + task.youngMB;
  const youngMB = liveMB / (task.newRatio || 2);
  const capped = task.collector === Collector.cms && !task.newRatio;
  return liveMB + (capped ? Math.min(youngMB, CMS_YOUNG_MB_PER_THREAD * task.gcThreads) : youngMB);
}

function segmentSize(load: Workload, jvm: Jvm, timing: number): number {
  if (timing < 0) return load.typicalSegmentMB;
  if (timing === 0) return load.segmentMB <= jvm.singleLimitMB ? load.segmentMB : load.typicalSegmentMB;
  const mayFit = 0.9 * load.typicalSegmentMB <= jvm.singleLimitMB;
  return mayFit ? Math.min(load.segmentHighMB, jvm.singleLimitMB) : load.segmentHighMB;
}

function shuffleOverflows(job: Job, load: Workload, jvm: Jvm, segmentMB: number, timing: number): boolean {
  const task = job.reduce;
  const overshoot = timing > 0 && job.hadoop > 1 ? 1 : 0;
  const segments = Math.min(Math.ceil(load.segments - 0.01), wholeTimes(jvm.shuffleLimitMB, segmentMB) + overshoot);
  if (task.collector === Collector.g1) {
    const spareMB = timing > 0 ? 0.05 * jvm.heapMB + segmentMB : 0;
    return segments * footprintMB(segmentMB, jvm.regionMB) + task.frameworkMB + spareMB > jvm.heapMB;
  }
  const edenMB = jvm.youngMaxMB * (timing <= 0 ? 0.8 : task.collector === Collector.parallel ? 1 / 3 : 0.6);
  return segments > wholeTimes(jvm.oldMaxMB - task.frameworkMB, segmentMB) + wholeTimes(edenMB, segmentMB);
}

export function runTask(job: Job, reducer: boolean, load: Workload, jvm: Jvm, timing: number): Outcome {
  const task = reducer ? job.reduce : job.map;
  const { tuning } = job;
  const heap = new (task.collector === Collector.g1 ? G1 : Generational)(jvm, task, tuning, timing);
  const pick = (usual: number, high: number): number => (timing > 0 ? high : timing < 0 ? 0.7 * usual : usual);
  const heldMB = pick(load.heldMB, load.heldHighMB);
  const groupMB = pick(load.groupMB, load.groupHighMB);
  const garbageMB = load.garbageMB * task.garbageDoubt ** timing;
  let bufferMB = load.bufferMB;
  let causes = 0;

  heap.allocate(task.startupMB, task.frameworkMB);
  heap.endStartup();
  if (reducer) {
    const segmentMB = segmentSize(load, jvm, timing);
    const inMemory = segmentMB > 0 && segmentMB <= jvm.singleLimitMB;
    const totalMB = inMemory ? segmentMB * load.segments : 0;
    const mostMB = jvm.shuffleLimitMB + (job.hadoop > 1 ? segmentMB : 0);
    const usualMB = jvm.mergeThresholdMB + tuning.shuffleOvershoot * (mostMB - jvm.mergeThresholdMB);
    const countedMB =
      job.hadoop === 1 && job.inMemoryMergeThreshold > 0 ? 2 * job.inMemoryMergeThreshold * segmentMB : Infinity;
    const peakMB = Math.min(totalMB, countedMB, timing > 0 ? mostMB : timing < 0 ? jvm.mergeThresholdMB : usualMB);
    heap.allocateArrays(totalMB, segmentMB, peakMB, false);
    heap.allocate(load.streamsMB, 0);
    bufferMB = Math.min(peakMB, jvm.keepMB);
    heap.release(task.frameworkMB + bufferMB);
    if (inMemory && shuffleOverflows(job, load, jvm, segmentMB, timing)) causes |= 1 << Cause.shuffleBufferExceedsHeap;

    const groupGarbageMB = Math.max(
      groupMB,
      garbageMB * Math.max(0, 1 - load.typicalSegmentMB / (load.segmentMB || 1)),
    );
    const restMB = Math.max(0, garbageMB - groupGarbageMB);
    heap.allocate(Math.max(heldMB, restMB / 2), heldMB);
    heap.allocate(groupGarbageMB, groupMB);
    heap.release(task.frameworkMB + bufferMB + heldMB);
    heap.allocate(restMB / 2, 0);
  } else {
    heap.allocateArrays(bufferMB, bufferMB, bufferMB, true);
    const buildingMB = Math.max(heldMB, Math.min(garbageMB, task.heldSpanMB || garbageMB) * (1 - MERGE_GARBAGE_SHARE));
    heap.allocate(buildingMB, heldMB);
    heap.allocate(Math.max(0, garbageMB * (1 - MERGE_GARBAGE_SHARE) - buildingMB), 0);
    heap.allocate(garbageMB * MERGE_GARBAGE_SHARE + load.streamsMB, 0);
  }

  heap.exit();

  const headroom =
    task.collector === Collector.g1
      ? tuning.g1Headroom
      : task.collector === Collector.parallel
        ? tuning.parallelHeadroom
        : tuning.serialHeadroom;
  const baseMB = Math.max(STARTUP_LIVE_MB, task.frameworkMB + bufferMB);
  const minHeapMB = heapFor(task, jvm, baseMB + (heldMB + groupMB) * headroom);
  const margin = 1 + 0.02 * timing;
  if (heapFor(task, jvm, baseMB) * margin > jvm.heapMB) {
    causes |=
      1 << (bufferMB === 0 ? Cause.unknown : reducer ? Cause.shuffleBufferExceedsHeap : Cause.sortBufferExceedsHeap);
  } else if (minHeapMB * margin > jvm.heapMB) {
    const growing = reducer ? Cause.keyGroupInMemory : Cause.mapAggregationInMemory;
    causes |= 1 << (task.heldMB > 0 && task.heldExponent === 0 && heldMB > groupMB ? Cause.sideDataInMemory : growing);
  }
  const rssMB = heap.residentMB() + tuning.nonHeapMB + tuning.threadMB * task.gcThreads + task.extraMB;
  return { oldMB: heap.oldPeakMB, youngMB: heap.youngPeakMB, heapMB: heap.heapPeakMB, rssMB, minHeapMB, causes };
}
