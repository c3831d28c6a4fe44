// New heaps, containers and buffers for a job that has failed, from the kernel's formulas.
import { withHeap } from "../config/jvm-options.ts";
import { CLUSTER, JOB, type Property } from "../config/properties.ts";
import { JVM_PROPERTIES, presentOptions } from "../config/roles.ts";
import { MAX_SORT_MB } from "../constants/upstream.ts";
import { changeDataflow } from "../engines/mapreduce/dataflow-settings.ts";
import { oneFile } from "../engines/mapreduce/input.ts";
import { changeJob, describeJob, type MapReduceJob } from "../engines/mapreduce/job.ts";
import { configuredMaster, masterProcess } from "../engines/mapreduce/master.ts";
import { grantedMB, sizeJvm, type SizedJvm } from "../kernel/formulas.ts";
import type { Process } from "../model/dag.ts";
import type { JvmRole, TaskKind } from "../model/tasks.ts";
import { largestContainerMB, largestHeapsMB, neededMB } from "../sizing/containers.ts";
import type { DiagnosisContext } from "./context.ts";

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

/** Hadoop 3 gives a task with no -Xmx a share of its container. */
export const derivesHeap = ({ hadoop, config }: DiagnosisContext, role: JvmRole): boolean =>
  hadoop === 3 && role !== "am" && config[role].xmxMB.value === null;

/** The job with at least one reducer, so that a reducer's JVM is judged even where it has none. */
const withReducer = (job: MapReduceJob): MapReduceJob =>
  changeDataflow(job, { reducers: Math.max(1, job.shuffle.partitions) });

export function roleProcess({ job }: DiagnosisContext, role: JvmRole): Process {
  return role === "am" ? masterProcess(job) : job[role].process;
}

/** The JVM under the collector that takes the most beside its heap, unless its own is known. */
function hungriestProcess(context: DiagnosisContext, role: JvmRole, outsideMB = 0): Process {
  const process = roleProcess(context, role);
  const collector = context.collectorKnown ? process.collector : "g1";
  return { ...process, collector, nativeMB: process.nativeMB + outsideMB };
}

export function jvmOf(context: DiagnosisContext, role: JvmRole): Jvm {
  const { config, job, evidence } = context;
  if (role === "am") {
    const { xmxMB, containerMB } = configuredMaster(config, job.map.process.ramMB);
    return { xmxMB, containerMB: grantedMB(job.cluster, containerMB), heapKnown: config.masterXmxMB.explicit };
  }
  const { xmxMB, containerMB } = sizeJvm(job.cluster, job[role].process);
  const { record } = context.layers.text(JVM_PROPERTIES[role].options).origin;
  const shown = record !== undefined && context.observed.includes(record);
  return { xmxMB: Math.round(xmxMB), containerMB, heapKnown: config[role].xmxMB.explicit || evidence.whole || shown };
}

/** The kernel's figures for a JVM with its present heap and container. */
export function sizeRole(context: DiagnosisContext, role: JvmRole): SizedJvm {
  const { xmxMB, containerMB } = jvmOf(context, role);
  return sizeJvm(context.job.cluster, { ...roleProcess(context, role), xmxMB, containerMB });
}

/** The resident memory of a JVM that has touched all of this heap. */
export function fullMB(context: DiagnosisContext, role: JvmRole, xmxMB: number): number {
  return sizeJvm(context.job.cluster, { ...roleProcess(context, role), xmxMB }).rssFullMB;
}

/** A request of at least this size that the scheduler would not round, were it allowed. */
export function roundedMB({ job: { cluster } }: DiagnosisContext, sizeMB: number): number {
  const allocationStepMB = cluster.allocationStepMB > 1 ? cluster.allocationStepMB : ROUND_MB;
  return grantedMB({ ...cluster, allocationStepMB, maxAllocationMB: Infinity, nodeManagerMB: null }, sizeMB);
}

/** `outsideMB` is what the task keeps outside its heap, beyond a JVM's own. */
export function containerFor(context: DiagnosisContext, role: JvmRole, xmxMB: number, outsideMB = 0): number {
  const [needMB = 0] = neededMB(context.job.cluster, hungriestProcess(context, role, outsideMB), [xmxMB]);
  return roundedMB(context, Math.max(needMB, xmxMB / LARGEST_HEAP_SHARE));
}

