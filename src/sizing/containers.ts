// Containers that YARN grants, and the heaps that are safe in them. The kernel holds the formulas.
import { Column, MAP_AT, REDUCE_AT, TaskParam } from "../../assembly/layout.ts";
import { packJob, type Job } from "../kernel/job.ts";
import { columnOf } from "../kernel/results.ts";
import { runGrid } from "../kernel/run.ts";
import type { TaskKind } from "../model/tasks.ts";
import { geometricSteps } from "../util/collections.ts";

const SMALLEST_HEAP_MB = 32;
const LARGEST_HEAP_MB = 2 ** 20;

/** Some columns of one kind of task, as one of its parameters takes each of `values`. */
function along(job: Job, kind: TaskKind, param: TaskParam, values: number[], columns: Column[]): number[][] {
  const axis = { targets: [(kind === "map" ? MAP_AT : REDUCE_AT) + param] as [number], values };
  const rows: number[][] = [];
  runGrid({ jobs: [packJob(job)], axes: [axis] }, 0, values.length, (batch) => {
    const own = columns.map((column) => columnOf(batch[kind], column));
    for (let row = 0; row < batch.length; row++) rows.push(own.map((column) => column[row]!));
  });
  return rows;
}

export function grantedMB(job: Job, requestsMB: number[]): number[] {
  return along(job, "map", TaskParam.containerMB, requestsMB, [Column.containerMB]).flat();
}

/** The scheduler's maximum, or what one node has. */
export function largestContainerMB(job: Job): number {
  const nodeMB = Math.min(job.nodeManagerMB || Infinity, job.nodeMB || Infinity);
  if (job.maxAllocationMB <= nodeMB) return job.maxAllocationMB;
  return Math.floor(nodeMB / job.allocationStepMB) * job.allocationStepMB || Math.floor(nodeMB);
}

/**
 * The container that each heap needs if the task touches all of it. Collectors size by timing, so no peak under that
 * is certain enough to stake a job on.
 */
export function neededMB(job: Job, kind: TaskKind, heapsMB: number[]): number[] {
  const rows = along(job, kind, TaskParam.xmxMB, heapsMB, [Column.rssFullMB, Column.vmemHighMB]);
  return rows.map(([rssMB, vmemMB]) => Math.max(rssMB!, job.virtualCheck ? vmemMB! / job.virtualRatio : 0));
}

/** Round sizes, within 3% of each other. */
export function heapSteps(lastMB: number, ratio = 1.01): number[] {
  const rounded = (sizeMB: number): number => {
    const stepMB = Math.max(4, 2 ** Math.floor(Math.log2(sizeMB) - 6));
    return Math.floor(sizeMB / stepMB) * stepMB;
  };
  const sizesMB = geometricSteps(
    SMALLEST_HEAP_MB,
    Math.max(SMALLEST_HEAP_MB, Math.min(lastMB, LARGEST_HEAP_MB)),
    ratio,
  );
  return [...new Set(sizesMB.map(rounded))];
}

/** The largest safe heap for each container, or null where none is. */
export function largestHeapsMB(job: Job, kind: TaskKind, containersMB: number[]): (number | null)[] {
  const heapsMB = heapSteps(Math.max(...containersMB));
  const needs = neededMB(job, kind, heapsMB);
  return containersMB.map((containerMB) => heapsMB.filter((_, at) => needs[at]! <= containerMB).at(-1) ?? null);
}
