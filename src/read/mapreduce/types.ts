// What a task's log says. `null` means that it does not say.
import type { Operators } from "../../model/operators.ts";
import type { Counters } from "../types.ts";

/** `syslog` and `syslog.shuffle` together. Times are the log's local clock, read as if it were UTC. */
export interface TaskLog {
  operators: Operators;
  /** When a map opened its split, and when the last of its operators had been set up. */
  splitMs: number | null;
  readyMs: number | null;
  firstMs: number | null;
  lastMs: number | null;
  /** Whether YARN started the task, rather than a local runner. */
  yarnChild: boolean;
  /** Summed over the ranges of a combined split. */
  splitBytes: number | null;
  /** Those ranges, and the files that Hive wrote. Unfiltered: a path may hold a secret. */
  splitRanges: { path: string; start: number; bytes: number }[];
  outputFiles: string[];
  /** Whether the split is of a file that cannot be split, by its codec's suffix. */
  unsplittable: boolean | null;
  /** Whether that file is in any codec, bzip2 included. */
  compressed: boolean;
  sortMB: number | null;
  /** In Hadoop 1, the data buffer's soft limit. */
  softLimitBytes: number | null;
  /** When the sort buffer was allocated. */
  bufferMs: number | null;
  spills: Spill[];
  finishedSpills: number;
  flushMs: number | null;
  /** A map's last merge pass, one entry a partition, in order. Empty after a single spill. */
  partitionMerges: MergePass[];
  shuffleLimits: ShuffleLimits | null;
  /** When the shuffle began. */
  shuffleMs: number | null;
  segments: FetchedSegment[];
  maxUsedMemoryBytes: number | null;
  inMemoryMerges: number;
  onDiskMerges: number;
  finalMergeMs: number | null;
  /** The last merge pass of a reducer, which feeds reduce(). */
  reduceStartMs: number | null;
  /** The extension of the codec used, without its dot: `snappy`, `deflate`, `gz`. A compressor beats a decompressor. */
  codec: string | null;
  /** From `Final Counters`; empty where the log has none. */
  counters: Counters;
}

export interface Spill {
  startMs: number | null;
  endMs: number | null;
  /** Before the combiner. */
  records: number | null;
  dataBytes: number | null;
}

export interface MergePass {
  timeMs: number | null;
  segments: number;
  bytes: number;
}

export interface ShuffleLimits {
  memoryLimitBytes: number;
  singleLimitBytes: number;
  /** Hadoop 1 logs neither of these. */
  mergeThresholdBytes: number | null;
  sortFactor: number | null;
}

export interface FetchedSegment {
  timeMs: number | null;
  rawBytes: number;
  compressedBytes: number;
  destination: "memory" | "disk";
}
