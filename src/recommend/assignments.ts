// A plan as the Hadoop properties that bring it about.
import { Collector, XMS_AS_XMX } from "../../assembly/layout.ts";
import { memoryFlags, withHeap, type HeapChange } from "../config/jvm-options.ts";
import { JOB, nameIn, type Property } from "../config/properties.ts";
import { JVM_PROPERTIES, presentOptions } from "../config/roles.ts";
import { defaultCollector } from "../fit/platform.ts";
import type { Job } from "../kernel/job.ts";
import type { Properties } from "../model/files.ts";
import type { TaskKind } from "../model/tasks.ts";
import { PERCENTS, type Percent, type Tunable } from "./pins.ts";
import type { Plan, TuningProblem } from "./problem.ts";

/** One property to set, with the tunable that it turns. */
export interface Assignment {
  tunable: Tunable;
  property: Property;
  value: string;
}

/** The new API clamps a block between the two sizes. The old one has no maximum, but aims at a number of maps. */
function splitAssignments({ baseline }: TuningProblem, { splitBytes, newApi, combinesFiles }: Job): Assignment[] {
  const maps = Math.ceil(baseline.detail.totalInputBytes / splitBytes);
  const values: [Property, number][] = [];
  if (!combinesFiles) values.push([JOB.splitMinBytes, splitBytes]);
  values.push(newApi || combinesFiles ? [JOB.splitMaxBytes, splitBytes] : [JOB.requestedMaps, maps]);
  return values.map(([property, value]) => ({ tunable: "splitBytes", property, value: String(value) }));
}

/** A collector that was asked for needs a flag, unless the JVM would choose it anyway. */
function collectorChange(
  { settings, targetConfig, platform }: TuningProblem,
  job: Job,
  kind: TaskKind,
): Partial<HeapChange> {
  const usual = targetConfig[kind].collector.value ?? defaultCollector(platform);
  return settings.gc && usual !== Collector[job[kind].collector] ? { collector: settings.gc } : {};
}

export function taskAssignments(problem: TuningProblem, job: Job, kind: TaskKind): Assignment[] {
  const { xmxMB, xmsMB, containerMB } = job[kind];
  const initialMB = xmsMB === XMS_AS_XMX ? xmxMB : xmsMB;
  const heap = {
    xmxMB: Math.ceil(xmxMB),
    xmsMB: Math.ceil(initialMB) || null,
    ...collectorChange(problem, job, kind),
  };
  const { options, memoryMB } = JVM_PROPERTIES[kind];
  const container: Assignment = { tunable: `${kind}Container`, property: memoryMB, value: String(containerMB) };
  // A pinned request stays as it was given, though YARN rounds it up.
  if (problem.pins.has(container.tunable)) container.value = String(problem.job[kind].containerMB || containerMB);
  return [
    ...(job.hadoop > 1 ? [container] : []),
    { tunable: `${kind}Xmx`, property: options, value: withHeap(presentOptions(problem, kind) ?? "", heap) },
  ];
}

function masterAssignments(problem: TuningProblem, { xmxMB, containerMB }: NonNullable<Plan["master"]>): Assignment[] {
  const options = presentOptions(problem, "am") ?? "";
  const hadXms = memoryFlags(options).some((flag) => /^-(?:Xms|XX:InitialHeapSize)/.test(flag));
  const unchanged = xmxMB === problem.targetConfig.masterXmxMB.value;
  const value = unchanged ? options : withHeap(options, { xmxMB, xmsMB: hadXms ? xmxMB : null });
  return [
    { tunable: "amContainer", property: JOB.masterMB, value: String(containerMB) },
    { tunable: "amXmx", property: JOB.masterOptions, value },
  ];
}

/** Hadoop would ignore the others. */
export function withoutFinal({ layers }: TuningProblem, assignments: Assignment[]): Assignment[] {
  return assignments.filter(({ property }) => !layers.text(property).final);
}

/**
 * Sizes are all stated, changed or not, so that the advice does not rest on a cluster's defaults. The split and the
 * percentages are stated where they change.
 */
export function planAssignments(problem: TuningProblem, { job, master }: Plan): Assignment[] {
  const plain = (tunable: "sortMB" | "reducers" | Percent): Assignment => ({
    tunable,
    property: JOB[tunable],
    value: String(job[tunable]),
  });
  const splitChanged = job.splitBytes !== problem.job.splitBytes || problem.settings.splitMB !== undefined;
  const ofReducers = (): Assignment[] => [
    plain("sortMB"),
    plain("reducers"),
    ...taskAssignments(problem, job, "reduce"),
    ...PERCENTS.filter((percent) => job[percent] !== problem.job[percent]).map(plain),
  ];
  return withoutFinal(problem, [
    ...(splitChanged ? splitAssignments(problem, job) : []),
    ...taskAssignments(problem, job, "map"),
    ...(job.reducers > 0 ? ofReducers() : problem.targetConfig.reducers.value > 0 ? [plain("reducers")] : []),
    ...(master ? masterAssignments(problem, master) : []),
  ]);
}

export function toProperties({ targetConfig }: TuningProblem, assignments: Assignment[]): Properties {
  return Object.fromEntries(assignments.map(({ property, value }) => [nameIn(property, targetConfig.hadoop), value]));
}
