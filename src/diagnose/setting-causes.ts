// Causes that lie in the settings alone, whether a failure shows them or a check foresees them.
import { CLUSTER, JOB } from "../config/properties.ts";
import { JVM_PROPERTIES } from "../config/roles.ts";
import { MAX_SORT_MB } from "../constants/upstream.ts";
import { masterHeapMB } from "../engines/mapreduce/master.ts";
import type { JvmRole } from "../model/tasks.ts";
import { largestContainerMB } from "../sizing/containers.ts";
import { inMB } from "../util/units.ts";
import type { DiagnosisContext } from "./context.ts";
import { memoryOf, SUBJECTS, TASKS_ARE_FINE, type FindingInput } from "./finding.ts";
import * as size from "./jvm-sizes.ts";

/** What is known beyond the settings: how sure the cause is, and the words that lead up to it. */
export type Support = Pick<FindingInput, "certainty" | "evidence">;

const joined = (support: Support, more: string): Support => ({
  ...support,
  evidence: `${support.evidence} ${more}`.trim(),
});

export const tasksOf = ({ evidence, config }: DiagnosisContext): number =>
  (evidence.maps ?? config.requestedMaps.value) + config.reducers.value;

export function sortOverLimit(context: DiagnosisContext, support: Support): FindingInput {
  const sortMB = size.sortFor(context, size.jvmOf(context, "map").xmxMB, MAX_SORT_MB + 1) ?? 16;
  return {
    cause: "sort-buffer-over-limit",
    task: "map",
    changes: [[JOB.sortMB, sortMB]],
    ...joined(
      support,
      `The sort buffer is ${inMB(context.job.map.output.sortMB)}, and Hadoop refuses any above ${inMB(MAX_SORT_MB)}.`,
    ),
    wontHelp: [memoryOf("map"), "The buffer is one Java array, whatever the heap."],
  };
}

export function sortExceedsHeap(context: DiagnosisContext, support: Support): FindingInput {
  const { xmxMB, heapKnown } = size.jvmOf(context, "map");
  const [{ sortMB }, neededMB] = [context.job.map.output, size.bareHeapMB(context, "map")];
  const smallerMB = heapKnown ? size.sortFor(context, Math.min(xmxMB, neededMB), sortMB) : null;
  const needs = `A sort buffer of ${inMB(sortMB)} is one array, which needs a heap of ${inMB(neededMB)} to fit the old generation`;
  return {
    cause: "sort-buffer-exceeds-heap",
    task: "map",
    ...joined(support, heapKnown ? `${needs}, and the heap is ${inMB(xmxMB)}.` : `${needs}.`),
    changes: smallerMB ? [[JOB.sortMB, smallerMB]] : size.largerHeap(context, "map", Math.max(1.5 * neededMB, xmxMB)),
    steps: [
      smallerMB
        ? `Or keep the buffer, and give maps a heap of ${inMB(1.5 * neededMB)}.`
        : `Or lower ${JOB.sortMB.name}.`,
    ],
    wontHelp: [[...memoryOf("reduce"), JOB.reducers], "The map fails before it reads a record."],
  };
}

export function heapFillsContainer(context: DiagnosisContext, role: JvmRole, support: Support): FindingInput {
  const { xmxMB, containerMB } = size.jvmOf(context, role);
  const changes = size.roomForHeap(context, role);
  const lowers = changes.some(([property]) => property === JVM_PROPERTIES[role].options);
  const unset = context.hadoop === 2 && role !== "am" && context.config[role].xmxMB.value === null;
  const heap = unset ? "With no -Xmx the heap is a quarter of the node's memory, which" : `A heap of ${inMB(xmxMB)}`;
  return {
    cause: role === "am" ? "am-memory" : "heap-fills-container",
    task: role,
    changes,
    ...joined(
      support,
      `${heap} takes up to ${inMB(size.fullMB(context, role, xmxMB))} with the JVM's own memory, and the container is ${inMB(containerMB)}.`,
    ),
    steps: [
      !lowers &&
        `Or keep the container, and lower the heap to -Xmx${size.heapIn(context, role, containerMB)}m if that holds its data.`,
    ],
    wontHelp:
      role === "am"
        ? TASKS_ARE_FINE
        : [
            [JVM_PROPERTIES[role].options, CLUSTER.virtualRatio],
            "A larger heap is killed sooner, and the limit is on real memory.",
          ],
  };
}

export function requestAboveMaximum(context: DiagnosisContext, role: JvmRole, support: Support): FindingInput {
  const [{ containerMB }, largestMB] = [size.jvmOf(context, role), largestContainerMB(context.job.cluster)];
  const changes = size.smallerJvm(context, role, largestMB);
  const others = (["map", "reduce", "am"] as const).filter((other) => other !== role);
  return {
    cause: "request-above-maximum",
    task: role,
    changes,
    ...joined(
      support,
      `${SUBJECTS[role]} asks for ${inMB(containerMB)}, and the largest container is ${inMB(largestMB)}.`,
    ),
    steps: [
      changes.length === 1 && `If its options have an -Xmx, keep that to ${size.heapIn(context, role, largestMB)}m.`,
      `If it needs more, raise ${CLUSTER.maxAllocationMB.name} and ${CLUSTER.nodeManagerMB.name} to ${containerMB} or more.`,
    ],
    wontHelp: [memoryOf(...others), "It is this one request that is refused."],
  };
}

export function masterShort(context: DiagnosisContext, support: Support, failed: boolean): FindingInput {
  const [{ xmxMB }, tasks] = [size.jvmOf(context, "am"), tasksOf(context)];
  const counted = masterHeapMB(tasks) > xmxMB / 2;
  return {
    cause: "am-memory",
    task: "am",
    wontHelp: TASKS_ARE_FINE,
    ...joined(
      support,
      counted
        ? `It keeps every task's state, and for ${tasks.toLocaleString("en-US")} tasks it needs a heap of ${inMB(masterHeapMB(tasks))}. It has ${inMB(xmxMB)}.`
        : "Its memory grows with the number of tasks, counters and output files.",
    ),
    changes: size.largerHeap(context, "am", Math.max(masterHeapMB(tasks), failed ? 2 * xmxMB : 0)),
    steps: ["Or make fewer maps, with larger splits or CombineFileInputFormat."],
  };
}

export function uberTask(context: DiagnosisContext, support: Support): FindingInput {
  return {
    cause: "uber-task-in-am-heap",
    task: "am",
    changes: [[JOB.uber, "false"]],
    ...joined(
      support,
      `An uber job's tasks run in the ApplicationMaster's heap of ${inMB(size.jvmOf(context, "am").xmxMB)}, whatever their own is.`,
    ),
    steps: [`Or keep uber mode, and give ${JOB.masterOptions.name} the tasks' heap.`],
    wontHelp: [[JVM_PROPERTIES.map.options, JVM_PROPERTIES.reduce.options], "An uber task has no JVM of its own."],
  };
}
