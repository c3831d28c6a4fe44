import { finishedTasks, isOneApplication, measuredTasks } from "../profile/select.ts";
import type { RunProfile } from "../profile/types.ts";
import { fitKeys, fitOutput, jobTotal, splitBytes } from "./dataflow.ts";
import { fitMaps } from "./maps.ts";
import { fitReducers } from "./reducers.ts";
import { fitSkew } from "./skew.ts";
import type { Fits, Profile } from "./types.ts";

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

/** Fits the runs of one application. Null if none of them has a map that finished. */
export function fitRuns(allRuns: RunProfile[]): Fits | null {
  const runs = allRuns.filter((run) => finishedTasks(run, "map").length > 0);
  if (runs.length === 0) return null;
  const base = chooseBase(runs);
  // Objects differ in size between JDKs, so memory is fitted only on runs like the base.
  const alike = runs.filter((run) => run.platform.jdk === base.platform.jdk || !hasGc(run));
  const { keys, combiner } = fitKeys(runs);
  const maps = fitMaps(alike, base, combiner);
  const output = fitOutput(runs, base, maps.outputExponent);
  const skew = fitSkew(runs, combiner || maps.outputExponent < 1 ? 0 : keys.topShare);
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
