// What cannot work in a job's settings, before it has run.
import { describeOrigin } from "../config/origin.ts";
import { CLUSTER, JOB, propertyNamed, type Property } from "../config/properties.ts";
import { JVM_PROPERTIES } from "../config/roles.ts";
import { parseSizeMB } from "../config/units.ts";
import { HEAP_FILLS_SHARE } from "../constants/judged.ts";
import { SINGLE_SEGMENT_SHARE } from "../constants/upstream.ts";
import { describeJob } from "../engines/mapreduce/job.ts";
import { masterHeapMB } from "../engines/mapreduce/master.ts";
import type { RefusedSetting } from "../kernel/describe.ts";
import { TASK_KINDS, type JvmRole, type TaskKind } from "../model/tasks.ts";
import { largestContainerMB, tolerableMB } from "../sizing/containers.ts";
import { inMB } from "../util/units.ts";
import type { DiagnosisContext } from "./context.ts";
import { FETCH, SUBJECTS, type FindingInput } from "./finding.ts";
import * as size from "./jvm-sizes.ts";
import * as cause from "./setting-causes.ts";

const CERTAIN: cause.Support = { certainty: "certain", evidence: "" };
const LIKELY: cause.Support = { certainty: "likely", evidence: "" };
/** Few tasks need a container this large, and it is the size that clusters hand out by default. */
const LARGE_MB = 4096;

export const rolesIn = ({ job, hadoop }: DiagnosisContext): JvmRole[] => [
  "map",
  ...(job.shuffle.partitions > 0 ? (["reduce"] as const) : []),
  ...(hadoop > 1 ? (["am"] as const) : []),
];

/** A size that was meant in MB or GB, as it must be written. A bare -Xmx is in bytes. */
function corrected(property: Property, value: string): string | null {
  const inMegabytes = (text: string): number => Math.round(parseSizeMB(text, property.name));
  if (!property.jvmOptions)
    return /mb$/.test(property.name) && /^[1-9][\d.]* ?[mg]b?$/i.test(value) ? String(inMegabytes(value)) : null;
  const fixed = value.replace(
    /(-Xm[xsn])([1-9]\d{0,4}(?:\.\d+)?(?:[mg]b?)?)(?=\s|$)/gi,
    (_, flag: string, text: string) => {
      // Nobody means a heap of terabytes.
      return `${flag}${inMegabytes(text) >= 2 ** 19 ? parseInt(text, 10) : inMegabytes(text)}m`;
    },
  );
  return fixed === value ? null : fixed;
}

function unreadable({ faults }: DiagnosisContext): FindingInput[] {
  return faults.map(({ record, problem }): FindingInput => {
    const property = propertyNamed(record.name)!;
    const value = corrected(property, record.value) ?? property.defaults[1];
    const task = /\.am\./.test(record.name)
      ? "am"
      : /\.reduce\./.test(record.name)
        ? "reduce"
        : /\.map\.|io\.sort/.test(record.name)
          ? "map"
          : null;
    // The job's own environment may give a reference its value.
    const certainty = record.value.includes("${") ? "possible" : "certain";
    return { cause: "invalid-setting", task, certainty, evidence: problem, changes: value ? [[property, value]] : [] };
  });
}

type Percentage = Extract<RefusedSetting, `${string}Percent`>;
const ACCEPTED: Record<Percentage, string> = {
  spillPercent: "above 0 and at most 1",
  shuffleInputPercent: "from 0 to 1",
  reduceInputPercent: "from 0 to 1",
  shuffleLimitPercent: "from 0 to 1",
  shuffleMergePercent: `above ${JOB.shuffleLimitPercent.name}`,
};

function outOfRange({ config, job }: DiagnosisContext): FindingInput[] {
  const result = describeJob(job);
  const finding = (task: TaskKind, key: Percentage, rule: string): FindingInput => ({
    cause: "invalid-setting",
    task,
    certainty: "certain",
    evidence: `${describeOrigin(config[key].origin)} is ${config[key].value}, and Hadoop takes only a value ${rule}.`,
    changes: [[JOB[key], JOB[key].defaults[2]!]],
  });
  return TASK_KINDS.flatMap((task) => {
    const { refused } = result[task];
    return (Object.keys(ACCEPTED) as Percentage[]).flatMap((key) => {
      if (!refused.includes(key)) return [];
      if (key !== "shuffleMergePercent") return finding(task, key, ACCEPTED[key]);
      // With no room for the shuffle the two limits are equal, whatever their percentages.
      const { shuffleLimitPercent, shuffleMergePercent } = job.reduce.input;
      if (shuffleLimitPercent < shuffleMergePercent) {
        return refused.includes("shuffleInputPercent")
          ? []
          : finding(task, "shuffleInputPercent", "that leaves the shuffle some memory");
      }
      return shuffleMergePercent > SINGLE_SEGMENT_SHARE
        ? finding(task, "shuffleLimitPercent", `under ${JOB.shuffleMergePercent.name}`)
        : finding(task, key, ACCEPTED[key]);
    });
  });
}

/** Hadoop 2's heap stays at mapred.child.java.opts however large the container is made. */
function heapLeftBehind(context: DiagnosisContext, kind: TaskKind, failed: boolean): FindingInput | null {
  const [{ xmxMB, containerMB }, config] = [size.jvmOf(context, kind), context.config[kind]];
  const inherited = config.xmxMB.origin.property === JOB.childOptions.name && config.memoryMB.explicit;
  if (context.hadoop === 1 || !inherited || xmxMB > 0.4 * containerMB || !size.jvmOf(context, kind).heapKnown)
    return null;
  return {
    cause: "deprecated-property-overrides",
    task: kind,
    certainty: failed ? "likely" : "possible",
    evidence: `${SUBJECTS[kind]} has a container of ${inMB(containerMB)}, but a heap of only ${inMB(xmxMB)}, from the old ${describeOrigin(config.xmxMB.origin)}.`,
    changes: size.heapChange(context, kind, size.heapIn(context, kind, containerMB)),
    wontHelp: [
      [JVM_PROPERTIES[kind].memoryMB],
      "The heap does not follow the container while any options state an -Xmx.",
    ],
  };
}

