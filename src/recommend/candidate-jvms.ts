// The JVMs that the optimiser tries for one kind of task.
import { HEAP_BESIDE_CHILD_MB } from "../constants/judged.ts";
import { changeProcess, describeJob, type MapReduceJob } from "../engines/mapreduce/job.ts";
import { grantedMB, sizeJvm } from "../kernel/formulas.ts";
import type { Process } from "../model/dag.ts";
import type { TaskKind } from "../model/tasks.ts";
import { heapSteps, largestContainerMB, largestHeapsMB, neededMB, tolerableMB } from "../sizing/containers.ts";
import { geometricSteps, uniqueBy } from "../util/collections.ts";
import type { Pins } from "./pins.ts";
import type { TuningProblem } from "./problem.ts";

export interface TaskJvm {
  xmxMB: number;
  xmsMB: Process["xmsMB"];
  /** 0 in Hadoop 1. */
  containerMB: number;
}
type Size = Omit<TaskJvm, "xmsMB">;

/** One size to the next. It bounds what a coarse search wastes. */
const SIZE_RATIO = 1.12;
/** No JVM runs a task in less. */
const SMALLEST_CONTAINER_MB = 128;
/** One heap to the next beside a child, where each is tried in several containers. */
const HEAP_RATIO = 1.25;

/** The containers that YARN grants, smallest first, or the one that is pinned. */
function containersToTry({ cluster }: MapReduceJob, kind: TaskKind, pins: Pins, baseline: Size): number[] {
  if (pins.has(`${kind}Container`)) return [baseline.containerMB];
  const largestMB = largestContainerMB(cluster);
  const requestsMB = geometricSteps(Math.min(largestMB, SMALLEST_CONTAINER_MB), largestMB, SIZE_RATIO);
  return [...new Set(requestsMB.map((requestMB) => grantedMB(cluster, requestMB)))];
}

function sizesOnYarn(job: MapReduceJob, kind: TaskKind, pins: Pins, baseline: Size): Size[] {
  const { cluster } = job;
  const { process } = job[kind];
  const containerPinned = pins.has(`${kind}Container`);
  const largestMB = largestContainerMB(cluster);
  const leastMB = tolerableMB(neededMB(cluster, process, [baseline.xmxMB])[0]!);
  if (pins.has(`${kind}Xmx`)) {
    const requestMB = Math.min(largestMB, Math.ceil(leastMB));
    return [containerPinned ? baseline : { xmxMB: baseline.xmxMB, containerMB: grantedMB(cluster, requestMB) }];
  }
  const containersMB = containersToTry(job, kind, pins, baseline);
  const heapsMB = largestHeapsMB(cluster, process, containersMB);
  const sizes = containersMB.flatMap((containerMB, at) => (heapsMB[at] ? { containerMB, xmxMB: heapsMB[at] } : []));
  const keepable = leastMB <= baseline.containerMB && baseline.containerMB <= largestMB;
  if (keepable || sizes.length > 0) return keepable ? [baseline, ...sizes] : sizes;
  // Nothing is safe, and the roomiest container shows why.
  const containerMB = containersMB.at(-1)!;
  return [{ containerMB, xmxMB: Math.max(4, Math.floor(containerMB / 2)) }];
}

/**
 * Each heap in the smallest container that holds it and a child of each of these sizes, or else in the largest. Of sizes
 * that cost the same the first is chosen, so a container's spare room goes to a child that grows, and otherwise to the heap.
 */
