// A plan as the Hadoop properties that bring it about.
import { Collector, XMS_AS_XMX } from "../../assembly/layout.ts";
import { memoryFlags, withHeap, type HeapChange } from "../config/jvm-options.ts";
import { JOB, nameIn, type Property } from "../config/properties.ts";
import { defaultCollector } from "../estimate/platform.ts";
import type { Job } from "../kernel/job.ts";
import type { TaskKind } from "../read/types.ts";
import { JVM_PROPERTIES, PERCENTS, type Knob, type Percent } from "./pins.ts";
import type { Plan, Situation } from "./situation.ts";
import type { JvmRole, Properties } from "./types.ts";

/** One property to set, with the knob that it turns. */
export interface Assignment {
  knob: Knob;
  property: Property;
  value: string;
}

/** A task's own options replace mapred.child.java.opts, so they must carry its flags on. */
export function presentOptions({ layers }: Pick<Situation, "layers">, role: JvmRole): string | null {
  const own = layers.text(JVM_PROPERTIES[role].options).value;
  return (role === "am" ? own : (own ?? layers.text(JOB.childOptions).value))?.trim() || null;
}

/** The new API clamps a block between the two sizes. The old one has no maximum, but aims at a number of maps. */
function splitAssignments({ present }: Situation, { splitBytes, newApi, combinesFiles }: Job): Assignment[] {
  const maps = Math.ceil(present.detail.totalInputBytes / splitBytes);
  const values: [Property, number][] = [];
  if (!combinesFiles) values.push([JOB.splitMinBytes, splitBytes]);
  values.push(newApi || combinesFiles ? [JOB.splitMaxBytes, splitBytes] : [JOB.requestedMaps, maps]);
  return values.map(([property, value]) => ({ knob: "splitBytes", property, value: String(value) }));
}

/** A collector that was asked for needs a flag, unless the JVM would choose it anyway. */
function collectorChange({ settings, asked, platform }: Situation, job: Job, kind: TaskKind): Partial<HeapChange> {
  const usual = asked[kind].collector.value ?? defaultCollector(platform);
  return settings.gc && usual !== Collector[job[kind].collector] ? { collector: settings.gc } : {};
}

export function taskAssignments(situation: Situation, job: Job, kind: TaskKind): Assignment[] {
  const { xmxMB, xmsMB, containerMB } = job[kind];
  const initialMB = xmsMB === XMS_AS_XMX ? xmxMB : xmsMB;
  const heap = {
    xmxMB: Math.ceil(xmxMB),
    xmsMB: Math.ceil(initialMB) || null,
    ...collectorChange(situation, job, kind),
  };
  const { options, memoryMB } = JVM_PROPERTIES[kind];
  const container: Assignment = { knob: `${kind}Container`, property: memoryMB, value: String(containerMB) };
  // A pinned request stays as it was given, though YARN rounds it up.
  if (situation.pins.has(container.knob)) container.value = String(situation.job[kind].containerMB || containerMB);
  return [
    ...(job.hadoop > 1 ? [container] : []),
    { knob: `${kind}Xmx`, property: options, value: withHeap(presentOptions(situation, kind) ?? "", heap) },
  ];
}

function masterAssignments(situation: Situation, { xmxMB, containerMB }: NonNullable<Plan["master"]>): Assignment[] {
  const options = presentOptions(situation, "am") ?? "";
  const hadXms = memoryFlags(options).some((flag) => /^-(?:Xms|XX:InitialHeapSize)/.test(flag));
  const unchanged = xmxMB === situation.asked.masterXmxMB.value;
  const value = unchanged ? options : withHeap(options, { xmxMB, xmsMB: hadXms ? xmxMB : null });
  return [
    { knob: "amContainer", property: JOB.masterMB, value: String(containerMB) },
    { knob: "amXmx", property: JOB.masterOptions, value },
  ];
}

/** Hadoop would ignore the others. */
export function withoutFinal({ layers }: Situation, assignments: Assignment[]): Assignment[] {
  return assignments.filter(({ property }) => !layers.text(property).final);
}

/**
 * Sizes are all stated, changed or not, so that the advice does not rest on a cluster's defaults. The split and the
 * percentages are stated where they change.
 */
export function assignmentsOf(situation: Situation, { job, master }: Plan): Assignment[] {
  const plain = (knob: "sortMB" | "reducers" | Percent): Assignment => ({
    knob,
    property: JOB[knob],
    value: String(job[knob]),
  });
  const splitChanged = job.splitBytes !== situation.job.splitBytes || situation.settings.splitMB !== undefined;
  const ofReducers = (): Assignment[] => [
    plain("sortMB"),
    plain("reducers"),
    ...taskAssignments(situation, job, "reduce"),
    ...PERCENTS.filter((percent) => job[percent] !== situation.job[percent]).map(plain),
  ];
  return withoutFinal(situation, [
    ...(splitChanged ? splitAssignments(situation, job) : []),
    ...taskAssignments(situation, job, "map"),
    ...(job.reducers > 0 ? ofReducers() : situation.asked.reducers.value > 0 ? [plain("reducers")] : []),
    ...(master ? masterAssignments(situation, master) : []),
  ]);
}

export function propertiesOf({ asked }: Situation, assignments: Assignment[]): Properties {
  return Object.fromEntries(assignments.map(({ property, value }) => [nameIn(property, asked.hadoop), value]));
}
