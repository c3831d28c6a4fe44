import { maxBy } from "./collections.ts";
import type { Counters, Hint } from "./types.ts";

const CERTAINTIES = ["possible", "likely", "stated"] as const;

/** One sign of the Hadoop or JDK version. Files can disagree, and the surest sign wins. */
export interface Clue extends Hint<number> {
  about: "hadoop" | "jdk";
  certainty: (typeof CERTAINTIES)[number];
}

export function clue(about: Clue["about"], value: number, certainty: Clue["certainty"], origin: string): Clue {
  return { about, value, certainty, origin };
}

export function bestHint(clues: readonly Clue[], about: Clue["about"]): Hint<number> | null {
  const best = maxBy(
    clues.filter((each) => each.about === about),
    (each) => CERTAINTIES.indexOf(each.certainty),
  );
  return best ? { value: best.value, origin: best.origin } : null;
}

export function counterClues(counters: Counters): Clue[] {
  if ("HDFS_BYTES_READ_EC" in counters) return [clue("hadoop", 3, "stated", "the erasure coding counter")];
  if ("MAP_PHYSICAL_MEMORY_BYTES_MAX" in counters || "REDUCE_PHYSICAL_MEMORY_BYTES_MAX" in counters) {
    return [clue("hadoop", 3, "possible", "the peak memory counters, which Hadoop 2.9 and 2.10 also have")];
  }
  if (counters.PHYSICAL_MEMORY_BYTES) return [clue("hadoop", 2, "likely", "the lack of peak memory counters")];
  return [];
}

/** The major version in `1.8.0_472` or `17.0.15+6`. */
export const jdkMajor = (version: string): number => parseInt(version.replace(/^1\.(?=\d)/, ""), 10);
