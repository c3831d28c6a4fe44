// Each change that the optimiser advises, with its reason.
import { memoryFlags, optionWords, parseJvmOptions } from "../config/jvm-options.ts";
import { nameIn, PIG } from "../config/properties.ts";
import { configuredOptions } from "../config/roles.ts";
import { changeProcessor, describeJob, type JobDescription, type MapReduceJob } from "../engines/mapreduce/job.ts";
import { masterHeapMB } from "../engines/mapreduce/master.ts";
import type { JvmRole, TaskKind } from "../model/tasks.ts";
import { inMB, MB } from "../util/units.ts";
import type { Assignment } from "./assignments.ts";
import { describeChildNeed } from "./children.ts";
import { describePin, type Tunable } from "./pins.ts";
import type { TuningProblem } from "./problem.ts";
import type { Change } from "./types.ts";

export const TASK_NAMES = { map: "map", reduce: "reducer", am: "ApplicationMaster" };
export const HOT_KEY = "More reducers will not help: one key's values all go to one reducer.";

const times = (count: number): string => (count === 1 ? "once" : `${count} times`);

/** Options are the same if they give the same JVM, however they spell its heap. */
function normalizeOptions(options: string): string {
  const jvm = Object.values(parseJvmOptions(options, "the JVM options"));
  const others = optionWords(options).filter((word) => memoryFlags(word).length === 0);
  return JSON.stringify([jvm.map((setting) => setting.value), others]);
}

/** The assignments that change something, with what each replaces. */
export function listChanges(
  problem: TuningProblem,
  assignments: Assignment[],
  reasonFor: (tunable: Tunable) => string,
): Change[] {
  const { layers, targetConfig, baseline, settings } = problem;
  return assignments.flatMap(({ tunable, property, value: to }) => {
    const role = /^(map|reduce|am)(?:Xmx|Container)$/.exec(tunable)?.[1] as JvmRole | undefined;
    const text =
      property === PIG.defaultParallel
        ? targetConfig.pig.defaultParallel.value?.toString()
        : layers.text(property).value;
    const stated = property.jvmOptions ? configuredOptions(problem, role!) : text?.trim();
    const from = !stated || stated === "-1" ? null : stated;
    const same = property.jvmOptions
      ? normalizeOptions(from ?? "") === normalizeOptions(to)
      : Number(from) === Number(to);
    // Stating the size that Hadoop would derive changes nothing.
    const derived =
      role && role !== "am" && from === null && !problem.pins.has(tunable) && settings.xmxMB == null
        ? [String(baseline[role].containerMB), `-Xmx${baseline[role].xmxMB}m`]
        : [];
    if ((same && from !== null) || derived.includes(to)) return [];
    const pin = problem.pins.get(tunable);
    return {
      property: nameIn(property, targetConfig.hadoop),
      from,
      to,
      reason: pin ? `Pinned by ${describePin(pin)}.` : reasonFor(tunable),
    };
  });
}

function heapReason(job: MapReduceJob, result: JobDescription, kind: TaskKind): string {
  const needs = `The worst ${TASK_NAMES[kind]} needs a heap of up to ${inMB(result[kind].minHeapHighMB)}`;
  const withoutGroup = describeJob(changeProcessor(job, kind, { hotKeyRetained: 0, hotKeyRetainedHigh: 0 }))[kind]
    .minHeapHighMB;
  const child = describeChildNeed(job, kind);
  const inContainer = child
    ? `The rest of its container is left free, since ${child}.`
    : "This is the largest that is safe in its container.";
  const rest = job.cluster.hadoop > 1 ? inContainer : "This is the cheapest that is safe.";
  if (withoutGroup > result[kind].minHeapHighMB / 2) return `${needs}. ${rest}`;
  return `${needs}, most of it ${job.reduce.processor.hotKeyRetained > 0 ? "for" : "in case it keeps"} the hot key's values. ${HOT_KEY} ${rest}`;
}

function containerReason(job: MapReduceJob, result: JobDescription, kind: TaskKind): string {
  const { rssFullMB, childHighMB, vmemHighMB, containerMB } = result[kind];
  const child = describeChildNeed(job, kind);
  const needs = `A full heap and the JVM around it take up to ${inMB(rssFullMB - childHighMB)}${child ? `, and ${child} beside them` : ""}`;
  const virtualBinds = job.cluster.virtualCheck && vmemHighMB / job.cluster.virtualRatio > rssFullMB;
  if (job[kind].processor.child?.hotKeyGrown) return `${needs}, for the hot key's values. ${HOT_KEY}`;
  if (virtualBinds) return `${needs}, but the virtual-memory check counts ${inMB(vmemHighMB)} of address space.`;
  return containerMB <= job.cluster.minAllocationMB ? `${needs}, and YARN grants no less.` : `${needs}.`;
}

/** `job` is the plan's, with the safety margins that it was searched under. */
export function optimiserReasons({ baseline }: TuningProblem, job: MapReduceJob): (tunable: Tunable) => string {
  const result = describeJob(job);
  const { map } = result;
  const { dataflow } = result.reduce;
  const tasks = map.tasks + job.shuffle.partitions;
  const partition = inMB(dataflow.shuffleBytes / MB);
  const ofMaster = `For ${tasks.toLocaleString("en-US")} tasks the ApplicationMaster needs a heap of ${inMB(masterHeapMB(tasks))}`;
  const ofShuffle = `Fetched map outputs then take at most ${inMB(dataflow.memoryLimitBytes / MB)} of the heap`;
  const reasons: Partial<Record<Tunable, () => string>> = {
    splitBytes: () =>
      `${map.tasks} maps in place of ${baseline.map.tasks}, ` +
      (map.tasks < baseline.map.tasks ? "so fewer JVMs start." : "so each holds and sorts less, and more run at once."),
    sortMB: () =>
      `A map spills ${times(map.spills)}` +
      (job.map.output.sortMB < baseline.map.phases.process.bufferMB
        ? ", and the buffer leaves room in a smaller heap."
        : ", and merges less."),
    reducers: () =>
      job.shuffle.partitions > baseline.reduce.tasks
        ? `The largest partition falls to ${partition}, so reducers merge less and end sooner.`
        : `Fewer JVMs start, and the largest partition is ${partition}.`,
    shuffleInputPercent: () => `${ofShuffle}, which is safe beside everything else.`,
    shuffleLimitPercent: () => "Large map outputs go straight to disk, so none overruns the heap.",
    shuffleMergePercent: () => "Hadoop needs the merge threshold above the limit for one map output.",
    reduceInputPercent: () => "The reduce function gets the whole heap.",
    mapXmx: () => heapReason(job, result, "map"),
    reduceXmx: () => heapReason(job, result, "reduce"),
    mapContainer: () => containerReason(job, result, "map"),
    reduceContainer: () => containerReason(job, result, "reduce"),
    amContainer: () => `${ofMaster}, and this is the smallest container that holds it safely.`,
    amXmx: () => `${ofMaster}. This is the largest that is safe in its container.`,
  };
  return (tunable) => reasons[tunable]!();
}
