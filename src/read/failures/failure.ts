import type { Failure, FailureKind, FailurePhase } from "../types.ts";

const KINDS: [FailureKind, RegExp][] = [
  ["physical-kill", /beyond (?:the )?'?physical'? memory limit/i],
  ["virtual-kill", /beyond (?:the )?'?virtual'? memory limit|running beyond memory-limits/i],
  ["gc-overhead", /GC overhead limit exceeded/],
  ["heap-error", /Java heap space|OutOfMemoryError$/m],
];

/** Innermost first: a combiner's stack also passes through Reducer.run, and a spill's through the mapper. */
const PHASES: [FailurePhase, RegExp][] = [
  ["sort-buffer", /MapOutputBuffer\.(?:init|<init>)/],
  ["merge", /\.mergeParts|\.finalMerge|\.createKVIterator/],
  ["spill", /\.sortAndSpill|\.spillSingleRecord|Spill failed/],
  ["shuffle", /ShuffleError|\.task\.reduce\.(?:\w*Fetcher|MergeThread|Shuffle)\b|ReduceCopier/],
  ["reduce", /\.run(?:New|Old)Reducer/],
  ["map", /\.run(?:New|Old)Mapper/],
];

/** Classifies an attempt's diagnostics or stack trace. */
export function classifyFailure(text: string): Failure {
  return {
    kind: KINDS.find(([, pattern]) => pattern.test(text))?.[0] ?? "other",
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
