import type { Failure, FailureKind, FailurePhase } from "../types.ts";
import { FAILURE_PATTERNS, GC_OVERHEAD_PATTERN, unescapeLog } from "./patterns.ts";

/** The kinds that a profile tells apart. The first that matches wins. */
const KINDS: [FailureKind, RegExp][] = [
  ["physical-kill", FAILURE_PATTERNS["physical-kill"]],
  ["virtual-kill", FAILURE_PATTERNS["virtual-kill"]],
  ["gc-overhead", GC_OVERHEAD_PATTERN],
  ["heap-error", FAILURE_PATTERNS.heap],
];

/** Innermost first: a combiner's stack also passes through Reducer.run, and a spill's through the mapper. */
const PHASES: [FailurePhase, RegExp][] = [
  // at org.apache.hadoop.mapred.MapTask$MapOutputBuffer.init(
  ["sort-buffer", /MapOutputBuffer\.(?:init|<init>)/],
  // at org.apache.hadoop.mapred.MapTask$MapOutputBuffer.mergeParts(
  ["merge", /\.mergeParts|\.finalMerge|\.createKVIterator/],
  // java.io.IOException: Spill failed
  ["spill", /\.sortAndSpill|\.spillSingleRecord|Spill failed/],
  // org.apache.hadoop.mapreduce.task.reduce.Shuffle$ShuffleError: error in shuffle in fetcher#1
  ["shuffle", /ShuffleError|\.task\.reduce\.(?:\w*Fetcher|MergeThread|Shuffle)\b|ReduceCopier/],
  // at org.apache.hadoop.mapred.ReduceTask.runNewReducer(
  ["reduce", /\.run(?:New|Old)Reducer/],
  // at org.apache.hadoop.mapred.MapTask.runNewMapper(
  ["map", /\.run(?:New|Old)Mapper/],
];

/** Classifies an attempt's diagnostics or stack trace. */
export function classifyFailure(diagnostics: string): Failure {
  const text = unescapeLog(diagnostics);
  return {
    kind: KINDS.find(([, pattern]) => text.search(pattern) >= 0)?.[0] ?? "other",
    phase: PHASES.find(([, pattern]) => pattern.test(text))?.[0] ?? null,
  };
}

/** The most that several accounts of one failure say: a history often has the kind, and only the log the stack. */
export function combineFailures(accounts: readonly (Failure | null)[]): Failure | null {
  const known = accounts.filter((account) => account !== null);
  const specific = known.filter((account) => account.kind !== "other");
  const best = specific.length > 0 ? specific : known;
  return best[0] ? { kind: best[0].kind, phase: best.find((account) => account.phase)?.phase ?? null } : null;
}
