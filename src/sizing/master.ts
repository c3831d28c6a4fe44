// The ApplicationMaster's memory. The constants are the lab's measurements, rounded up: see docs/advice-results.md.
import type { Job } from "../kernel/job.ts";
import type { Verdict } from "../model/causes.ts";
import { RESERVED_MB } from "../profile/priors.ts";
import type { Pins } from "../recommend/pins.ts";
import { grantedMB, largestContainerMB, largestHeapsMB } from "./containers.ts";

/** MRAppMaster keeps a TaskImpl and an attempt for every task until the job ends, each with its counters. */
const BASE_LIVE_MB = 20;
const LIVE_MB_PER_TASK = 0.006;
/** Retries, speculative attempts, more counters and a backlog of events come on top, and so does the young generation. */
const HEAP_MARGIN = 3;
/** Jetty, the RPC servers and the container launcher's threads add this much to a task's JVM, and to its address space. */
const EXTRA_RESIDENT_MB = 100;
const EXTRA_RESERVED_MB = 300;

export const masterLiveMB = (tasks: number): number => BASE_LIVE_MB + LIVE_MB_PER_TASK * tasks;
export const masterHeapMB = (tasks: number): number => Math.ceil(HEAP_MARGIN * masterLiveMB(tasks));

/** The kernel sizes the JVM around a heap, so it is given the ApplicationMaster as a map that does no work. */
export function asMap(job: Job): Job {
  const reservedMB = Math.max(job.map.reservedMB, RESERVED_MB) + EXTRA_RESERVED_MB;
  const idle = { garbageMB: 0, heldMB: 0, heldHighMB: 0, youngMB: 0, xmsMB: 0, doubt: 1 };
  return { ...job, reducers: 0, map: { ...job.map, ...idle, extraMB: EXTRA_RESIDENT_MB, reservedMB } };
}

export function masterVerdict(job: Job, master: MasterJvm, tasks: number): Verdict {
  const [containerMB = 0] = grantedMB(job, [master.containerMB]);
  const roomMB = Math.min(master.xmxMB, containerMB);
  if (master.containerMB > job.maxAllocationMB || roomMB < masterLiveMB(tasks)) return "fails";
  return roomMB < masterHeapMB(tasks) ? "at-risk" : "fits";
}

/** Returns the call that gives the smallest safe ApplicationMaster for so many tasks, or else the largest there is. */
export function masterSizer(job: Job, pins: Pins, present: MasterJvm): (tasks: number) => MasterJvm {
  const largestMB = largestContainerMB(job);
  const stepMB = Math.max(job.allocationStepMB, 2 ** Math.ceil(Math.log2(largestMB / 512)), 64);
  const requestsMB = pins.has("amContainer")
    ? [present.containerMB]
    : Array.from({ length: Math.ceil(largestMB / stepMB) }, (_, step) => Math.min(largestMB, (step + 1) * stepMB));
  const containersMB = grantedMB(job, requestsMB);
  const heapsMB = largestHeapsMB(asMap(job), "map", containersMB);
  const [presentMB] = grantedMB(job, [present.containerMB]);
  const sizes = containersMB.flatMap((containerMB, at) => (heapsMB[at] ? { containerMB, xmxMB: heapsMB[at] } : []));

  return (tasks) => {
    const wantedMB = pins.has("amXmx") ? present.xmxMB : masterHeapMB(tasks);
    const size = sizes.find(({ xmxMB }) => xmxMB >= wantedMB) ?? sizes.at(-1) ?? present;
    const sameContainer = size.containerMB === presentMB;
    const keepsHeap = pins.has("amXmx") || (sameContainer && present.xmxMB >= wantedMB && present.xmxMB <= size.xmxMB);
    return {
      containerMB: sameContainer ? present.containerMB : size.containerMB,
      xmxMB: keepsHeap ? present.xmxMB : size.xmxMB,
    };
  };
}

export interface MasterJvm {
  xmxMB: number;
  /** As requested. */
  containerMB: number;
}
