// What advice allows for where no collection showed what user code holds.
import type { Job } from "../kernel/job.ts";
import { TASK_KINDS, type TaskKind } from "../model/tasks.ts";
import { finishedTasks } from "../profile/select.ts";
import { largest } from "../util/collections.ts";
import { MB } from "../util/units.ts";
import type { Pins } from "./pins.ts";
import type { TuningProblem } from "./problem.ts";

/** Of the heap that a task touched beyond Hadoop's buffers, the most that is taken to be live. Eden is the rest. */
const LIVE_SHARE = 0.6;
/** A table of a split's distinct keys grows no faster. */
const TALLY_EXPONENT = 0.8;
/** Nor does it outgrow its split by more than this, however small the sample that it is scaled from. */
const TALLY_PER_SPLIT_MB = 3;

/** Live data is resident, so the sample's resident memory bounds it. */
function mostHeldMB({ sample, job, sampleConfig }: TuningProblem, kind: TaskKind): number {
  const outsideMB = job.tuning.nonHeapMB + job[kind].extraMB;
  const touchedMB = finishedTasks(sample.run, kind).map(({ peaks, inputBytes, shufflePeakMB }) => {
    const heapMB = (peaks.rssMB ?? job[kind].configuredXmxMB + outsideMB) - outsideMB;
    if (kind === "map") return heapMB - (sample.run.reduces > 0 ? sampleConfig.sortMB.value : 0);
    // Fetched segments leave the heap before the reduce function runs, which may then fill their place.
    return heapMB - Math.min(heapMB / 2, shufflePeakMB ?? (inputBytes ?? 0) / MB);
  });
  return LIVE_SHARE * Math.max(0, largest(touchedMB) ?? 0);
}

/** What the sample's maps held may be side data, or a tally that grows with the split. */
function heldAtSplitMB(problem: TuningProblem): number {
  const { growthAtBytes, heldHighMB, heldHighExponent } = problem.job.map;
  const splitBytes = problem.baseline.detail.mapInputBytes;
  const [sampleMB, ratio] = [mostHeldMB(problem, "map"), splitBytes / growthAtBytes];
  const tallyMB = Math.min(sampleMB * ratio ** TALLY_EXPONENT, (TALLY_PER_SPLIT_MB * splitBytes) / MB);
  return Math.max(sampleMB, tallyMB, heldHighMB * ratio ** heldHighExponent);
}

export interface SafetyMargins {
  job: Job;
  pins: Pins;
  notes: string[];
}

/** The split stays as it is where maps went unwatched: a smaller one frees no side data, and a larger one is a guess. */
export function withSafetyMargins(problem: TuningProblem): SafetyMargins {
  const { fits } = problem.sample;
  const job = { ...problem.job };
  const unseen = TASK_KINDS.filter((kind) => !(fits[kind].garbageSeen && (fits[kind].heldSeen || kind === "reduce")));
  for (const kind of unseen) {
    const heldHighMB = kind === "map" ? heldAtSplitMB(problem) : mostHeldMB(problem, kind);
    job[kind] = { ...job[kind], heldHighMB, heldHighExponent: 0 };
  }
  if (!unseen.includes("map")) return { job, pins: problem.pins, notes: [] };
  const note =
    "No GC log shows what the maps hold, so the split stays as it is, and heaps leave room for most of what the " +
    "sample touched. A sample with GC logs would allow smaller containers: see `heapcast monitor`.";
  return { job, pins: new Map([["splitBytes", "the lack of GC logs"], ...problem.pins]), notes: [note] };
}
