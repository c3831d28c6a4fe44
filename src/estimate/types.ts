import type { PhaseName } from "../profile/types.ts";
import type { ListedFile, PropertyRecord } from "../read/types.ts";

/** What to change from the sample. Whatever is left out stays as it was there. MB means MiB. */
export interface Settings {
  /** The big job's input: `36GB`, `1.5t`, or `10x` the sample's. */
  input?: string;
  /** Its files instead, so that small and unsplittable ones give the right splits. See `readListing`. */
  inputFiles?: readonly ListedFile[];
  splitMB?: number;
  sortMB?: number;
  reducers?: number;
  /** -Xmx for both kinds of task; null keeps the sample's. */
  xmxMB?: number | null;
  /** -Xms for both kinds of task; null is `unset`. */
  xmsMB?: number | null | "unset" | "xmx";
  mapXmxMB?: number;
  reduceXmxMB?: number;
  /** Pins the containers. Otherwise a changed heap gets the container that Hadoop 3 would derive for it. */
  containerMB?: number;
  /** Hadoop configuration files, applied in order over the sample's. See `readProperties`. */
  conf?: readonly (readonly PropertyRecord[])[];
  /** Hadoop properties by old or new name, applied last, as `-D` is. */
  properties?: Readonly<Record<string, string>>;
  hadoop?: 1 | 2 | 3;
  jdk?: number;
  gc?: "serial" | "parallel" | "g1" | "cms";
  nodeMemoryMB?: number;
  nodeCores?: number;
}

type Axis = "splitMB" | "sortMB" | "reducers" | "xmxMB" | "xmsMB" | "mapXmxMB" | "reduceXmxMB" | "containerMB";

/** Settings in which each dimension may be a list. The sweep is every sample against every combination. */
export type SweepSettings = Omit<Settings, Axis> & {
  [K in Axis]?: Settings[K] | readonly Exclude<Settings[K], undefined>[];
} & {
  /** Keep only this many of the configurations that fit, cheapest first. */
  top?: number;
  /** Make each run of a profile a sample of its own. */
  each?: boolean;
  /** Take the lists in step, as the columns of a table of configurations, and not in every combination. */
  paired?: boolean;
};

export type Verdict = "fits" | "at-risk" | "fails";
/** An open list: later releases may add to it. */
export type Symptom = "heap-error" | "gc-crawl" | "physical-kill" | "virtual-kill" | "refused";
/** An open list: later releases may add to it. */
export type Cause =
  | "invalid-setting"
  | "sort-buffer-over-limit"
  | "request-above-maximum"
  | "sort-buffer-exceeds-heap"
  | "shuffle-buffer-exceeds-heap"
  | "key-group-in-memory"
  | "map-aggregation-in-memory"
  | "side-data-in-memory"
  | "heap-fills-container"
  | "non-heap-exceeds-container"
  | "virtual-memory-limit"
  | "node-overcommitted"
  | "unknown";

/** Each is for the worst task of its kind. */
export interface Figures {
  oldMB: number;
  youngMB: number;
  /** The whole heap at one moment. */
  heapMB: number;
  rssMB: number;
  /** The smallest -Xmx that holds the task's live data without an error or a crawl. */
  minHeapMB: number;
  vmemMB: number;
  /** The heap and the granted container that the verdict judged. Hadoop 1 has no container: 0. */
  xmxMB: number;
  containerMB: number;
}

export interface TaskSummary extends Figures {
  tasks: number;
  /** `[low, high]`, meant to hold 90% of real runs. */
  range: Record<keyof Figures, [number, number]>;
  verdict: Verdict;
  symptom: Symptom | null;
  /** What would fail it, earliest first; empty where it fits. */
  causes: Cause[];
}

export interface MapSummary extends TaskSummary {
  spills: number;
}

export interface PhaseEstimate {
  name: PhaseName;
  oldMB: number;
  youngMB: number;
  heapMB: number;
  rssMB: number;
  /** Live in this phase: Hadoop's sort buffer or fetched segments, and what user code holds. */
  bufferMB: number;
  heldMB: number;
}

export interface MapDataflow {
  inputBytes: number;
  outputRecords: number;
  outputBytes: number;
  /** The final file, after the combiner and the codec. */
  materializedRecords: number;
  materializedBytes: number;
  mergePasses: number;
  spilledRecords: number;
}

