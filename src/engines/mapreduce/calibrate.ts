// Replays the sample through the model, to learn from its counters what its files do not state.
import { sum } from "simple-statistics";
import { Column } from "../../../assembly/layout.ts";
import type { JobConfig } from "../../config/types.ts";
import { committedLikelihood, largestPeakMB, TYPICAL_RAM_MB, type Platform } from "../../fit/platform.ts";
import type { Sample } from "../../fit/sample.ts";
import { packJob, type InputFiles, type Job, type TaskParams } from "../../kernel/job.ts";
import { columnOf } from "../../kernel/results.ts";
import { describeJob, runGrid } from "../../kernel/run.ts";
import { TASK_KINDS, type TaskKind } from "../../model/tasks.ts";
import { finishedTasks } from "../../profile/select.ts";
import { largest } from "../../util/collections.ts";
import { MB } from "../../util/units.ts";
import { inputFiles, inputShape, oneFile, type InputShape } from "./input.ts";
import { buildJob } from "./job.ts";

export interface Calibration {
  platform: Platform;
  shape: InputShape;
  /** What replaces the priors for each kind of task. */
  map: Partial<TaskParams>;
  reduce: Partial<TaskParams>;
  /** The sample passed a virtual limit that it was over, so its cluster does not check. */
  virtualCheckOff: boolean;
}

/** The prior on garbage is log-normal: these multiples of it, with this spread. */
const GARBAGE_FACTORS = [1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 4];
const GARBAGE_SPREAD = Math.log(2.5);
const RSS_SPREAD = 0.07;
/** Resident memory this far above what the heap explains is native code or a child process, not chance. */
const NON_HEAP_NOISE_MB = 45;

const bell = (value: number, spread: number): number => Math.exp(-((value / spread) ** 2) / 2);

/** The sample's -Xmx where no configuration states it: from a GC log, the shuffle's limit, or the committed heap. */
function observedHeapMB({ run }: Sample, config: JobConfig, job: Job, kind: TaskKind): number | null {
  const tasks = [...run.tasks.filter((task) => task.kind === kind), ...finishedTasks(run, kind)];
  const loggedMB = largest(tasks.map((task) => task.heap?.maxMB));
  if (config[kind].xmxMB.explicit) return null;
  const described = describeJob(job);
  const assumedMB = described[kind].xmxMB || described.map.xmxMB;
  if (loggedMB) return Math.abs(loggedMB - assumedMB) <= 4 ? null : loggedMB;
  if (run.evidence.includes("configuration")) return null;
  const limitMB = largest(tasks.map((task) => task.shuffleLimitMB));
  if (limitMB && config.hadoop > 1) {
    const heapMB = Math.round((limitMB * MB * assumedMB) / described.detail.memoryLimitBytes / 2) * 2;
    if (heapMB > 0 && heapMB < Infinity) return Math.abs(heapMB / assumedMB - 1) < 0.01 ? null : heapMB;
  }
  const committedMB = (largest(tasks.map((task) => task.counters.COMMITTED_HEAP_BYTES)) ?? 0) / MB;
  return committedMB > assumedMB + 2 ? Math.ceil(committedMB / 0.95) : null;
}

/** How well each multiple of the prior garbage explains one kind's resident memory. */
function garbageWeights(job: Job, sample: Sample): Record<TaskKind, number[]> {
  const scaled = (task: TaskParams, factor: number): TaskParams => ({ ...task, garbageMB: task.garbageMB * factor });
  const jobs = GARBAGE_FACTORS.map((f) => packJob({ ...job, map: scaled(job.map, f), reduce: scaled(job.reduce, f) }));
  const weights: Record<TaskKind, number[]> = { map: [], reduce: [] };
  runGrid({ jobs, axes: [] }, 0, jobs.length, (batch) => {
    for (const kind of TASK_KINDS) {
      const seenMB = largestPeakMB(sample.run, kind, "rssMB");
      const modelledMB = columnOf(batch[kind], Column.rssMB);
      weights[kind] = GARBAGE_FACTORS.map((factor, index) => {
        // The floor stands for held data and native memory, which no amount of garbage explains.
        const fit = seenMB && modelledMB[index] ? bell(Math.log(modelledMB[index] / seenMB), RSS_SPREAD) + 0.01 : 1;
        return fit * bell(Math.log(factor), GARBAGE_SPREAD);
      });
    }
  });
  return weights;
}

function platformWeight(sample: Sample, platform: Platform, job: Job, weights: Record<TaskKind, number[]>): number {
  const limitMB = largest(sample.run.tasks.map((task) => task.shuffleLimitMB));
  // Runtime.maxMemory(), which sets the shuffle's limit, is a different share of the heap under each collector.
  const matches = !limitMB || Math.abs(describeJob(job).detail.memoryLimitBytes / MB / limitMB - 1) < 0.003;
  const prior =
    bell(Math.log(platform.ramMB / TYPICAL_RAM_MB), Math.log(4)) * (platform.collector === "serial" ? 0.05 : 1);
  return (
    prior *
    (matches ? 1 : 1e-4) *
    committedLikelihood(sample.run, platform.collector) *
    sum(weights.map) *
    sum(weights.reduce)
  );
}

