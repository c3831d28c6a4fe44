import { mean, standardDeviation } from "simple-statistics";
import { changeJob, describeJob, type JobDescription } from "../engines/mapreduce/job.ts";
import { prepare, type Prepared } from "../engines/mapreduce/prepare.ts";
import { distinctNames, eachRun } from "../fit/runs.ts";
import { requireSample } from "../fit/sample.ts";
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

/** Estimates a big run from a sample. Of the big run it takes the input and the settings, and none of its memory. */
function estimatePair(sample: Profile, big: Prepared): JobDescription {
  const { known, job: asRun } = big;
  const platform: Settings = {
    jdk: known.jdk ?? undefined,
    gc: known.collector ?? undefined,
    nodeMemoryMB: known.ramMB ?? undefined,
    nodeCores: known.cores ?? undefined,
  };
  const { job } = prepare(sample, platform, big.sampleConfig);
  const { files, bytes, splitBytes } = asRun.map.input;
  const sized = (kind: TaskKind): Partial<Process> => {
    const { configuredXmxMB, configuredContainerMB } = asRun[kind].process;
    return { configuredXmxMB, configuredContainerMB, xmxMB: null, containerMB: null };
  };
  const change = {
    cluster: { virtualCheck: asRun.cluster.virtualCheck },
    map: { input: { files, bytes, splitBytes }, process: sized("map") },
    reduce: { process: sized("reduce") },
  };
  return describeJob(changeJob(job, change));
}

function checkProfiles(profiles: unknown, name: string): void {
  if (Array.isArray(profiles) && profiles.length > 0) return;
  throw new HeapcastError("invalid-setting", `evaluate needs ${name}: a list of at least one profile.`);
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
  const bigRuns = runs.measured.flatMap(eachRun).map((profile) => prepare(profile, {}));
  const sampleRuns = samples.map((sample) => requireSample(sample).run);
  const allRuns = [...sampleRuns, ...bigRuns.map((big) => big.sample.run)];
  if (!isOneApplication(allRuns)) {
    throw new HeapcastError(
      "ambiguous-job",
      `These runs are of different applications. Give runs of one, or choose it with --job: ${listRuns(allRuns)}.`,
    );
  }
  const [sampleNames, bigNames] = [sampleRuns, allRuns.slice(samples.length)].map((list) =>
    distinctNames(list.map((run) => run.id)),
  );

  const pairs = samples.flatMap((sample, s) =>
    bigRuns.flatMap((big, b) => {
      const result = estimatePair(sample, big);
      return TASK_KINDS.filter((task) => measuredTasks(big.sample.run, task).length > 0).map((task): EvaluatedPair => {
        const peakMB = (figure: ScoredFigure): number | null =>
          largest(measuredTasks(big.sample.run, task).map(({ peaks }) => peaks[figure]));
        return {
          sample: sampleNames![s]!,
          measured: bigNames![b]!,
          task,
          estimated: byFigure((figure) => Math.round(result[task][figure])),
          real: byFigure((figure) => peakMB(figure) && Math.round(peakMB(figure)!)),
          verdict: result[task].verdict,
        };
      });
    }),
  );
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
