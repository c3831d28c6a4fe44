import { max } from "simple-statistics";
import { COMBINED_TABLE_EXPONENT, SHARED_KEYS_BELOW } from "../constants/judged.ts";
import { keptBytesPerByte } from "../profile/priors.ts";
import { finishedTasks, isOneApplication, measuredTasks } from "../profile/select.ts";
import type { RunProfile } from "../profile/types.ts";
import { MB } from "../util/units.ts";
import { fitKeys, fitOutput, jobTotal, shuffledRecords, splitBytes } from "./dataflow.ts";
import { fitGrowth } from "./growth.ts";
import { localExponent, type KeyCurve } from "./key-curve.ts";
import { fitHeld, fitMemory, fitStartup, type SizedTask } from "./memory.ts";
import { fitReducers } from "./reducers.ts";
import { fitSkew } from "./skew.ts";
import type { Fits, Growth, Profile } from "./types.ts";

const inputBytes = (run: RunProfile): number => jobTotal(run, "map", splitBytes);
const hasGc = (run: RunProfile): boolean => run.tasks.some((task) => task.heap);

/** The run that says the most: one whose reducers finished too, then one with GC evidence, then the largest. */
function chooseBase(runs: RunProfile[]): RunProfile {
  const rank = (run: RunProfile): number[] => [
    Number(run.reduces === 0 || finishedTasks(run, "reduce").length > 0),
    Number(hasGc(run)),
    Number(measuredTasks(run, "map").length > 0),
    inputBytes(run),
  ];
  return runs.reduce((best, run) => {
    const [mine, theirs] = [rank(run), rank(best)];
    return (mine.map((value, index) => value - theirs[index]!).find((gap) => gap !== 0) ?? 0) > 0 ? run : best;
  });
}

/**
 * A mapper that tallies in a table emits each key once, so its table and its output grow as the distinct keys do.
 * Null if the job's counters show keys that came more than once from a map.
 */
function tableExponent(run: RunProfile): number | null {
  const records = jobTotal(run, "map", shuffledRecords);
  const groups = jobTotal(run, "reduce", (task) => task.counters.REDUCE_INPUT_GROUPS ?? 0);
  const inputRecords = jobTotal(run, "map", (task) => task.counters.MAP_INPUT_RECORDS ?? 0);
  if (run.maps < 2 || groups === 0 || records > 1.001 * groups * run.maps || records === inputRecords) return null;
  // One split's keys are records / maps, and all the splits' together are the groups.
  return Math.min(1, Math.max(0, Math.log(groups / (records / run.maps)) / Math.log(run.maps)));
}

/** What a table of a map's output would take, where only the counters suggest one. */
function possibleTable(tasks: SizedTask[], jdk: number | null, exponent: number): Growth {
  const observations = tasks.map(({ task: { counters }, bytes }) => {
    const { MAP_OUTPUT_BYTES: outputBytes = 0, MAP_OUTPUT_RECORDS: records = 1 } = counters;
    return { bytes, value: (outputBytes * keptBytesPerByte(jdk, outputBytes / Math.max(1, records))) / MB };
  });
  return fitGrowth(observations, exponent, max);
}

function fitMaps(
  runs: RunProfile[],
  base: RunProfile,
  combiner: KeyCurve | null,
): { fit: Fits["map"]; exponent: number } {
  const tasks = runs.flatMap((run) => finishedTasks(run, "map")).map((task) => ({ task, bytes: splitBytes(task) }));
  const startup = fitStartup(base);
  const records = jobTotal(base, "map", (task) => task.counters.MAP_OUTPUT_RECORDS ?? 0) / Math.max(1, base.maps);
  const table = combiner ? null : tableExponent(base);
  const held = fitHeld(
    tasks,
    startup.startupMB,
    table ?? (combiner ? Math.max(COMBINED_TABLE_EXPONENT, localExponent(combiner.knots, records)) : 1),
  );
  const tallies = table !== null && held.held.value > 0 && held.held.exponent > 0;
  const suspected = !held.heldSeen && table !== null && table < SHARED_KEYS_BELOW;
  const heldHigh = suspected ? possibleTable(tasks, base.platform.jdk, table) : held.heldHigh;
  return { fit: fitMemory(tasks, "map", startup, { ...held, heldHigh }), exponent: tallies ? table : 1 };
}

/** Fits the runs of one application. Null if none of them has a map that finished. */
export function fitRuns(allRuns: RunProfile[]): Fits | null {
  const runs = allRuns.filter((run) => finishedTasks(run, "map").length > 0);
  if (runs.length === 0) return null;
  const base = chooseBase(runs);
  // Objects differ in size between JDKs, so memory is fitted only on runs like the base.
  const alike = runs.filter((run) => run.platform.jdk === base.platform.jdk || !hasGc(run));
  const { keys, combiner } = fitKeys(runs);
  const maps = fitMaps(alike, base, combiner);
  const output = fitOutput(runs, base, maps.exponent);
  const skew = fitSkew(runs, combiner || maps.exponent < 1 ? 0 : keys.topShare);
  return {
    baseRun: allRuns.indexOf(base),
    evidence: hasGc(base) ? "gc" : measuredTasks(base, "map").length > 0 ? "counters" : "totals",
    inputBytes: inputBytes(base),
    ...output,
    combinerYield: combiner?.knots ?? null,
    keyGroups: keys.knots,
    ...skew,
    map: maps.fit,
    ...fitReducers(alike, base, { ...output, ...skew, keyGroups: keys.knots }),
  };
}

export function fitProfile(runs: RunProfile[], warnings: string[] = []): Profile {
  return { formatVersion: 1, runs, fits: runs.length > 0 && isOneApplication(runs) ? fitRuns(runs) : null, warnings };
}

/** Runs in which no map finished cannot be samples, unless that leaves none and the error should say so. */
export function eachRun(profile: Profile): Profile[] {
  const usable = (profile?.runs ?? []).filter((run) => finishedTasks(run, "map").length > 0);
  return usable.length > 0 ? usable.map((run) => fitProfile([run])) : [profile];
}

/** Runs from different clusters can share a job id. The second becomes `id#2`. */
export function distinctNames(ids: string[]): string[] {
  const counts = new Map<string, number>();
  return ids.map((id) => {
    counts.set(id, (counts.get(id) ?? 0) + 1);
    return counts.get(id) === 1 ? id : `${id}#${counts.get(id)}`;
  });
}
