// The JVMs that the optimiser tries for one kind of task.
import { XMS_AS_XMX } from "../../assembly/layout.ts";
import type { Job } from "../kernel/job.ts";
import type { TaskKind } from "../model/tasks.ts";
import { grantedMB, heapSteps, largestContainerMB, largestHeapsMB, neededMB } from "../sizing/containers.ts";
import { geometricSteps } from "../util/collections.ts";
import type { Pins } from "./pins.ts";
import type { TuningProblem } from "./problem.ts";

export interface TaskJvm {
  xmxMB: number;
  xmsMB: number;
  containerMB: number;
}
type Size = Omit<TaskJvm, "xmsMB">;

/** One size to the next. It bounds what a coarse search wastes. */
const SIZE_RATIO = 1.12;
/** No JVM runs a task in less. */
const SMALLEST_CONTAINER_MB = 128;
/** Hadoop's own 820 MB heap in 1024 MB is this near to the limit under G1, and not worth a change. */
const NEAR_ENOUGH = 1.02;

function sizesOnYarn(job: Job, kind: TaskKind, pins: Pins, present: Size): Size[] {
  const [heapPinned, containerPinned] = [pins.has(`${kind}Xmx`), pins.has(`${kind}Container`)];
  const largestMB = largestContainerMB(job);
  const [presentNeedMB = 0] = neededMB(job, kind, [present.xmxMB]);
  if (heapPinned && containerPinned) return [present];
  if (heapPinned) {
    const [containerMB = 0] = grantedMB(job, [Math.min(largestMB, Math.ceil(presentNeedMB / NEAR_ENOUGH))]);
    return [{ xmxMB: present.xmxMB, containerMB }];
  }
  const requestsMB = geometricSteps(Math.min(largestMB, SMALLEST_CONTAINER_MB), largestMB, SIZE_RATIO);
  const containersMB = containerPinned ? [present.containerMB] : [...new Set(grantedMB(job, requestsMB))];
  const heapsMB = largestHeapsMB(job, kind, containersMB);
  const sizes = containersMB.flatMap((containerMB, at) => (heapsMB[at] ? { containerMB, xmxMB: heapsMB[at] } : []));
  const keepable = presentNeedMB <= NEAR_ENOUGH * present.containerMB && present.containerMB <= largestMB;
  if (keepable || sizes.length > 0) return keepable ? [present, ...sizes] : sizes;
  // Nothing is safe, and the roomiest container shows why.
  const containerMB = containersMB.at(-1)!;
  return [{ containerMB, xmxMB: Math.max(4, Math.floor(containerMB / 2)) }];
}

/** Hadoop 1 has no containers, so the heap is the cost, and the node's memory is the limit. */
function sizesInSlots(job: Job, kind: TaskKind, pins: Pins, present: Size): Size[] {
  if (pins.has(`${kind}Xmx`)) return [present];
  const largestMB = (job.nodeMB || job[kind].ramMB) / (job[kind].slots || 1);
  return [present, ...heapSteps(largestMB, SIZE_RATIO).map((xmxMB) => ({ xmxMB, containerMB: 0 }))];
}

/** The present JVM comes first, if it is worth trying. A heap costs nothing once its container is paid for. */
export function jvmsToTry(problem: TuningProblem, job: Job, pins: Pins, kind: TaskKind): TaskJvm[] {
  const { xmxMB, containerMB } = problem.baseline[kind];
  const sizes = (job.hadoop > 1 ? sizesOnYarn : sizesInSlots)(job, kind, pins, { xmxMB, containerMB });
  const presentXmsMB = job[kind].xmsMB;
  return sizes.flatMap((size) => {
    const forms = pins.has(`${kind}Xms`)
      ? [presentXmsMB]
      : [presentXmsMB > size.xmxMB ? XMS_AS_XMX : presentXmsMB, presentXmsMB === 0 ? XMS_AS_XMX : 0];
    return forms.map((xmsMB) => ({ ...size, xmsMB }));
  });
}
