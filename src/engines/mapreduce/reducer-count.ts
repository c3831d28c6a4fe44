// How many reducers a job gets. Pig and Hive choose for themselves, and write their choice over mapreduce.job.reduces.
import { describeOrigin, isChanged } from "../../config/origin.ts";
import type { JobConfig, ReducerEstimator, Setting } from "../../config/types.ts";
import { jobTotal } from "../../fit/dataflow.ts";
import type { Sample } from "../../fit/sample.ts";
import { flagOf } from "../../model/setting-rules.ts";
import type { Settings } from "../../model/settings.ts";
import type { RunProfile } from "../../profile/types.ts";

export interface ReducerCount {
  count: number;
  /** `plan` is a count that no setting changes, and `input` one that the engine works out from the input's size. */
  rule: "plan" | "input" | "setting";
  /** The phrase for where it came from. */
  origin: string;
}

interface Job {
  sample: Sample;
  settings: Settings;
  sampleConfig: JobConfig;
  targetConfig: JobConfig;
}

export const configuredCount = ({ value, origin }: Setting<number | null>): ReducerCount => ({
  count: value!,
  rule: "setting",
  origin: describeOrigin(origin),
});

/** Pig's InputSizeReducerEstimator, and Hive's Utilities.estimateReducers. */
function estimatedCount({ bytesPerReducer, maxReducers }: ReducerEstimator, inputBytes: number): ReducerCount {
  const wanted = Math.max(1, Math.ceil(inputBytes / bytesPerReducer.value));
  const { origin } = wanted > maxReducers.value ? maxReducers : bytesPerReducer;
  return { count: Math.min(wanted, maxReducers.value), rule: "input", origin: describeOrigin(origin) };
}

/**
 * Whether a Hive job's one reducer was determined at compile time, which its configuration does not say. So it is for
 * an aggregate of all rows, for the last job of an ORDER BY, and where `others`, the query's other jobs, show that the
 * user had set more. `isLast` is whether no later job shuffles its output.
 */
export function hasCompiledReducer(run: RunProfile, isLast: boolean, othersSetMore: boolean): boolean {
  if (run.engine !== "hive" || run.reduces !== 1) return false;
  const oneGroup = jobTotal(run, "reduce", ({ counters }) => counters.REDUCE_INPUT_GROUPS ?? 0) === 1;
  return oneGroup || othersSetMore || (isLast && !!run.lineage?.features.includes("ORDERED_QUERY"));
}

/** Whether the sample's count is not what its engine would have estimated, so that the user must have set it. */
export function isSetByUser({ sample: { run, fits }, sampleConfig }: Job): boolean {
  return run.reduces !== estimatedCount(sampleConfig[run.engine === "pig" ? "pig" : "hive"], fits.inputBytes).count;
}

/** Follows JobControlCompiler.calculateRuntimeReducers in Pig, and MapRedTask.setNumberOfReducers in Hive. */
export function chooseReducers(job: Job, inputBytes: number, compiledReducer: boolean): ReducerCount {
  const { sample, settings, sampleConfig, targetConfig } = job;
  const { engine, reduces } = sample.run;
  const { pig, hive, reducers } = targetConfig;
  const plans = engine === "pig" || engine === "hive";
  if (plans && (reduces === 0 || compiledReducer || (engine === "pig" && pig.requestedParallel.value! > 0))) {
    return { count: reduces, rule: "plan", origin: `${engine === "pig" ? "the script" : "the query"}'s plan` };
  }
  if (settings.reducers !== undefined) return { count: settings.reducers, rule: "setting", origin: flagOf("reducers") };
  if (!plans) return configuredCount(reducers);
  // Pig before 0.11 does not record its default_parallel.
  const stated = engine === "pig" ? pig.defaultParallel : isChanged(sampleConfig.reducers, reducers) ? reducers : null;
  if (stated?.value == null && isSetByUser(job)) return configuredCount(sampleConfig.reducers);
  return stated && stated.value! > 0
    ? configuredCount(stated)
    : estimatedCount(engine === "pig" ? pig : hive, inputBytes);
}
