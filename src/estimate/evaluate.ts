import { mean, standardDeviation, sum } from "simple-statistics";
import { changeJob, describeJob, type JobDescription } from "../engines/mapreduce/job.ts";
import { prepare, prepareLoad, type Prepared } from "../engines/mapreduce/prepare.ts";
import { distinctNames } from "../fit/names.ts";
import { eachRun } from "../fit/runs.ts";
import { requireSample } from "../fit/sample.ts";
import { isStage, linkStages, vertexName, type Stage } from "../fit/stage-graph.ts";
import { groupStages } from "../fit/stages.ts";
import type { Profile } from "../fit/types.ts";
import type { Process } from "../model/dag.ts";
import type { Settings } from "../model/settings.ts";
import { TASK_KINDS, type TaskKind } from "../model/tasks.ts";
import { isOneApplication, listRuns, measuredTasks } from "../profile/select.ts";
import { largest } from "../util/collections.ts";
import { HeapcastError } from "../util/errors.ts";
import type { EvaluatedPair, Evaluation, RelativeError, ScoredFigure } from "./types.ts";

const FIGURES = ["oldMB", "youngMB", "heapMB", "rssMB"] as const;

function byFigure<T>(value: (figure: ScoredFigure) => T): Record<ScoredFigure, T> {
  return Object.fromEntries(FIGURES.map((figure) => [figure, value(figure)])) as Record<ScoredFigure, T>;
}

export function relativeError(pairs: { estimated: number; real: number }[]): RelativeError | null {
  const errors = pairs.map(({ estimated, real }) => (real === 0 ? 100 : Math.abs(estimated / real - 1) * 100));
  if (errors.length === 0) return null;
  return { pairs: errors.length, meanPercent: mean(errors), deviationPercent: standardDeviation(errors) };
}

/** A stage's side data. A folder counts as the input of the stage that wrote it. */
const countSideBytes = ({ sideData }: Stage): number =>
  sum(sideData.map(({ from, bytes }) => bytes ?? (isStage(from) ? (from.profile.fits?.inputBytes ?? 0) : 0)));

/** Estimates a big run from a sample. Of the big run it takes the input and the settings, and none of its memory. */
function estimatePair(sample: Stage, big: Prepared, bigStage: Stage): JobDescription {
  const { known, job: asRun } = big;
  const platform: Settings = {
    jdk: known.jdk ?? undefined,
    gc: known.collector ?? undefined,
    nodeMemoryMB: known.ramMB ?? undefined,
    nodeCores: known.cores ?? undefined,
  };
  const { files, bytes, splitBytes } = asRun.map.input;
  const sideScale = countSideBytes(bigStage) / countSideBytes(sample);
  const load = {
    input: { files, bytes },
    sideScale: sideScale > 0 && sideScale < Infinity ? sideScale : 1,
    compiledReducer: false,
  };
  const prepared = prepare(sample.profile, platform, big.sampleConfig);
  const { job } = prepareLoad(prepared, load, prepared.reducers);
  const sized = (kind: TaskKind): Partial<Process> => {
    const { configuredXmxMB, configuredContainerMB } = asRun[kind].process;
    return { configuredXmxMB, configuredContainerMB, xmxMB: null, containerMB: null };
  };
  const change = {
    cluster: { virtualCheck: asRun.cluster.virtualCheck },
    map: { input: { splitBytes }, process: sized("map") },
    reduce: { process: sized("reduce") },
  };
  return describeJob(changeJob(job, change));
}

function checkProfiles(profiles: unknown, name: string): void {
  if (Array.isArray(profiles) && profiles.length > 0) return;
  throw new HeapcastError("invalid-setting", `evaluate needs ${name}: a list of at least one profile.`);
}

function scoreStage(sample: Stage, big: Stage, asRun: Prepared): Omit<EvaluatedPair, "sample" | "measured">[] {
  const result = estimatePair(sample, asRun, big);
  return TASK_KINDS.filter((task) => measuredTasks(big.run, task).length > 0).map((task) => {
    const peakMB = (figure: ScoredFigure): number | null =>
      largest(measuredTasks(big.run, task).map(({ peaks }) => peaks[figure]));
    return {
      task,
      vertex: vertexName(sample, task),
      estimated: byFigure((figure) => Math.round(result[task][figure])),
      real: byFigure((figure) => peakMB(figure) && Math.round(peakMB(figure)!)),
      verdict: result[task].verdict,
    };
  });
}

/** The sample's stage that a big run's job is a repeat of. */
function matchStage(sample: Stage[], big: Stage[], stage: Stage): Stage {
  const executions = [sample, big].map((stages) => stages.map(({ run }) => run));
  const repeats = groupStages(executions).find(({ runs }) => runs.includes(stage.run))!.runs;
  const found = sample.find(
    ({ run, profile }) =>
      profile.fits && (repeats.includes(run) || (!(run.lineage && stage.run.lineage) && sample.length === 1)),
  );
  if (found) return found;
  const problem = `${stage.run.id} is a stage that no map finished in the sample.`;
  throw new HeapcastError(
    "not-enough-evidence",
    `${problem} Give a whole run of the script, or choose a job with --job.`,
  );
}

/** FMEM's experiment: estimates every measured run from every sample, and scores the estimates against what it used. */
export function evaluate(runs: {
  samples: readonly Profile[];
  measured: readonly Profile[];
  each?: boolean;
}): Evaluation {
  checkProfiles(runs?.samples, "samples");
  checkProfiles(runs.measured, "measured");
  const samples = runs.each ? runs.samples.flatMap(eachRun) : runs.samples;
  const measured = runs.measured.flatMap(eachRun);
  const bigRuns = measured.map((profile) => requireSample(profile).run);
  const sampleRuns = samples.map((sample) => requireSample(sample).run);
  const allRuns = [...sampleRuns, ...bigRuns];
  if (!isOneApplication(allRuns)) {
    throw new HeapcastError(
      "ambiguous-job",
      `These runs are of different applications. Give runs of one, or choose it with --job: ${listRuns(allRuns)}.`,
    );
  }
  const sampleNames = distinctNames(sampleRuns.map((run) => run.id));
  const bigNames = distinctNames(bigRuns.map((run) => run.id));
  const bigStages = measured.map((profile) => linkStages(profile).stages);
  const asRun = new Map(bigStages.flat().map((stage) => [stage, stage.profile.fits && prepare(stage.profile, {})]));

  const pairs = samples.flatMap((sample, s) => {
    const { stages } = linkStages(sample);
    return bigStages.flatMap((big, b) =>
      big
        .filter((stage) => asRun.get(stage))
        .flatMap((stage) => scoreStage(matchStage(stages, big, stage), stage, asRun.get(stage)!))
        .map((pair): EvaluatedPair => ({ sample: sampleNames[s]!, measured: bigNames[b]!, ...pair })),
    );
  });
  if (pairs.length === 0) {
    const cure = "Give their history files or container logs.";
    throw new HeapcastError("not-enough-evidence", `The measured runs have only totals, and no task's memory. ${cure}`);
  }
  const [map, reduce] = TASK_KINDS.map((task) =>
    byFigure((figure) => {
      const scored = pairs.filter((pair) => pair.task === task && pair.real[figure] !== null);
      return relativeError(scored.map((pair) => ({ estimated: pair.estimated[figure], real: pair.real[figure]! })));
    }),
  );
  return { map: map!, reduce: reduce!, pairs };
}
