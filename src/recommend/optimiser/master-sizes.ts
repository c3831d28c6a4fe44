import type { MapReduceJob } from "../../engines/mapreduce/job.ts";
import { masterHeapMB, masterProcess, type MasterJvm } from "../../engines/mapreduce/master.ts";
import { grantedMB } from "../../kernel/formulas.ts";
import { largestContainerMB, largestHeapsMB } from "../../sizing/containers.ts";
import type { Pins } from "../pins.ts";

/** Returns the call that gives the smallest safe ApplicationMaster for so many tasks, or else the largest there is. */
export function masterSizer(job: MapReduceJob, pins: Pins, baseline: MasterJvm): (tasks: number) => MasterJvm {
  const { cluster } = job;
  const largestMB = largestContainerMB(cluster);
  const stepMB = Math.max(cluster.allocationStepMB, 2 ** Math.ceil(Math.log2(largestMB / 512)), 64);
  const requestsMB = pins.has("amContainer")
    ? [baseline.containerMB]
    : Array.from({ length: Math.ceil(largestMB / stepMB) }, (_, step) => Math.min(largestMB, (step + 1) * stepMB));
  const containersMB = requestsMB.map((requestMB) => grantedMB(cluster, requestMB));
  const heapsMB = largestHeapsMB(cluster, masterProcess(job), containersMB);
  const baselineMB = grantedMB(cluster, baseline.containerMB);
  const sizes = containersMB.flatMap((containerMB, at) => (heapsMB[at] ? { containerMB, xmxMB: heapsMB[at] } : []));

  return (tasks) => {
    const wantedMB = pins.has("amXmx") ? baseline.xmxMB : masterHeapMB(tasks);
    const size = sizes.find(({ xmxMB }) => xmxMB >= wantedMB) ?? sizes.at(-1) ?? baseline;
    const sameContainer = size.containerMB === baselineMB;
    const keepsHeap =
      pins.has("amXmx") || (sameContainer && baseline.xmxMB >= wantedMB && baseline.xmxMB <= size.xmxMB);
    return {
      containerMB: sameContainer ? baseline.containerMB : size.containerMB,
      xmxMB: keepsHeap ? baseline.xmxMB : size.xmxMB,
    };
  };
}
