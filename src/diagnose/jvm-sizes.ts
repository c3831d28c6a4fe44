// New heaps, containers and buffers for a job that has failed, from the kernel's formulas.
import { Cause, Collector, XMS_AS_XMX } from "../../assembly/layout.ts";
import { withHeap } from "../config/jvm-options.ts";
import { CLUSTER, JOB, type Property } from "../config/properties.ts";
import { JVM_PROPERTIES, presentOptions } from "../config/roles.ts";
import { oneFile } from "../engines/mapreduce/input.ts";
import type { Job } from "../kernel/job.ts";
import { describeJob } from "../kernel/run.ts";
import type { JvmRole, TaskKind } from "../model/tasks.ts";
import { grantedMB, largestContainerMB, largestHeapsMB, neededMB } from "../sizing/containers.ts";
import { asMap } from "../sizing/master.ts";
import { OBSERVED, type DiagnosisContext } from "./context.ts";

export type Changes = [property: Property, value: string | number][];

export interface Jvm {
  xmxMB: number;
  /** As granted; 0 in Hadoop 1. */
  containerMB: number;
  /** Whether anything but an assumed default gives the heap. */
  heapKnown: boolean;
}

/** With no sample to show what a task keeps outside its heap, a large container leaves it at least this share. */
const LARGEST_HEAP_SHARE = 0.85;
/** Advice is in round numbers where the scheduler's own step is unknown. */
const ROUND_MB = 256;
const SORTS_MB = [2000, 1500, 1200, 1000, 800, 600, 500, 400, 300, 250, 200, 150, 100, 75, 50, 32, 16];
/** A sort buffer that is advised leaves user code this share of the heap. */
const USER_SHARE = 0.25;
const SHUFFLE_SHARES = [0.5, 0.3, 0.15];

export const kindOf = (role: JvmRole): TaskKind => (role === "am" ? "map" : role);

/** Hadoop 3 gives a task with no -Xmx a share of its container. */
export const derivesHeap = ({ hadoop, config }: DiagnosisContext, role: JvmRole): boolean =>
  hadoop === 3 && role !== "am" && config[role].xmxMB.value === null;

/** The job in which the kernel sizes this JVM. */
export function jobFor({ job }: DiagnosisContext, role: JvmRole): Job {
  return role === "am" ? asMap(job) : role === "reduce" ? { ...job, reducers: Math.max(1, job.reducers) } : job;
}

function roomiest(context: DiagnosisContext, role: JvmRole, outsideMB = 0): Job {
  const [job, kind] = [jobFor(context, role), kindOf(role)];
  const collector = context.collectorKnown ? job[kind].collector : Collector.g1;
  return { ...job, [kind]: { ...job[kind], collector, extraMB: job[kind].extraMB + outsideMB } };
}

export function jvmOf(context: DiagnosisContext, role: JvmRole): Jvm {
  const { config, job, evidence } = context;
  if (role === "am") {
    const [containerMB = 0] = grantedMB(job, [config.masterMB.value]);
    const xmxMB = Math.round(config.masterXmxMB.value ?? job.map.ramMB / 4);
    return { xmxMB, containerMB, heapKnown: config.masterXmxMB.explicit };
  }
  const { xmxMB, containerMB } = describeJob(jobFor(context, role))[role];
  const shown = context.layers.text(JVM_PROPERTIES[role].options).origin.endsWith(OBSERVED);
  return { xmxMB: Math.round(xmxMB), containerMB, heapKnown: config[role].xmxMB.explicit || evidence.whole || shown };
}

/** The resident memory of a JVM that has touched all of this heap. */
export function fullMB(context: DiagnosisContext, role: JvmRole, xmxMB: number): number {
  return neededMB({ ...jobFor(context, role), virtualCheck: 0 }, kindOf(role), [xmxMB])[0]!;
}

export function roundedMB({ job }: DiagnosisContext, sizeMB: number): number {
  const stepMB = job.allocationStepMB > 1 ? job.allocationStepMB : ROUND_MB;
  return Math.max(job.minAllocationMB, Math.ceil(sizeMB / stepMB) * stepMB);
}

/** `outsideMB` is what the task keeps outside its heap, beyond a JVM's own. */
export function containerFor(context: DiagnosisContext, role: JvmRole, xmxMB: number, outsideMB = 0): number {
  const [needMB = 0] = neededMB(roomiest(context, role, outsideMB), kindOf(role), [xmxMB]);
  return roundedMB(context, Math.max(needMB, xmxMB / LARGEST_HEAP_SHARE));
}

export function heapIn(context: DiagnosisContext, role: JvmRole, containerMB: number): number {
  const [xmxMB] = largestHeapsMB({ ...roomiest(context, role), virtualCheck: 0 }, kindOf(role), [containerMB]);
  return Math.floor(Math.min(xmxMB ?? containerMB / 4, LARGEST_HEAP_SHARE * containerMB) / 4) * 4;
}