export interface ReduceDataflow {
  /** As fetched, so compressed where the map output is. */
  shuffleBytes: number;
  /** One map's output for this reducer, uncompressed. */
  segmentBytes: number;
  shuffleTo: "memory" | "disk";
  memoryLimitBytes: number;
  inMemoryMerges: number;
  onDiskMerges: number;
  finalMergePasses: number;
  inputRecords: number;
  inputGroups: number;
  outputRecords: number;
}

export interface MapEstimate extends MapSummary {
  phases: PhaseEstimate[];
  dataflow: MapDataflow;
}

export interface ReduceEstimate extends TaskSummary {
  phases: PhaseEstimate[];
  dataflow: ReduceDataflow;
}

/** Sums over all maps. */
export interface JobTotals {
  inputBytes: number;
  mapOutputRecords: number;
  mapOutputBytes: number;
  spills: number;
  shuffleRecords: number;
  shuffleBytes: number;
}

export interface EffectiveSetting {
  value: number | string | boolean | null;
  origin: string;
}

export interface Estimate {
  map: MapEstimate;
  /** Null for a map-only job. */
  reduce: ReduceEstimate | null;
  totals: JobTotals;
  /** Each value that the estimate used and where it came from, by names such as `sortMB` and `mapContainerMB`. */
  effective: Record<string, EffectiveSetting>;
  /** What had to be assumed, one sentence each, with the flag or file that would settle it. */
  assumptions: string[];
}

/** One configuration of a sweep. It carries the sweep's other settings too, so it can be passed to `estimate`. */
export interface SweepRow extends Settings {
  sample: string;
  splitMB: number;
  sortMB: number;
  reducers: number;
  /** Null where maps and reducers keep different heaps; each has its own `xmxMB`. */
  xmxMB: number | null;
  /** Containers times their running time, roughly: what `top` ranks by. */
  costGBHours: number;
  map: MapSummary;
  reduce: TaskSummary | null;
}

type Ranged = "old" | "young" | "heap" | "rss" | "minHeap" | "vmem";

/** One value a row. `verdict` and `symptom` index `VERDICTS` and `SYMPTOMS`; bit n of `causes` is `CAUSES[n]`. */
export type TaskColumns = Record<keyof Figures | "tasks" | `${Ranged}${"Low" | "High"}MB`, Float32Array> & {
  verdict: Uint8Array;
  symptom: Uint8Array;
  causes: Uint32Array;
};

/** A map-only row has 0 reduce tasks. In `xmxMB` and `xmsMB`, 0 stands for the row's null, and -1 for its "xmx". */
export interface SweepColumns {
  /** An index into `samples`. */
  sample: Uint32Array;
  splitMB: Float64Array;
  sortMB: Float32Array;
  reducers: Float32Array;
  xmxMB: Float32Array;
  xmsMB: Float32Array;
  costGBHours: Float32Array;
  map: TaskColumns & { spills: Float32Array };
  reduce: TaskColumns;
}

export interface SweepResult {
  /** How many were evaluated. */
  configurations: number;
  /** How many rows were kept: all of them, unless `top` was given. */
  length: number;
  samples: string[];
  columns: SweepColumns;
  assumptions: string[];
  row(index: number): SweepRow;
  rows(): IterableIterator<SweepRow>;
}

/** The four figures that FMEM's experiment scores. */
export type ScoredFigure = "oldMB" | "youngMB" | "heapMB" | "rssMB";

/** One sample's estimate of one big run, for one kind of task. A figure that the run's files do not show is null. */
export interface EvaluatedPair {
  sample: string;
  measured: string;
  task: "map" | "reduce";
  estimated: Record<ScoredFigure, number>;
  real: Record<ScoredFigure, number | null>;
  verdict: Verdict;
}

/** |estimated - real| / real, in percent. As in the paper, it is 100 where the real figure is 0. */
export interface RelativeError {
  pairs: number;
  meanPercent: number;
  deviationPercent: number;
}

export interface Evaluation {
  map: Record<ScoredFigure, RelativeError | null>;
  reduce: Record<ScoredFigure, RelativeError | null>;
  pairs: EvaluatedPair[];
}
