// The changes of properties that resize a JVM, which the cures of several causes share.
import { withHeap } from "../config/jvm-options.ts";
import { CLUSTER, JOB, type Property } from "../config/properties.ts";
import { configuredOptions, JVM_PROPERTIES } from "../config/roles.ts";
import { WORTHWHILE_HEAP_GROWTH } from "../constants/judged.ts";
import type { JvmRole } from "../model/tasks.ts";
import { largestSortMB, startupHeapMB } from "../sizing/buffers.ts";
import { largestContainerMB } from "../sizing/containers.ts";
import { roundRequestMB } from "../sizing/unsampled.ts";
import type { DiagnosisContext } from "./context.ts";
import { derivesHeap, resolveJvm, roleRssMB, safeContainerMB, safeHeapMB } from "./jvms.ts";

export type PropertyChanges = [property: Property, value: string | number][];

/** A finding changes no more properties than this. */
export const MAX_CHANGES = 3;

export function heapChange(context: DiagnosisContext, role: JvmRole, xmxMB: number): PropertyChanges {
  const options = configuredOptions(context, role) ?? "";
  const initialMB = role === "am" ? (/-Xms/.test(options) ? "xmx" : null) : context.job[role].process.xmsMB;
  const xmsMB = initialMB === "xmx" ? xmxMB : initialMB && Math.min(xmxMB, Math.ceil(initialMB));
  return [[JVM_PROPERTIES[role].options, withHeap(options, { xmxMB, xmsMB })]];
}

/** A new container, with a new maximum if the scheduler would refuse it. */
export function containerChange(
  { job, hadoop }: DiagnosisContext,
  role: JvmRole,
  containerMB: number,
): PropertyChanges {
  if (hadoop === 1) return [];
  const maximum: PropertyChanges =
    containerMB > job.cluster.maxAllocationMB ? [[CLUSTER.maxAllocationMB, containerMB]] : [];
  return [[JVM_PROPERTIES[role].memoryMB, containerMB], ...maximum];
}

/** A heap of at least `wantedMB`, or as much as the cluster grants if that is a gain, in a container that holds it. */
export function largerHeap(context: DiagnosisContext, role: JvmRole, wantedMB: number): PropertyChanges {
  if (context.hadoop === 1) return heapChange(context, role, Math.ceil(wantedMB / 64) * 64);
  const baseline = resolveJvm(context, role);
  const idealMB = Math.max(baseline.containerMB, safeContainerMB(context, role, wantedMB));
  const largestMB = largestContainerMB(context.job.cluster);
  const capped = idealMB > largestMB && safeHeapMB(context, role, largestMB) > WORTHWHILE_HEAP_GROWTH * baseline.xmxMB;
  const containerMB = capped ? largestMB : idealMB;
  const xmxMB = Math.max(safeHeapMB(context, role, containerMB), capped ? 0 : Math.ceil(wantedMB));
  const stated = role === "am" || context.config[role].memoryMB.value !== null;
  const same = containerMB === baseline.containerMB && stated;
  return [...heapChange(context, role, xmxMB), ...(same ? [] : containerChange(context, role, containerMB))];
}

/** A container that is no larger than the JVM's, with the heap and the sort buffer that fit in it. */
export function smallerJvm(context: DiagnosisContext, role: JvmRole, containerMB: number): PropertyChanges {
  const { job } = context;
  const baseline = resolveJvm(context, role);
  const xmxMB = safeHeapMB(context, role, containerMB);
  const derivedFits = roleRssMB(context, role, job.cluster.heapRatio * containerMB) <= containerMB;
  const keepsHeap = derivesHeap(context, role) ? derivedFits : baseline.xmxMB <= xmxMB;
  const crowded = role === "map" && job.shuffle.partitions > 0 && startupHeapMB(job, "map") > xmxMB;
  const sortMB = crowded ? largestSortMB(job, xmxMB, job.map.output.sortMB) : null;
  return [
    ...(containerMB === baseline.containerMB ? [] : containerChange(context, role, containerMB)),
    ...(keepsHeap ? [] : heapChange(context, role, xmxMB)),
    ...(sortMB ? ([[JOB.sortMB, sortMB]] as PropertyChanges) : []),
  ];
}

/** A container for the configured heap, or else a heap for the configured container. */
export function roomForHeap(context: DiagnosisContext, role: JvmRole): PropertyChanges {
  const { cluster } = context.job;
  const { xmxMB, containerMB } = resolveJvm(context, role);
  const wantedMB = Math.max(safeContainerMB(context, role, xmxMB), roundRequestMB(cluster, containerMB + 1));
  const chosen = (role === "am" ? context.config.masterXmxMB : context.config[role].xmxMB).value !== null;
  if (!chosen || wantedMB > largestContainerMB(cluster)) return smallerJvm(context, role, containerMB);
  return containerChange(context, role, wantedMB);
}