/** With GC evidence the heap's part of resident memory is known, and the rest is the task's own. */
function measuredExtra(sample: Sample, job: Job, kind: TaskKind): Partial<TaskParams> {
  const { tuning, [kind]: task } = job;
  const restsMB = finishedTasks(sample.run, kind).flatMap(({ peaks: { rssMB, oldMB, youngMB, heapMB }, counters }) => {
    const usedMB = Math.max(heapMB ?? 0, (oldMB ?? 0) + (youngMB ?? 0));
    // A heap that was resized has touched more than it ever used at once.
    const touchedMB = Math.max(1.1 * usedMB, Math.min(2 * usedMB, (counters.COMMITTED_HEAP_BYTES ?? 0) / MB));
    return rssMB && heapMB ? [rssMB - touchedMB] : [];
  });
  const extraMB =
    restsMB.reduce((a, b) => Math.min(a, b), Infinity) - tuning.nonHeapMB - tuning.threadMB * task.gcThreads;
  return extraMB > task.extraMB + NON_HEAP_NOISE_MB && extraMB < Infinity ? { extraMB } : {};
}

/** Without it, garbage explains what it can, and what is left over stays as it was. */
function inferredMemory(sample: Sample, job: Job, kind: TaskKind, weights: number[]): Partial<TaskParams> {
  const task = job[kind];
  const factor = Math.exp(sum(weights.map((weight, i) => weight * Math.log(GARBAGE_FACTORS[i]!))) / sum(weights));
  const garbageMB = task.garbageMB * factor;
  const seenMB = largestPeakMB(sample.run, kind, "rssMB");
  const modelledMB = describeJob({ ...job, [kind]: { ...task, garbageMB } })[kind].rssMB;
  if (!seenMB || !modelledMB) return {};
  return { garbageMB, extraMB: task.extraMB + Math.max(-20, 0.7 * (seenMB - modelledMB)) };
}

/**
 * Where no collection showed what user code holds, it may be a fair part of the heap that the sample touched, or a
 * table that the counters suggest, if that much was resident.
 */
function unseenHeld(sample: Sample, job: Job, kind: TaskKind): Partial<TaskParams> {
  if (kind === "reduce" || sample.fits.map.heldSeen) return {};
  const task = job.map;
  const touchedMB =
    (largestPeakMB(sample.run, kind, "rssMB") ?? Infinity) -
    job.tuning.nonHeapMB -
    task.extraMB -
    (job.reducers > 0 ? job.sortMB : 0);
  const shareMB = Math.max(0, Math.min(0.25 * touchedMB, 0.25 * task.garbageMB));
  const tableMB = task.heldHighMB <= touchedMB ? task.heldHighMB : 0;
  return { heldHighMB: Math.max(shareMB, tableMB), heldHighExponent: Math.max(0.5, tableMB && task.heldHighExponent) };
}

/** Chooses among the platforms that the sample may have run on, and fits what the model needs to reproduce it. */
export function calibrate(sample: Sample, config: JobConfig, platforms: Platform[]): Calibration {
  const { inputBytes } = sample.fits;
  const shape = inputShape(sample, buildJob(sample, config, platforms[0]!, oneFile(inputBytes)));
  const files: InputFiles[] = inputFiles({}, inputBytes, shape);
  const replays = platforms.map((platform) => {
    const job = { ...buildJob(sample, config, platform, files), splitBytes: shape.splitBytes };
    const [map, reduce] = TASK_KINDS.map((kind) => observedHeapMB(sample, config, job, kind));
    job.map.configuredXmxMB = map ?? (config.map.xmxMB.explicit ? null : reduce) ?? job.map.configuredXmxMB;
    job.reduce.configuredXmxMB = reduce ?? job.reduce.configuredXmxMB;
    const weights = garbageWeights(job, sample);
    return { platform, job, weights, weight: platformWeight(sample, platform, job, weights) };
  });
  const { platform, job, weights } = replays.reduce((a, b) => (b.weight > a.weight ? b : a));
  const described = describeJob(job);

  const fitted = (kind: TaskKind): Partial<TaskParams> => {
    const vmemMB = largestPeakMB(sample.run, kind, "vmemMB");
    // The model adds the garbage of Hadoop's streams by itself, and the sample's logs counted that too.
    const { garbageMB } = job[kind];
    const ownMB = Math.max(0.1 * garbageMB, garbageMB - described.detail[`${kind}StreamsMB`]);
    const memory = sample.fits[kind].garbageSeen
      ? { garbageMB: ownMB, ...measuredExtra(sample, job, kind) }
      : inferredMemory(sample, job, kind, weights[kind]);
    return {
      configuredXmxMB: job[kind].configuredXmxMB,
      ...memory,
      ...unseenHeld(sample, { ...job, [kind]: { ...job[kind], ...memory } }, kind),
      ...(vmemMB && { reservedMB: Math.max(100, job[kind].reservedMB + vmemMB - described[kind].vmemMB) }),
    };
  };
  const overLimit = (kind: TaskKind): boolean =>
    (largestPeakMB(sample.run, kind, "vmemMB") ?? 0) > described[kind].containerMB * job.virtualRatio;
  const virtualCheckOff = job.virtualCheck === 1 && sample.run.underYarn && TASK_KINDS.some(overLimit);
  return { platform, shape, map: fitted("map"), reduce: fitted("reduce"), virtualCheckOff };
}