/** The smallest heap in which a task starts: Hadoop's own objects and, in a map, the sort buffer. */
export function bareHeapMB(context: DiagnosisContext, kind: TaskKind, sortMB = context.job.sortMB): number {
  return Math.ceil(describeJob({ ...jobFor(context, kind), sortMB: Math.min(sortMB, 2047) })[kind].minHeapMB);
}

/** Null if the heap holds no buffer worth having. */
export function sortFor(context: DiagnosisContext, xmxMB: number, belowMB: number): number | null {
  const fits = (sortMB: number): boolean => bareHeapMB(context, "map", sortMB) <= (1 - USER_SHARE) * xmxMB;
  return SORTS_MB.find((sortMB) => sortMB < belowMB && fits(sortMB)) ?? null;
}

/** The largest share, under the present one, at which no run of the largest segments that go to memory overruns the heap. */
export function shuffleShareFor(context: DiagnosisContext): number | null {
  return (
    SHUFFLE_SHARES.filter((share) => share < context.job.shuffleInputPercent).find((shuffleInputPercent) => {
      const job = { ...context.job, reducers: 1, shuffleInputPercent, compressionRatio: 1 };
      const splitBytes = Math.floor(0.95 * job.shuffleLimitPercent * describeJob(job).detail.memoryLimitBytes);
      const { causes } = describeJob({ ...job, splitBytes, files: oneFile(100 * splitBytes) }).reduce;
      return (causes & (1 << Cause.shuffleBufferExceedsHeap)) === 0;
    }) ?? null
  );
}

export function heapChange(context: DiagnosisContext, role: JvmRole, xmxMB: number): Changes {
  const options = presentOptions(context, role) ?? "";
  const initialMB = role === "am" ? (/-Xms/.test(options) ? XMS_AS_XMX : 0) : context.job[role].xmsMB;
  const xmsMB = initialMB === XMS_AS_XMX || initialMB > xmxMB ? xmxMB : Math.ceil(initialMB) || null;
  return [[JVM_PROPERTIES[role].options, withHeap(options, { xmxMB, xmsMB })]];
}

/** A request that the scheduler would refuse comes with a new maximum. */
export function containerChange({ job, hadoop }: DiagnosisContext, role: JvmRole, containerMB: number): Changes {
  if (hadoop === 1) return [];
  const maximum: Changes = containerMB > job.maxAllocationMB ? [[CLUSTER.maxAllocationMB, containerMB]] : [];
  return [[JVM_PROPERTIES[role].memoryMB, containerMB], ...maximum];
}

/** A heap of at least `wantedMB`, or as much as the cluster grants if that is a gain, in a container that holds it. */
export function largerHeap(context: DiagnosisContext, role: JvmRole, wantedMB: number): Changes {
  const present = jvmOf(context, role);
  if (context.hadoop === 1) return heapChange(context, role, Math.ceil(wantedMB / 64) * 64);
  const idealMB = Math.max(present.containerMB, containerFor(context, role, wantedMB));
  const largestMB = largestContainerMB(context.job);
  const capped = idealMB > largestMB && heapIn(context, role, largestMB) > 1.15 * present.xmxMB;
  const containerMB = capped ? largestMB : idealMB;
  const xmxMB = Math.max(heapIn(context, role, containerMB), capped ? 0 : Math.ceil(wantedMB));
  const stated = role === "am" || context.config[role].memoryMB.value !== null;
  const same = containerMB === present.containerMB && stated;
  return [...heapChange(context, role, xmxMB), ...(same ? [] : containerChange(context, role, containerMB))];
}

/** A smaller container, with the heap and the sort buffer that fit in it. */
export function smallerJvm(context: DiagnosisContext, role: JvmRole, containerMB: number): Changes {
  const xmxMB = heapIn(context, role, containerMB);
  const derivedFits = fullMB(context, role, context.job.heapRatio * containerMB) <= containerMB;
  const keepsHeap = derivesHeap(context, role) ? derivedFits : jvmOf(context, role).xmxMB <= xmxMB;
  const crowded = role === "map" && context.job.reducers > 0 && bareHeapMB(context, "map") > xmxMB;
  const sortMB = crowded ? sortFor(context, xmxMB, context.job.sortMB) : null;
  return [
    ...(containerMB === jvmOf(context, role).containerMB ? [] : containerChange(context, role, containerMB)),
    ...(keepsHeap ? [] : heapChange(context, role, xmxMB)),
    ...(sortMB ? ([[JOB.sortMB, sortMB]] as Changes) : []),
  ];
}

/** A container for the present heap, or else a heap for the present container. */
export function roomForHeap(context: DiagnosisContext, role: JvmRole): Changes {
  const { xmxMB, containerMB } = jvmOf(context, role);
  const wantedMB = Math.max(containerFor(context, role, xmxMB), roundedMB(context, containerMB + 1));
  const chosen = (role === "am" ? context.config.masterXmxMB : context.config[role].xmxMB).value !== null;
  if (!chosen || wantedMB > largestContainerMB(context.job)) return smallerJvm(context, role, containerMB);
  return containerChange(context, role, wantedMB);
}
