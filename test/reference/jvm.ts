import { Cause, Collector, XMS_AS_XMX } from "../../assembly/layout.ts";
import type { Job, TaskParams } from "../../src/kernel/job.ts";
import { MB } from "./dataflow.ts";

/** One task's JVM and container before it has done any work, in MB. */
export interface Jvm {
  xmxMB: number;
  containerMB: number;
  /** Bits of `Cause`. */
  refused: number;
  heapMB: number;
  initialMB: number;
  floorMB: number;
  youngMaxMB: number;
  oldMaxMB: number;
  edenMB: number;
  survivorMB: number;
  oldMB: number;
  regionMB: number;
  shuffleLimitMB: number;
  singleLimitMB: number;
  mergeThresholdMB: number;
  keepMB: number;
}

const down = (value: number, step: number): number => Math.floor(value / step) * step;
const up = (value: number, step: number): number => Math.ceil(value / step) * step;
const times = (bytes: number, percent: number): number =>
  Math.floor(Math.fround(Math.fround(bytes) * Math.fround(percent)));
const INT_MAX = 2 ** 31 - 1;
export const CMS_YOUNG_MB_PER_THREAD = 83.2;

function sizes(job: Job, task: TaskParams): { xmxMB: number; containerMB: number; tooLarge: boolean } {
  const ratio = Math.fround(job.heapRatio);
  let requestMB = task.containerMB || task.memoryMB;
  const derivedMB = job.hadoop === 3 ? Math.ceil(Math.fround((requestMB || 1024) * ratio)) : Math.floor(task.ramMB / 4);
  const baseMB = task.configuredXmxMB || derivedMB;
  const xmxMB = task.xmxMB || baseMB;
  if (job.hadoop === 1) return { xmxMB, containerMB: 0, tooLarge: false };
  if (!task.containerMB && (xmxMB !== baseMB || (!requestMB && task.configuredXmxMB))) {
    requestMB = Math.ceil(Math.fround(xmxMB / ratio));
  }
  requestMB ||= 1024;
  const limitMB = Math.min(job.maxAllocationMB, job.nodeManagerMB || Infinity);
  const roundedMB = up(Math.max(requestMB, job.minAllocationMB), job.allocationStepMB);
  const tooLarge = requestMB > limitMB;
  return { xmxMB, containerMB: tooLarge ? requestMB : Math.min(job.maxAllocationMB, roundedMB), tooLarge };
}

export function startJvm(job: Job, task: TaskParams, reducer: boolean): Jvm {
  const { xmxMB, containerMB, tooLarge } = sizes(job, task);
  const xmsMB = task.xmsMB === XMS_AS_XMX ? xmxMB : task.xmsMB;
  let heapMB = up(xmxMB, 2);
  let initialMB = Math.min(heapMB, up(xmsMB || Math.max(8, task.ramMB / 64, task.youngMB), 2));
  let [edenMB, survivorMB, oldMB, regionMB] = [0, 0, 0, 0];
  let youngMaxMB: number;
  let maxMemoryMB: number;
  const part = 1 / ((task.newRatio || 2) + 1);
  if (task.collector === Collector.g1) {
    const wanted = Math.log2((job.jdk <= 8 ? (initialMB + heapMB) / 2 : heapMB) / 2048);
    regionMB = task.regionMB || Math.min(32, Math.max(1, 2 ** (job.jdk < 15 ? Math.floor(wanted) : Math.ceil(wanted))));
    heapMB = maxMemoryMB = up(heapMB, regionMB);
    initialMB = up(initialMB, regionMB);
    youngMaxMB = down(Math.min(heapMB - regionMB, task.youngMB || heapMB * (task.newRatio ? part : 0.6)), regionMB);
  } else {
    const parallel = task.collector === Collector.parallel;
    const step = parallel ? 0.5 : 1 / 16;
    const cap =
      task.collector === Collector.cms && !task.newRatio ? CMS_YOUNG_MB_PER_THREAD * task.gcThreads : Infinity;
    youngMaxMB = Math.max(3 * step, down(Math.min(heapMB - step, task.youngMB || Math.min(heapMB * part, cap)), step));
    const youngMB = Math.max(3 * step, Math.min(youngMaxMB, task.youngMB || down(initialMB * part, step)));
    const spaces = task.survivorRatio ? task.survivorRatio + 2 : parallel ? 8 : 10;
    survivorMB = Math.max(step, down(youngMB / spaces, step));
    edenMB = youngMB - 2 * survivorMB;
    oldMB = Math.max(step, initialMB - youngMB);
    maxMemoryMB = parallel
      ? Math.max(heapMB - down(youngMaxMB / 3, step), initialMB - survivorMB)
      : heapMB - down(youngMaxMB / spaces, step);
  }

  const availableBytes =
    job.reduceTotalBytes || (job.hadoop === 1 ? Math.min(INT_MAX, maxMemoryMB * MB) : maxMemoryMB * MB);
  const limitBytes = times(availableBytes, job.shuffleInputPercent);
  const singleBytes = Math.min(INT_MAX, times(limitBytes, job.hadoop === 1 ? 0.25 : job.shuffleLimitPercent));
  const thresholdBytes = times(limitBytes, job.shuffleMergePercent);
  const keepBytes =
    job.hadoop === 1
      ? Math.min(INT_MAX, times(maxMemoryMB * MB, job.reduceInputPercent))
      : times(limitBytes, job.reduceInputPercent);

  const fraction = (value: number): boolean => value >= 0 && value <= 1;
  const shuffleValid =
    fraction(job.shuffleInputPercent) &&
    fraction(job.reduceInputPercent) &&
    (job.hadoop === 1 || (fraction(job.shuffleLimitPercent) && singleBytes < thresholdBytes));
  const sorts = !reducer && job.reducers > 0;
  const sortValid = job.spillPercent > 0 && job.spillPercent <= 1;
  const invalid = xmsMB > xmxMB || (reducer && !shuffleValid) || (sorts && !sortValid);
  return {
    xmxMB,
    containerMB,
    refused:
      (+invalid << Cause.invalidSetting) |
      (+(sorts && job.sortMB > 2047) << Cause.sortBufferOverLimit) |
      (+tooLarge << Cause.requestAboveMaximum),
    heapMB,
    initialMB,
    floorMB: Math.min(heapMB, xmsMB || 8),
    youngMaxMB,
    oldMaxMB: task.collector === Collector.g1 ? heapMB : heapMB - youngMaxMB,
    edenMB,
    survivorMB,
    oldMB,
    regionMB,
    shuffleLimitMB: limitBytes / MB,
    singleLimitMB: singleBytes / MB,
    mergeThresholdMB: thresholdBytes / MB,
    keepMB: keepBytes / MB,
  };
}
