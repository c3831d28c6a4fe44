import type { Collector, Counters, EvidenceKind, Failure, PropertyRecord, Status, TaskKind } from "../read/types.ts";

/** What heapcast keeps of one or more runs. It is plain JSON; `null` means that the files do not say. */
export interface Profile {
  formatVersion: 1;
  runs: RunProfile[];
  /**
   * How the application grows with its input. Null if the runs are of several applications, or if no map succeeded.
   * It is derived from `runs`, and fitted afresh whenever a saved profile is opened.
   */
  fits: Fits | null;
  /** What was skipped or cut short in the files. */
  warnings: string[];
}

export interface RunProfile {
  id: string;
  name: string | null;
  status: Status | null;
  maps: number;
  reduces: number;
  /** The job's totals, by Hadoop's names. */
  counters: Counters;
  evidence: EvidenceKind[];
  /** Only the properties that the model reads, with the secrets in JVM options masked. */
  properties: PropertyRecord[];
  /** The same, from the site files that were given with the run. */
  siteProperties: PropertyRecord[];
  platform: ObservedPlatform;
  /** False for tasks that were run on their own, which load fewer classes. */
  underYarn: boolean;
  /** Every attempt that was not killed. */
  tasks: TaskProfile[];
}

export interface ObservedPlatform {
  hadoop: 1 | 2 | 3 | null;
  jdk: number | null;
  cpus: number | null;
  machineMB: number | null;
  /** Whether the maps read compressed files that cannot be split. */
  compressedInput: boolean | null;
}

export interface TaskProfile {
  id: string;
  kind: TaskKind;
  status: Status | null;
  failure: Failure | null;
  seconds: number | null;
  /** A map's split as stored, or a reducer's share of the map output, uncompressed. */
  inputBytes: number | null;
  counters: Counters;
  /** A map's sort buffer and the records that went into each spill, from its log. */
  sortMB: number | null;
  spillRecords: (number | null)[] | null;
  /** A reducer's limit for segments in memory, and the most that it reserved, from its log. */
  shuffleLimitMB: number | null;
  shufflePeakMB: number | null;
  /** How many segments it fetched. */
  segments: number | null;
  peaks: Peaks;
  phases: PhaseProfile[];
  /** From a GC log or jstat. */
  heap: HeapEvidence | null;
}

export interface Peaks {
  oldMB: number | null;
  youngMB: number | null;
  heapMB: number | null;
  rssMB: number | null;
  vmemMB: number | null;
}

export type PhaseName = "map" | "shuffle" | "merge" | "reduce";

export interface Spread {
  minMB: number;
  meanMB: number;
  maxMB: number;
}

export interface PhaseProfile {
  name: PhaseName;
  seconds: number | null;
  inputRecords: number | null;
  inputBytes: number | null;
  outputRecords: number | null;
  outputBytes: number | null;
  /** Heap in use, from GC evidence. */
  heap: Spread | null;
  /** Resident memory, from the history's twelfths. */
  rss: Spread | null;
}

export interface HeapEvidence {
  collector: Collector | null;
  initialMB: number | null;
  maxMB: number | null;
  regionMB: number | null;
  collections: number;
  /** Whether loading classes set off a collection. */
  metaspaceCollected: boolean | null;
  /** All that the task allocated, apart from the sort buffer and the fetched segments. */
  allocatedMB: number;
  /** The part of that which came before the first record, where the clocks allow it to be told apart. */
  startupMB: number | null;
  /** Hadoop's own live objects, apart from its buffers. */
  frameworkMB: number;
  /** The most that user code was seen to hold; null if no collection fell while it ran. */
  heldMB: number | null;
  /** In a reducer, the most that one collection showed it to hold and a later one showed it to have let go. */
  passingMB: number;
  /** The most that user code allocated with no collection to show what it held. */
  longestGapMB: number;
  /** What user code had allocated when its held data stopped growing, and when a collection last showed it. */
  heldReachedMB: number | null;
  lastSeenMB: number | null;
  /** Pause time as a share of all time, times the eden that filled: an eden 100 times this spends 1% in pauses. */
  pressureMB: number | null;
}

/** A quantity that is `value` at `atBytes` of input, and grows as input to the power `exponent`. */
export interface Growth {
  atBytes: number;
  value: number;
  exponent: number;
  /** `fitted` takes runs or tasks of different sizes; one size gives a `prior`. */
  basis: "prior" | "fitted";
}

export interface Fits {
  /** The run whose settings and platform are the defaults of an estimate. */
  baseRun: number;
  /** Whether the memory fits rest on GC logs or jstat, or on each task's counters. Later releases may add levels. */
  evidence: "gc" | "counters" | "totals";
  inputBytes: number;
  /** One map's output by the size of its split, before the combiner. */
  mapOutputRecords: Growth;
  mapOutputBytes: Growth;
  /** Records that a combiner leaves, by the records that it is given: `[in, out]` knots. Null without a combiner. */
  combinerYield: [number, number][] | null;
  /** Distinct keys by map output records, as knots. */
  keyGroups: [number, number][];
  /** The width of a shuffled record with its framing, and how much of that is left after compression. */
  shuffleRecordBytes: number;
  compressionRatio: number | null;
  reduceOutputPerGroup: number;
  /** The key groups of a reducer whose partition is `reduce.garbage.atBytes`, and the share of its garbage that they make. */
  reducerGroups: number;
  groupGarbageShare: number;
  /** The share of the shuffle that no number of reducers divides, and the most that it may plausibly be. */
  hotKeyShare: number;
  hotKeyShareHigh: number;
  /** MB that a reducer holds of the hot key's group for each MB of the whole shuffle, and the most that it may. */
  hotKeyHeld: number;
  hotKeyHeldHigh: number;
  /** The largest partition over the mean one, in the base run. */
  skew: number;
  map: MemoryFit;
  reduce: MemoryFit;
}

/** Memory figures are in MB. A map's growth is by its split, and a reducer's by its partition. */
export interface MemoryFit {
  /** Whether GC evidence showed the garbage, and the held data. Otherwise they are priors. */
  garbageSeen: boolean;
  heldSeen: boolean;
  startupMB: number;
  startupCollects: boolean;
  frameworkMB: number;
  garbage: Growth;
  pressureMB: number;
  /** What user code holds, and the most that it may plausibly hold. An exponent of 0 is side data. */
  held: Growth;
  heldHigh: Growth;
  /** The garbage made while side data loads; 0 where the held data grows to the end. */
  heldSpanMB: number;
  startupSeconds: number;
  secondsPerMB: number;
}