function sizesBesideChild(job: MapReduceJob, kind: TaskKind, pins: Pins, baseline: Size, childrenMB: number[]): Size[] {
  const { cluster } = job;
  const containersMB = containersToTry(job, kind, pins, baseline);
  const largestMB = containersMB.at(-1)!;
  const preferredMB = Math.max(...childrenMB) > HEAP_BESIDE_CHILD_MB ? HEAP_BESIDE_CHILD_MB : largestMB;
  const steps = heapSteps(largestMB, HEAP_RATIO);
  const heapsMB = pins.has(`${kind}Xmx`)
    ? [baseline.xmxMB]
    : [
        preferredMB,
        ...steps.filter((xmxMB) => xmxMB > preferredMB),
        ...steps.filter((xmxMB) => xmxMB < preferredMB).reverse(),
      ];
  const needs = childrenMB.map((childMB) => neededMB(cluster, job[kind].process, heapsMB, childMB));
  const sizes = heapsMB.flatMap((xmxMB, at) =>
    needs.map((needsMB) => ({
      xmxMB,
      containerMB: containersMB.find((sizeMB) => sizeMB >= needsMB[at]!) ?? largestMB,
    })),
  );
  const kept = baseline.containerMB <= largestContainerMB(cluster) ? [baseline] : [];
  return uniqueBy([...kept, ...sizes], ({ xmxMB, containerMB }) => `${xmxMB} ${containerMB}`);
}

/** Hadoop 1 has no containers, so the heap is the cost, and the node's memory is the limit. */
function sizesInSlots(job: MapReduceJob, kind: TaskKind, pins: Pins, baseline: Size): Size[] {
  if (pins.has(`${kind}Xmx`)) return [baseline];
  const { ramMB, slots } = job[kind].process;
  const largestMB = (job.cluster.nodeMB ?? ramMB) / (slots || 1);
  return [baseline, ...heapSteps(largestMB, SIZE_RATIO).map((xmxMB) => ({ xmxMB, containerMB: 0 }))];
}

/** An -Xms for another heap: as it was, unless that is above the heap. */
export const xmsWithin = (xmsMB: Process["xmsMB"], xmxMB: number): Process["xmsMB"] =>
  typeof xmsMB === "number" && xmsMB > xmxMB ? "xmx" : xmsMB;

/**
 * The baseline's JVM comes first, if it is worth trying. A heap costs nothing once its container is paid for.
 * `childrenMB` has the top of the child's range under each dataflow that is tried, which is 0 without a child.
 */
export function jvmsToTry(
  problem: TuningProblem,
  job: MapReduceJob,
  pins: Pins,
  kind: TaskKind,
  childrenMB: number[],
): TaskJvm[] {
  const { xmxMB, containerMB } = problem.baseline[kind];
  const onYarn = childrenMB.some((childMB) => childMB > 0) ? sizesBesideChild : sizesOnYarn;
  const sizes = (job.cluster.hadoop > 1 ? onYarn : sizesInSlots)(job, kind, pins, { xmxMB, containerMB }, childrenMB);
  const baselineXms = job[kind].process.xmsMB;
  return sizes.flatMap((size) => {
    const forms: Process["xmsMB"][] = pins.has(`${kind}Xms`)
      ? [baselineXms]
      : [xmsWithin(baselineXms, size.xmxMB), baselineXms === null ? "xmx" : null];
    return forms.map((xmsMB) => ({ ...size, xmsMB }));
  });
}

/** What a container leaves for child processes once its JVM has touched the whole heap. Hadoop 1 sets them no limit. */
export function childRoomMB(job: MapReduceJob, kind: TaskKind, jvm: TaskJvm): number {
  if (job.cluster.hadoop === 1) return Infinity;
  return Math.max(0, jvm.containerMB - sizeJvm(job.cluster, { ...job[kind].process, ...jvm }).rssFullMB);
}

/** Whether the job's tasks fit in this JVM at the top of every range: their smallest heap's and their child's too. */
export function isSafeJvm(job: MapReduceJob, kind: TaskKind, jvm: TaskJvm): boolean {
  const { tasks, verdict, minHeapHighMB, childHighMB } = describeJob(changeProcess(job, kind, jvm))[kind];
  return (
    tasks === 0 || (verdict === "fits" && minHeapHighMB <= jvm.xmxMB && childHighMB <= childRoomMB(job, kind, jvm))
  );
}
