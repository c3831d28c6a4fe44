// The JVMs that the optimiser tries for one kind of task.
import type { MapReduceJob } from "../engines/mapreduce/job.ts";
import { grantedMB } from "../kernel/formulas.ts";
import type { Process } from "../model/dag.ts";
import type { TaskKind } from "../model/tasks.ts";
import { heapSteps, largestContainerMB, largestHeapsMB, neededMB, tolerableMB } from "../sizing/containers.ts";
import { geometricSteps } from "../util/collections.ts";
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
  const requestsMB = geometricSteps(Math.min(largestMB, SMALLEST_CONTAINER_MB), largestMB, SIZE_RATIO);
  const grantsMB = requestsMB.map((requestMB) => grantedMB(cluster, requestMB));
  const containersMB = containerPinned ? [baseline.containerMB] : [...new Set(grantsMB)];
  const heapsMB = largestHeapsMB(cluster, process, containersMB);
  const sizes = containersMB.flatMap((containerMB, at) => (heapsMB[at] ? { containerMB, xmxMB: heapsMB[at] } : []));
  const keepable = leastMB <= baseline.containerMB && baseline.containerMB <= largestMB;
  if (keepable || sizes.length > 0) return keepable ? [baseline, ...sizes] : sizes;
  // Nothing is safe, and the roomiest container shows why.
  const containerMB = containersMB.at(-1)!;
  return [{ containerMB, xmxMB: Math.max(4, Math.floor(containerMB / 2)) }];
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

/** The baseline's JVM comes first, if it is worth trying. A heap costs nothing once its container is paid for. */
export function jvmsToTry(problem: TuningProblem, job: MapReduceJob, pins: Pins, kind: TaskKind): TaskJvm[] {
  const { xmxMB, containerMB } = problem.baseline[kind];
  const sizes = (job.cluster.hadoop > 1 ? sizesOnYarn : sizesInSlots)(job, kind, pins, { xmxMB, containerMB });
  const baselineXms = job[kind].process.xmsMB;
  return sizes.flatMap((size) => {
    const forms: Process["xmsMB"][] = pins.has(`${kind}Xms`)
      ? [baselineXms]
      : [xmsWithin(baselineXms, size.xmxMB), baselineXms === null ? "xmx" : null];
    return forms.map((xmsMB) => ({ ...size, xmsMB }));
  });
}
