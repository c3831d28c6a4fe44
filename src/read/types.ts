// What the readers find in a run's files. Sizes are bytes and clock times are epoch milliseconds unless the name says
// otherwise. `null` means that the files do not say.
import type { PropertyRecord } from "../model/files.ts";
import type { Collector, Hint } from "../model/platform.ts";
import type { TaskKind } from "../model/tasks.ts";

export interface ReadResult {
  runs: RunRecord[];
  /** The properties of XML files that belong to no job, in the order of the files. Unfiltered: may hold secrets. */
  siteProperties: PropertyRecord[];
  savedProfiles: SavedProfile[];
  warnings: string[];
}

export interface SavedProfile {
  name: string;
  json: unknown;
}

export type Status = "SUCCEEDED" | "FAILED" | "KILLED";
/** A Rumen trace and a History Server's replies count as `history`. Later releases may add kinds. */
export type EvidenceKind = "history" | "console" | "configuration" | "task-log" | "gc-log" | "jstat" | "node-log";

/** Keyed by Hadoop's enum names, such as MAP_OUTPUT_BYTES, HDFS_BYTES_READ and BYTES_READ. User counters are dropped. */
export type Counters = Record<string, number>;

export interface RunRecord {
  /** `job_…`, or `job_unknown` where no file names it. Two runs from different folders can share an id. */
  id: string;
  name: string | null;
  /** Only a history or the console states it. */
  status: Status | null;
  /** As the history declares them; where it declares none, the distinct tasks seen. */
  maps: number;
  reduces: number;
  uber: boolean;
  /** As written in the history; otherwise summed over one successful attempt a task, with `*_MAX` by maximum. */
  counters: Counters;
  /** From the job's configuration XML. Unfiltered: may hold secrets. */
  properties: PropertyRecord[];
  /** Maps first, then by task index and attempt. */
  attempts: AttemptRecord[];
  evidence: EvidenceKind[];
  /** The names of the files that make up the run. */
  files: string[];
  /** What its history says of each failure, by the id of the attempt or job. Unfiltered: may hold secrets. */
  diagnostics: Map<string, string>;
  /** From the history and the logs only. `guessHadoopVersion(properties)` is surer where it answers. */
  hadoop: Hint<1 | 2 | 3> | null;
  jdk: Hint<number> | null;
}

export type FailureKind = "heap-error" | "gc-overhead" | "physical-kill" | "virtual-kill" | "other";

/** `sort-buffer` is the allocation of the map output buffer; `merge` is the final merge of either kind of task. */
export type FailurePhase = "sort-buffer" | "map" | "spill" | "shuffle" | "merge" | "reduce";

/** The error's text is not kept, since it can hold a command line. */
export interface Failure {
  kind: FailureKind;
  phase: FailurePhase | null;
}

export interface AttemptRecord {
  /** `attempt_…`; the container's id or folder where the logs never name the attempt. */
  id: string;
  kind: TaskKind;
  /** Null where the logs never name the attempt. */
  taskIndex: number | null;
  containerId: string | null;
  /** Null for an attempt that had not ended when the files were written. */
  status: Status | null;
  failure: Failure | null;
  /** The history's times; without a history, the log's. Only the log's are on the same clock as `log` and `gc`. */
  startMs: number | null;
  finishMs: number | null;
  mapFinishMs: number | null;
  shuffleFinishMs: number | null;
  sortFinishMs: number | null;
  counters: Counters;
  /** Mean resident KiB in each twelfth of progress, -1 where never reached; empty without a history. */
  physMemKbytes: number[];
  log?: TaskLog;
  gc?: GcLog;
  jstat?: Jstat;
  monitored?: Monitored;
}

/** The most that a NodeManager saw a container's processes use, and its kill. */
export interface Monitored {
  rssBytes: number;
  vmemBytes: number;
  failure: Failure | null;
}

/** `syslog` and `syslog.shuffle` together. Times are the log's local clock, read as if it were UTC. */
export interface TaskLog {
  firstMs: number | null;
  lastMs: number | null;
  /** Whether YARN started the task, rather than a local runner. */
  yarnChild: boolean;
  /** Summed over the pieces of a combined split. */
  splitBytes: number | null;
  /** Whether the split is of a file that cannot be split, by its codec's suffix. */
  unsplittable: boolean | null;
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

export type GcKind = "young" | "mixed" | "full" | "remark" | "cleanup";

export interface GcLog {
  collector: Collector | null;
  jdk: number | null;
  initialHeapBytes: number | null;
  maxHeapBytes: number | null;
  regionBytes: number | null;
  machineMemoryBytes: number | null;
  cpus: number | null;
  /** The memory and collector flags of JDK 8's `CommandLine flags` line, as `-XX:…` words. */
  flags: string[];
  events: GcEvent[];
  exit: HeapSummary | null;
}

/** One pause that printed the whole heap's size. Under G1, old includes humongous and archive regions. */
export interface GcEvent {
  kind: GcKind;
  /** When the pause began, as is `wallMs`. */
  uptimeSeconds: number | null;
  /** The local clock, read as if it were UTC, like a TaskLog's times. */
  wallMs: number | null;
  cause: string | null;
  pauseSeconds: number | null;
  heapBeforeBytes: number;
  heapAfterBytes: number;
  heapCapacityBytes: number | null;
  youngBeforeBytes: number | null;
  youngAfterBytes: number | null;
  /** Eden and one survivor space; under G1, the next eden and the survivors now in use. */
  youngCapacityBytes: number | null;
  oldBeforeBytes: number | null;
  oldAfterBytes: number | null;
  /** After the pause: the eden that fills next. */
  edenCapacityBytes: number | null;
  survivorAfterBytes: number | null;
  humongousBeforeBytes: number | null;
  humongousAfterBytes: number | null;
}

/** The `Heap` block that the JVM prints as it exits. */
export interface HeapSummary {
  uptimeSeconds: number | null;
  youngUsedBytes: number | null;
  youngCapacityBytes: number | null;
  edenUsedBytes: number | null;
  edenCapacityBytes: number | null;
  oldUsedBytes: number | null;
  oldCapacityBytes: number | null;
  heapUsedBytes: number;
  heapCapacityBytes: number;
  /** The permanent generation before JDK 8. */
  metaspaceUsedBytes: number | null;
  metaspaceCommittedBytes: number | null;
}

export interface Jstat {
  rows: JstatRow[];
}

export interface JstatRow {
  /** The `Timestamp` column of `jstat -t`. */
  uptimeSeconds: number | null;
  edenUsedBytes: number;
  edenCapacityBytes: number;
  /** Both survivor spaces together. */
  survivorUsedBytes: number;
  survivorCapacityBytes: number;
  oldUsedBytes: number;
  oldCapacityBytes: number;
  /** The permanent generation before JDK 8. */
  metaspaceUsedBytes: number | null;
  metaspaceCapacityBytes: number | null;
  youngCollections: number | null;
  youngSeconds: number | null;
  fullCollections: number | null;
  fullSeconds: number | null;
}
