// The figures that the accuracy targets are stated in.
import { mean, median } from "simple-statistics";
import { estimate, type Estimate, type Settings } from "../../src/index.ts";
import type { VertexResult } from "../../src/kernel/results.ts";
import type { Verdict } from "../../src/model/causes.ts";
import { FIGURES, holdsData, searchOf, SMALL_MB, smallestHeaps, type Case, type Figure } from "./corpus.ts";
import { groupBy } from "../../src/util/collections.ts";

export interface Scored extends Case {
  result: VertexResult;
}

export const passed = (one: Case): boolean => one.truth.outcome === "ok";
export const from = (cases: Scored[], ...sources: Case["source"][]): Scored[] =>
  cases.filter((one) => sources.includes(one.source));
/** The runs that the targets "with GC logs" are about. */
export const withGc = (cases: Scored[]): Scored[] => from(cases, "tasks", "jobs");
const percentOff = (estimated: number, real: number): number => Math.abs(estimated / real - 1) * 100;
const percentTrue = (flags: boolean[]): number => mean(flags.map(Number)) * 100;

function inRange(result: VertexResult, figure: Figure, realMB: number): boolean {
  const name = figure.slice(0, -2) as "old" | "young" | "heap" | "rss";
  return realMB >= result[`${name}LowMB`] && realMB <= result[`${name}HighMB`];
}

/** Mean relative error in percent, over the peaks that are not small. */
export function meanError<T extends Case>(cases: T[], figure: Figure, guess: (one: T) => number): number | null {
  const large = cases.filter((one) => one.truth[figure]! >= SMALL_MB);
  return large.length > 0 ? mean(large.map((one) => percentOff(guess(one), one.truth[figure]!))) : null;
}

export function ownError(cases: Scored[], figure: Figure): number | null {
  return meanError(cases, figure, (one) => one.result[figure]);
}

/** `one` is the run with the smallest heap that passed. */
export function heapIsClose(one: Scored): boolean {
  const offMB = Math.abs(one.result.minHeapMB - one.spec.xmxMB);
  return offMB <= (holdsData(one) ? 0.25 * one.spec.xmxMB : Math.max(32, 0.1 * one.spec.xmxMB));
}

/** Each repeat against the median of the others of its configuration. */
export function noiseFloor(cases: Case[], figure: Figure): number | null {
  const groups = groupBy(
    cases.filter((one) => one.set === "repeat"),
    searchOf,
  );
  const repeats = [...groups.values()].filter((group) => group.length > 2).flat();
  const others = (one: Case): number[] =>
    groups.get(searchOf(one))!.flatMap((other) => (other.id === one.id ? [] : other.truth[figure]!));
  return meanError(repeats, figure, (one) => median(others(one)));
}

export function smallPeaks(cases: Scored[]): { count: number; meanMB: number } {
  const errorsMB = cases.flatMap(({ truth, result }) =>
    FIGURES.flatMap((figure) => (truth[figure]! < SMALL_MB ? Math.abs(result[figure] - truth[figure]!) : [])),
  );
  return { count: errorsMB.length, meanMB: mean(errorsMB) };
}

export function coverage(cases: Scored[], figure: Figure): number {
  return percentTrue(cases.map(({ result, truth }) => inRange(result, figure, truth[figure]!)));
}

export function medianRssWidth(cases: Scored[]): number {
  return median(cases.map(({ result }) => ((result.rssHighMB - result.rssLowMB) / result.rssMB) * 100));
}

/** A run that passed counts as having 25% to spare unless its container, or a search for its smallest heap, shows otherwise. */
export function verdicts(
  cases: Scored[],
): Record<"failed" | "missed" | "calledFails" | "passed" | "falseAlarms" | "roomy" | "calledFits", number> {
  const smallestMB = new Map(smallestHeaps(cases).map((one) => [searchOf(one), one.spec.xmxMB]));
  const hasRoom = (one: Scored): boolean =>
    (one.tasks.length === 0 || 1.25 * one.truth.rssMB! <= one.result.containerMB) &&
    (one.set !== "bisect" || one.spec.xmxMB >= 1.25 * smallestMB.get(searchOf(one))!);
  const [good, bad] = [cases.filter(passed), cases.filter((one) => !passed(one))];
  const called = (list: Scored[], verdict: Verdict): number =>
    list.filter((one) => one.result.verdict === verdict).length;
  return {
    failed: bad.length,
    missed: called(bad, "fits"),
    calledFails: called(bad, "fails"),
    passed: good.length,
    falseAlarms: called(good, "fails"),
    roomy: good.filter(hasRoom).length,
    calledFits: called(good.filter(hasRoom), "fits"),
  };
}

const estimates = new WeakMap<Settings, Estimate>();

/** The error of each dataflow figure of a map, and of a whole job's totals, in percent. */
export function dataflowErrors(one: Case): Record<string, number> {
  if (!estimates.has(one.settings)) estimates.set(one.settings, estimate(one.profile, one.settings));
  const { map, totals } = estimates.get(one.settings)!;
  const { counters, spills } = one.truth;
  const all = (key: string): number => one.tasks.reduce((sum, task) => sum + task.counters[key]!, 0);
  const pairs: Record<string, [number, number | undefined]> = {
    "map output records": [map.dataflow.outputRecords, counters.outputRecords],
    "map output bytes": [map.dataflow.outputBytes, counters.outputBytes],
    "materialized bytes": [map.dataflow.materializedBytes, counters.materializedBytes],
    spills: [map.spills, spills],
    "spilled records": [map.dataflow.spilledRecords, counters.spilledRecords],
    "job's output records": [totals.mapOutputRecords, all("outputRecords")],
    "job's output bytes": [totals.mapOutputBytes, all("outputBytes")],
    "job's spills": [totals.spills, one.tasks.reduce((sum, task) => sum + task.spills, 0)],
    "job's shuffle bytes": [totals.shuffleBytes, all("materializedBytes")],
  };
  return Object.fromEntries(Object.entries(pairs).flatMap(([name, [a, b]]) => (b ? [[name, percentOff(a, b)]] : [])));
}

/** From each run's errors by name to each name's errors. */
export function byName(runs: Record<string, number>[]): Map<string, number[]> {
  const groups = groupBy(
    runs.flatMap((run) => Object.entries(run)),
    ([name]) => name,
  );
  return new Map([...groups].map(([name, entries]) => [name, entries.map(([, error]) => error)]));
}
