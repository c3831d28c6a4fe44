// What cannot work in a job's settings, before it has run.
import { Cause } from "../../assembly/layout.ts";
import { CLUSTER, JOB, propertyNamed, type Property } from "../config/properties.ts";
import { JVM_PROPERTIES } from "../config/roles.ts";
import { parseSizeMB } from "../config/units.ts";
import { describeJob } from "../kernel/run.ts";
import type { JvmRole, TaskKind } from "../model/tasks.ts";
import { largestContainerMB } from "../sizing/containers.ts";
import { masterHeapMB } from "../sizing/master.ts";
import { inMB } from "../util/units.ts";
import type { DiagnosisContext } from "./context.ts";
import { FETCH, SUBJECTS, type FindingInput } from "./finding.ts";
import * as size from "./jvm-sizes.ts";
import * as cause from "./setting-causes.ts";

const CERTAIN: cause.Support = { certainty: "certain", evidence: "" };
const LIKELY: cause.Support = { certainty: "likely", evidence: "" };
/** Hadoop's own 820 MB heap in 1024 MB is this near to the limit under G1. */
const NEAR_ENOUGH = 1.03;
/** Few tasks need a container this large, and it is the size that clusters hand out by default. */
const LARGE_MB = 4096;

export const rolesIn = ({ job, hadoop }: DiagnosisContext): JvmRole[] => [
  "map",
  ...(job.reducers > 0 ? (["reduce"] as const) : []),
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

function outOfRange({ config, job, hadoop }: DiagnosisContext): FindingInput[] {
  const isShare = (value: number): boolean => value >= 0 && value <= 1;
  const rules: [key: keyof typeof JOB & keyof typeof config, accepted: boolean, rule: string][] = [
    ["spillPercent", job.spillPercent > 0 && job.spillPercent <= 1, "above 0 and at most 1"],
    ["shuffleInputPercent", isShare(job.shuffleInputPercent), "from 0 to 1"],
    ["reduceInputPercent", isShare(job.reduceInputPercent), "from 0 to 1"],
    ["shuffleLimitPercent", isShare(job.shuffleLimitPercent), "from 0 to 1"],
    hadoop > 1 && job.shuffleMergePercent > 0.25
      ? [
          "shuffleLimitPercent",
          job.shuffleLimitPercent < job.shuffleMergePercent,
          `under ${JOB.shuffleMergePercent.name}`,
        ]
      : [
          "shuffleMergePercent",
          hadoop === 1 || job.shuffleLimitPercent < job.shuffleMergePercent,
          `above ${JOB.shuffleLimitPercent.name}`,
        ],
  ];
  return rules.flatMap(([key, accepted, rule]) =>
    accepted || job.reducers === 0
      ? []
      : {
          cause: "invalid-setting",
          task: key === "spillPercent" ? "map" : "reduce",
          certainty: "certain",
          evidence: `${config[key].origin} is ${config[key].value}, and Hadoop takes only a value ${rule}.`,
          changes: [[JOB[key], JOB[key].defaults[2]!]],
        },
  );
}

/** Hadoop 2's heap stays at mapred.child.java.opts however large the container is made. */
function heapLeftBehind(context: DiagnosisContext, kind: TaskKind, failed: boolean): FindingInput | null {
  const [{ xmxMB, containerMB }, config] = [size.jvmOf(context, kind), context.config[kind]];
  const inherited = config.xmxMB.origin.startsWith(JOB.childOptions.name) && config.memoryMB.explicit;
  if (context.hadoop === 1 || !inherited || xmxMB > 0.4 * containerMB || !size.jvmOf(context, kind).heapKnown)
    return null;
  return {
    cause: "deprecated-property-overrides",
    task: kind,
    certainty: failed ? "likely" : "possible",
    evidence: `${SUBJECTS[kind]} has a container of ${inMB(containerMB)}, but a heap of only ${inMB(xmxMB)}, from the old ${config.xmxMB.origin}.`,
    changes: size.heapChange(context, kind, size.heapIn(context, kind, containerMB)),
    wontHelp: [
      [JVM_PROPERTIES[kind].memoryMB],
      "The heap does not follow the container while any options state an -Xmx.",
    ],
  };
}

function ofJvm(context: DiagnosisContext, role: JvmRole, failed: boolean): FindingInput | null {
  const { xmxMB, containerMB, heapKnown } = size.jvmOf(context, role);
  if (role !== "am" && context.job[role].xmsMB > xmxMB) {
    const evidence = `${context.config[role].xmsMB.origin} starts the heap at ${inMB(context.job[role].xmsMB)}, above its maximum of ${inMB(xmxMB)}.`;
    return {
      cause: "invalid-setting",
      task: role,
      certainty: "certain",
      evidence,
      changes: size.heapChange(context, role, xmxMB),
    };
  }
  if (context.hadoop === 1) return null;
  if (containerMB > largestContainerMB(context.job)) return cause.requestAboveMaximum(context, role, CERTAIN);
  if (size.fullMB(context, role, xmxMB) > NEAR_ENOUGH * containerMB) {
    // A heap that fits its container fails only if the task touches nearly all of it.
    return cause.heapFillsContainer(context, role, {
      certainty: xmxMB >= 0.9 * containerMB && (heapKnown || role === "am") ? "likely" : "possible",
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
  const { causes, vmemMB } = describeJob(size.jobFor(context, role))[role];
  if (!(causes & (1 << Cause.virtualMemoryLimit))) return heapLeftBehind(context, role, failed);
  return {
    cause: "virtual-memory-limit",
    task: role,
    certainty: "possible",
    evidence: `${SUBJECTS[role]} reserves about ${inMB(vmemMB)} of address space on JDK 8 or later, and may have ${inMB(context.job.virtualRatio * containerMB)}.`,
    changes: [[CLUSTER.virtualCheck, "false"]],
  };
}

/** JobImpl.makeUberDecision compares the containers, and never the heaps. */
function uberRisk(context: DiagnosisContext): FindingInput | null {
  if (context.hadoop === 1 || context.layers.text(JOB.uber).value?.trim().toLowerCase() !== "true") return null;
  const master = size.jvmOf(context, "am");
  const tasks = rolesIn(context).flatMap((role) => (role === "am" ? [] : size.jvmOf(context, role)));
  if (context.job.reducers > 1 || tasks.some(({ containerMB }) => containerMB > master.containerMB)) return null;
  const wantedMB = Math.max(
    ...tasks.map((task) => (task.heapKnown ? task.xmxMB : context.job.heapRatio * task.containerMB)),
  );
  const evidence = `The tasks are sized for a heap of ${inMB(wantedMB)}, and their containers are small enough for uber mode.`;
  return wantedMB > master.xmxMB ? cause.uberTask(context, { ...LIKELY, evidence }) : null;
}

function ofSortBuffer(context: DiagnosisContext): FindingInput | null {
  if (context.job.reducers === 0) return null;
  if (context.job.sortMB > 2047) return cause.sortOverLimit(context, CERTAIN);
  const { xmxMB } = size.jvmOf(context, "map");
  if (size.bareHeapMB(context, "map") <= xmxMB) return null;
  return cause.sortExceedsHeap(context, context.job.sortMB >= xmxMB ? CERTAIN : LIKELY);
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