function ofJvm(context: DiagnosisContext, role: JvmRole, failed: boolean): FindingInput | null {
  const { xmxMB, containerMB, heapKnown } = size.jvmOf(context, role);
  if (role !== "am" && describeJob(context.job)[role].refused.includes("xmsMB")) {
    const evidence = `${describeOrigin(context.config[role].xmsMB.origin)} starts the heap at ${inMB(context.config[role].xmsMB.value!)}, above its maximum of ${inMB(xmxMB)}.`;
    return {
      cause: "invalid-setting",
      task: role,
      certainty: "certain",
      evidence,
      changes: size.heapChange(context, role, xmxMB),
    };
  }
  if (context.hadoop === 1) return null;
  if (containerMB > largestContainerMB(context.job.cluster)) return cause.requestAboveMaximum(context, role, CERTAIN);
  if (tolerableMB(size.fullMB(context, role, xmxMB)) > containerMB) {
    // A heap that fits its container fails only if the task touches nearly all of it.
    return cause.heapFillsContainer(context, role, {
      certainty: xmxMB >= HEAP_FILLS_SHARE * containerMB && (heapKnown || role === "am") ? "likely" : "possible",
      evidence: "",
    });
  }
  if (containerMB > context.config.maxAllocationMB.value) {
    const evidence = `${SUBJECTS[role]} asks for ${inMB(containerMB)}, which is above YARN's default maximum.`;
    return {
      cause: "request-above-maximum",
      task: role,
      certainty: "possible",
      evidence,
      fetch: ["The ResourceManager's yarn-site.xml."],
    };
  }
  if (role === "am")
    return masterHeapMB(cause.tasksOf(context)) > xmxMB
      ? cause.masterShort(context, { ...LIKELY, evidence: "The ApplicationMaster is too small." }, false)
      : null;
  const { causes, vmemMB } = describeJob(context.job)[role];
  if (!causes.includes("virtual-memory-limit")) return heapLeftBehind(context, role, failed);
  return {
    cause: "virtual-memory-limit",
    task: role,
    certainty: "possible",
    evidence: `${SUBJECTS[role]} reserves about ${inMB(vmemMB)} of address space on JDK 8 or later, and may have ${inMB(context.job.cluster.virtualRatio * containerMB)}.`,
    changes: [[CLUSTER.virtualCheck, "false"]],
  };
}

/** JobImpl.makeUberDecision compares the containers, and never the heaps. */
function uberRisk(context: DiagnosisContext): FindingInput | null {
  if (context.hadoop === 1 || context.layers.text(JOB.uber).value?.trim().toLowerCase() !== "true") return null;
  const master = size.jvmOf(context, "am");
  const tasks = rolesIn(context).flatMap((role) => (role === "am" ? [] : size.jvmOf(context, role)));
  if (context.job.shuffle.partitions > 1 || tasks.some(({ containerMB }) => containerMB > master.containerMB))
    return null;
  const wantedMB = Math.max(
    ...tasks.map((task) => (task.heapKnown ? task.xmxMB : context.job.cluster.heapRatio * task.containerMB)),
  );
  const evidence = `The tasks are sized for a heap of ${inMB(wantedMB)}, and their containers are small enough for uber mode.`;
  return wantedMB > master.xmxMB ? cause.uberTask(context, { ...LIKELY, evidence }) : null;
}

function ofSortBuffer(context: DiagnosisContext): FindingInput | null {
  if (context.job.shuffle.partitions === 0) return null;
  if (describeJob(context.job).map.refused.includes("sortMB")) return cause.sortOverLimit(context, CERTAIN);
  const { xmxMB } = size.jvmOf(context, "map");
  if (size.bareHeapMB(context, "map") <= xmxMB) return null;
  return cause.sortExceedsHeap(context, context.job.map.output.sortMB >= xmxMB ? CERTAIN : LIKELY);
}

/** Only counters can show that a container is too large. */
export function suspiciouslyLarge(context: DiagnosisContext): FindingInput[] {
  const large = (["map", "reduce"] as const).filter(
    (kind) => rolesIn(context).includes(kind) && size.jvmOf(context, kind).containerMB > LARGE_MB,
  );
  if (large.length === 0) return [];
  const sizes = large
    .map((kind) => `${inMB(size.jvmOf(context, kind).containerMB)} for each ${kind} task`)
    .join(" and ");
  const evidence = `The job reserves ${sizes}, and Hadoop's own buffers need a heap of ${inMB(size.bareHeapMB(context, "map"))}. It may be over-allocated, but only a run's counters can show that.`;
  return [{ cause: "unknown", task: null, certainty: "possible", evidence, fetch: [FETCH.history] }];
}

/** `failed` is whether a task ran out of heap. */
export function preflight(context: DiagnosisContext, failed: boolean): FindingInput[] {
  const findings = [
    ofSortBuffer(context),
    ...rolesIn(context).map((role) => ofJvm(context, role, failed)),
    uberRisk(context),
  ];
  return [...unreadable(context), ...outOfRange(context), ...findings.filter((finding) => finding !== null)];
}