export function heapIn(context: DiagnosisContext, role: JvmRole, containerMB: number): number {
  const cluster = { ...context.job.cluster, virtualCheck: false };
  const [xmxMB] = largestHeapsMB(cluster, hungriestProcess(context, role), [containerMB]);
  return Math.floor(Math.min(xmxMB ?? containerMB / 4, LARGEST_HEAP_SHARE * containerMB) / 4) * 4;
}

/** The smallest heap in which a task starts: Hadoop's own objects and, in a map, the sort buffer. */
export function bareHeapMB({ job }: DiagnosisContext, kind: TaskKind, sortMB = job.map.output.sortMB): number {
  const sized = changeDataflow(kind === "reduce" ? withReducer(job) : job, { sortMB: Math.min(sortMB, MAX_SORT_MB) });
  return Math.ceil(describeJob(sized)[kind].minHeapMB);
}

/** Null if the heap holds no buffer worth having. */
export function sortFor(context: DiagnosisContext, xmxMB: number, belowMB: number): number | null {
  const fits = (sortMB: number): boolean => bareHeapMB(context, "map", sortMB) <= (1 - USER_SHARE) * xmxMB;
  return SORTS_MB.find((sortMB) => sortMB < belowMB && fits(sortMB)) ?? null;
}

/** The largest share, under the present one, at which no run of the largest segments that go to memory overruns the heap. */
export function shuffleShareFor({ job }: DiagnosisContext): number | null {
  const isSafe = (shuffleInputPercent: number): boolean => {
    const tried = changeJob(job, {
      shuffle: { partitions: 1, compressionRatio: 1 },
      reduce: { input: { shuffleInputPercent } },
    });
    const { memoryLimitBytes } = describeJob(tried).reduce.dataflow;
    const splitBytes = Math.floor(0.95 * job.reduce.input.shuffleLimitPercent * memoryLimitBytes);
    const { causes } = describeJob(
      changeJob(tried, { map: { input: { splitBytes, ...oneFile(100 * splitBytes) } } }),
    ).reduce;
    return !causes.includes("shuffle-buffer-exceeds-heap");
  };
  return SHUFFLE_SHARES.find((share) => share < job.reduce.input.shuffleInputPercent && isSafe(share)) ?? null;
}

export function heapChange(context: DiagnosisContext, role: JvmRole, xmxMB: number): Changes {
  const options = presentOptions(context, role) ?? "";
  const initialMB = role === "am" ? (/-Xms/.test(options) ? "xmx" : null) : context.job[role].process.xmsMB;
  const xmsMB = initialMB === "xmx" ? xmxMB : initialMB && Math.min(xmxMB, Math.ceil(initialMB));
  return [[JVM_PROPERTIES[role].options, withHeap(options, { xmxMB, xmsMB })]];
}

/** A request that the scheduler would refuse comes with a new maximum. */
export function containerChange({ job, hadoop }: DiagnosisContext, role: JvmRole, containerMB: number): Changes {
  if (hadoop === 1) return [];
  const maximum: Changes = containerMB > job.cluster.maxAllocationMB ? [[CLUSTER.maxAllocationMB, containerMB]] : [];
  return [[JVM_PROPERTIES[role].memoryMB, containerMB], ...maximum];
}

/** A heap of at least `wantedMB`, or as much as the cluster grants if that is a gain, in a container that holds it. */
export function largerHeap(context: DiagnosisContext, role: JvmRole, wantedMB: number): Changes {
  const present = jvmOf(context, role);
  if (context.hadoop === 1) return heapChange(context, role, Math.ceil(wantedMB / 64) * 64);
  const idealMB = Math.max(present.containerMB, containerFor(context, role, wantedMB));
  const largestMB = largestContainerMB(context.job.cluster);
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
  const derivedFits = fullMB(context, role, context.job.cluster.heapRatio * containerMB) <= containerMB;
  const keepsHeap = derivesHeap(context, role) ? derivedFits : jvmOf(context, role).xmxMB <= xmxMB;
  const crowded = role === "map" && context.job.shuffle.partitions > 0 && bareHeapMB(context, "map") > xmxMB;
  const sortMB = crowded ? sortFor(context, xmxMB, context.job.map.output.sortMB) : null;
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
  if (!chosen || wantedMB > largestContainerMB(context.job.cluster)) return smallerJvm(context, role, containerMB);
  return containerChange(context, role, wantedMB);
}
