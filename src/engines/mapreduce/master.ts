// The memory of MRAppMaster, a job's ApplicationMaster.
import type { JobConfig } from "../../config/types.ts";
import {
  MASTER_HEAP_MARGIN,
  MASTER_LIVE_MB,
  MASTER_LIVE_MB_PER_TASK,
  MASTER_NATIVE_MB,
  MASTER_RESERVED_MB,
  RESERVED_MB,
} from "../../constants/judged.ts";
import { defaultHeapMB, grantedMB } from "../../kernel/formulas.ts";
import type { Verdict } from "../../model/causes.ts";
import type { Cluster, Process } from "../../model/dag.ts";
import type { MapReduceJob } from "./job.ts";

export interface MasterJvm {
  xmxMB: number;
  /** As requested. */
  containerMB: number;
}

export const masterLiveMB = (tasks: number): number => MASTER_LIVE_MB + MASTER_LIVE_MB_PER_TASK * tasks;
export const masterHeapMB = (tasks: number): number => Math.ceil(MASTER_HEAP_MARGIN * masterLiveMB(tasks));

/** The ApplicationMaster that a configuration asks for, on a machine with this much memory. */
export function configuredMaster({ masterXmxMB, masterMB }: JobConfig, ramMB: number): MasterJvm {
  return { xmxMB: Math.floor(masterXmxMB.value ?? defaultHeapMB(ramMB)), containerMB: masterMB.value };
}

/** Its JVM, which runs on the same JDK and the same nodes as the job's tasks. */
export function masterProcess({ map: { process } }: MapReduceJob): Process {
  const reservedMB = Math.max(process.reservedMB, RESERVED_MB) + MASTER_RESERVED_MB;
  return { ...process, xmsMB: null, youngMB: null, nativeMB: MASTER_NATIVE_MB, reservedMB, rangeScale: 1 };
}

export function masterVerdict(cluster: Cluster, master: MasterJvm, tasks: number): Verdict {
  const roomMB = Math.min(master.xmxMB, grantedMB(cluster, master.containerMB));
  if (master.containerMB > cluster.maxAllocationMB || roomMB < masterLiveMB(tasks)) return "fails";
  return roomMB < masterHeapMB(tasks) ? "at-risk" : "fits";
}

/** An ApplicationMaster as it is granted, and whether it holds so many tasks. */
export function judgeMaster(cluster: Cluster, master: MasterJvm, tasks: number): MasterJvm & { verdict: Verdict } {
  return {
    xmxMB: master.xmxMB,
    containerMB: grantedMB(cluster, master.containerMB),
    verdict: masterVerdict(cluster, master, tasks),
  };
}
