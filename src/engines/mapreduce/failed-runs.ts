// The runs among a profile in which a task ran out of memory, replayed as they ran.
import { min, sum } from "simple-statistics";
import { splitBytes } from "../../fit/dataflow.ts";
import { explainFailure } from "../../fit/failures.ts";
import { sampledBytes } from "../../fit/runs.ts";
import { resolveConfigs, type Sample } from "../../fit/sample.ts";
import type { Cluster } from "../../model/dag.ts";
import type { HadoopVersion } from "../../model/platform.ts";
import { TASK_KINDS, type TaskKind } from "../../model/tasks.ts";
import { finishedTasks, hasFailed } from "../../profile/select.ts";
import type { RunProfile } from "../../profile/types.ts";
import type { Failure, FailureKind } from "../../read/types.ts";
import { largest } from "../../util/collections.ts";
import { changeJob, toDag, vertexIndex, type MapReduceJob } from "./job.ts";
import { scaleSideData } from "./program.ts";
import { replayJob, type Calibration } from "./replay.ts";

/** Tasks of one kind that failed alike in one run. */
export interface Evidence {
  run: RunProfile;
  kind: TaskKind;
  failure: Failure;
  loadKnown: boolean;
}

/** A kill shows that its check is on, whatever the job's configuration says, since NodeManagers read their own. */
const CHECKS: Partial<Record<FailureKind, Partial<Cluster>>> = {
  "physical-kill": { physicalCheck: true },
  "virtual-kill": { virtualCheck: true },
};

export const checksShown = (failures: Evidence[]): Partial<Cluster> =>
  Object.assign({}, ...failures.map(({ failure }) => CHECKS[failure.kind]));

/** The split of a map that failed, or failing that of any of the run's. */
function failedSplitBytes(run: RunProfile): number | null {
  const maps = run.tasks.filter((task) => task.kind === "map");
  const failed = maps.flatMap(({ failure, inputBytes }) => (failure && inputBytes) || []);
  return failed.length > 0 ? min(failed) : largest(finishedTasks(run, "map").map(splitBytes));
}

const sideBytes = ({ sideFiles = [] }: RunProfile): number => sum(sideFiles.map(({ bytes }) => bytes ?? NaN));

/** A run's side data over the sample's. NaN where either is a folder, whose size no file gives. */
const sideScale = (run: RunProfile, sample: RunProfile): number =>
  sample.sideFiles?.length ? sideBytes(run) / sideBytes(sample) || NaN : 1;

export function listFailures(runs: RunProfile[], sample: Sample): Evidence[] {
  return runs.flatMap((run) =>
    TASK_KINDS.flatMap((kind) => {
      const failures = run.tasks.flatMap(
        (task) => (task.kind === kind && task.failure?.kind !== "other" && task.failure) || [],
      );
      const sized = kind === "map" ? failedSplitBytes(run) !== null : finishedTasks(run, "map").length > 0;
      const loadKnown = sized && (run === sample.run || !Number.isNaN(sideScale(run, sample.run)));
      return [...new Map(failures.map((failure) => [failure.kind, failure])).values()].map((failure) => ({
        run,
        kind,
        failure,
        loadKnown,
      }));
    }),
  );
}

/** Where its files do not say, a failed run is taken to have had the sample's settings and its load. */
function failedJob(sample: Sample, evidence: Evidence, calibration: Calibration, hadoop: HadoopVersion): MapReduceJob {
  const { run, kind } = evidence;
  const ownConfig = run.evidence.includes("configuration");
  const configs = resolveConfigs(
    { ...sample, run: ownConfig ? run : { ...run, properties: sample.run.properties } },
    {},
    hadoop,
  );
  const bytes = failedSplitBytes(run);
  const totalBytes = kind === "map" ? bytes : bytes && sampledBytes(run);
  const job = replayJob(sample, ownConfig ? configs.sampleConfig : configs.targetConfig, calibration.platform, {
    run,
    ...(bytes && totalBytes
      ? { shape: { splitBytes: bytes, files: null }, bytes: totalBytes }
      : { shape: calibration.shape }),
  });
  const { processor, process } = calibration[kind];
  return changeJob(job, {
    cluster: checksShown([evidence]),
    [kind]: { processor, process: { ...process, configuredXmxMB: job[kind].process.configuredXmxMB } },
  });
}

/** Raises what the sample's calibration allows a task, until the model calls none of these runs `fits`. */
export function heedFailures(
  sample: Sample,
  calibrated: Calibration,
  failures: Evidence[],
  hadoop: HadoopVersion,
): Calibration {
  return failures.reduce((calibration, evidence) => {
    const { run, kind, failure, loadKnown } = evidence;
    const scale = sideScale(run, sample.run) || 1;
    const job = scaleSideData(failedJob(sample, evidence, calibration, hadoop), scale);
    const vertex = explainFailure({
      dag: toDag(job),
      index: vertexIndex(kind),
      failure,
      final: hasFailed(run),
      loadKnown,
    });
    const { processor, process } = scaleSideData({ ...job, [kind]: vertex }, 1 / scale)[kind];
    const { sideTableMB, sideTableHighMB, retained, retainedHigh, hotKeyRetained, hotKeyRetainedHigh, child } =
      processor;
    const raised = { sideTableMB, sideTableHighMB, retained, retainedHigh, hotKeyRetained, hotKeyRetainedHigh, child };
    const own = calibration[kind];
    return {
      ...calibration,
      [kind]: {
        processor: { ...own.processor, ...raised, ...(job[kind].processor.cap && !processor.cap && { cap: null }) },
        process: { ...own.process, nativeMB: process.nativeMB, reservedMB: process.reservedMB },
      },
    };
  }, calibrated);
}

const FAILURE_WORDS: Record<FailureKind, string> = {
  "heap-error": "ran out of heap",
  "gc-overhead": "ran out of heap",
  "physical-kill": "was killed for its physical memory",
  "virtual-kill": "was killed for its virtual memory",
  other: "failed",
};

export function describeFailure({ run, kind, failure, loadKnown }: Evidence): string {
  const event = `A ${kind === "map" ? "map" : "reducer"} of ${run.id} ${FAILURE_WORDS[failure.kind]}, so that work is not said to fit those settings.`;
  return loadKnown
    ? `${event} How much more it needed is a guess.`
    : `${event} Its files do not show how much data it had, so the ranges allow for as little as the sample's.`;
}
