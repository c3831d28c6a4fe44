// A plan as the Hadoop properties that bring it about.
import { memoryFlags, withHeap, type HeapChange } from "../config/jvm-options.ts";
import { JOB, nameIn, PIG, type Property } from "../config/properties.ts";
import { configuredOptions, JVM_PROPERTIES } from "../config/roles.ts";
import { readDataflow, SHUFFLE_PERCENTS, type ShufflePercent } from "../engines/mapreduce/dataflow-settings.ts";
import type { MapReduceJob } from "../engines/mapreduce/job.ts";
import { defaultCollector } from "../fit/platform.ts";
import type { Properties } from "../model/files.ts";
import type { TaskKind } from "../model/tasks.ts";
import type { Tunable } from "./pins.ts";
import type { Plan, TuningProblem } from "./problem.ts";

/** One property to set, with the tunable that it turns. */
export interface Assignment {
  tunable: Tunable;
  property: Property;
  value: string;
}

/** The new API clamps a block between the two sizes. The old one has no maximum, but aims at a number of maps. */
function splitAssignments({ baseline }: TuningProblem, job: MapReduceJob): Assignment[] {
  const { newApi, combinesFiles, combinedBytes } = job.map.input;
  const splitBytes = job.map.input.splitBytes ?? baseline.map.dataflow.splitBytes;
  const maps = Math.ceil(baseline.map.dataflow.totalInputBytes / splitBytes);
  const values: [Property, number][] = [];
  if (!combinesFiles) values.push([JOB.splitMinBytes, splitBytes]);
  values.push(newApi || combinesFiles ? [JOB.splitMaxBytes, splitBytes] : [JOB.requestedMaps, maps]);
  if (combinedBytes) values.push([PIG.combinedBytes, splitBytes]);
  return values.map(([property, value]) => ({ tunable: "splitBytes", property, value: String(value) }));
}

/** A sample of a script is often run with small splits, which the big job then has only if the advice states them. */
function presentSplitAssignments({ sample, layers }: TuningProblem): Assignment[] {
  const properties = [JOB.splitMinBytes, JOB.splitMaxBytes, PIG.combinedBytes];
  return (sample.run.lineage ? properties : []).flatMap((property) => {
    const { value, explicit } = layers.text(property);
    return explicit && Number(value) > 1 ? { tunable: "splitBytes", property, value: value! } : [];
  });
}

/**
 * Nothing, where the plan or a pinned estimator decides. Pig takes default_parallel only from a SET in the script, so
 * where the script has none, its estimator is held to the count too, which -D can do.
 */
export function reducerAssignments(
  { sample, reducers, pins, targetConfig }: TuningProblem,
  count: number,
): Assignment[] {
  if (reducers.rule === "plan" || (reducers.rule === "input" && pins.has("reducers"))) return [];
  const values: [Property, number][] = [[sample.run.engine === "pig" ? PIG.defaultParallel : JOB.reducers, count]];
  const { value, origin } = targetConfig.pig.defaultParallel;
  if (sample.run.engine === "pig" && (!(value! > 0) || origin.kind === "flag"))
    values.push([PIG.bytesPerReducer, 1], [PIG.maxReducers, count]);
  return values.map(([property, number]) => ({ tunable: "reducers", property, value: String(number) }));
}

/** A collector that was asked for needs a flag, unless the JVM would choose it anyway. */
function collectorChange(
  { settings, targetConfig, platform }: TuningProblem,
  job: MapReduceJob,
  kind: TaskKind,
): Partial<HeapChange> {
  const usual = targetConfig[kind].collector.value ?? defaultCollector(platform);
  return settings.gc && usual !== job[kind].process.collector ? { collector: settings.gc } : {};
}

/** `job` states the heap and the container of this kind of task. */
export function taskAssignments(problem: TuningProblem, job: MapReduceJob, kind: TaskKind): Assignment[] {
  const { xmxMB, xmsMB, containerMB } = job[kind].process;
  const initialMB = xmsMB === "xmx" ? xmxMB : xmsMB;
  const heap = {
    xmxMB: Math.ceil(xmxMB!),
    xmsMB: initialMB && Math.ceil(initialMB),
    ...collectorChange(problem, job, kind),
  };
  const { options, memoryMB } = JVM_PROPERTIES[kind];
  const container: Assignment = { tunable: `${kind}Container`, property: memoryMB, value: String(containerMB) };
  // A pinned request stays as it was given, though YARN rounds it up.
  if (problem.pins.has(container.tunable))
    container.value = String(problem.job[kind].process.containerMB || containerMB);
  return [
    ...(job.cluster.hadoop > 1 ? [container] : []),
    { tunable: `${kind}Xmx`, property: options, value: withHeap(configuredOptions(problem, kind) ?? "", heap) },
  ];
}

function masterAssignments(problem: TuningProblem, { xmxMB, containerMB }: NonNullable<Plan["master"]>): Assignment[] {
  const options = configuredOptions(problem, "am") ?? "";
  const hadXms = memoryFlags(options).some((flag) => /^-(?:Xms|XX:InitialHeapSize)/.test(flag));
  const unchanged = xmxMB === problem.targetConfig.masterXmxMB.value;
  const value = unchanged ? options : withHeap(options, { xmxMB, xmsMB: hadXms ? xmxMB : null });
  return [
    { tunable: "amContainer", property: JOB.masterMB, value: String(containerMB) },
    { tunable: "amXmx", property: JOB.masterOptions, value },
  ];
}

/** The assignments to properties that no file marks final. Hadoop would ignore the rest. */
export function withoutFinal({ layers }: TuningProblem, assignments: Assignment[]): Assignment[] {
  return assignments.filter(({ property }) => !layers.text(property).final);
}

/**
 * Sizes are all stated, changed or not, so that the advice does not rest on a cluster's defaults. The split and the
 * percentages are stated where they change.
 */
export function planAssignments(problem: TuningProblem, { job, master }: Plan): Assignment[] {
  const plain = (tunable: "sortMB" | ShufflePercent): Assignment => ({
    tunable,
    property: JOB[tunable],
    value: String(readDataflow(job)[tunable]),
  });
  const splitChanged =
    job.map.input.splitBytes !== problem.job.map.input.splitBytes || problem.settings.splitMB !== undefined;
  const ofReducers = (): Assignment[] => [
    plain("sortMB"),
    ...reducerAssignments(problem, job.shuffle.partitions),
    ...taskAssignments(problem, job, "reduce"),
    ...SHUFFLE_PERCENTS.filter((percent) => job.reduce.input[percent] !== problem.job.reduce.input[percent]).map(plain),
  ];
  return withoutFinal(problem, [
    ...(splitChanged ? splitAssignments(problem, job) : presentSplitAssignments(problem)),
    ...taskAssignments(problem, job, "map"),
    ...(job.shuffle.partitions > 0
      ? ofReducers()
      : problem.targetConfig.reducers.value > 0
        ? reducerAssignments(problem, 0)
        : []),
    ...(master ? masterAssignments(problem, master) : []),
  ]);
}

export function toProperties({ targetConfig }: TuningProblem, assignments: Assignment[]): Properties {
  return Object.fromEntries(assignments.map(({ property, value }) => [nameIn(property, targetConfig.hadoop), value]));
}
