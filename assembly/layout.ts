// The layout of all that crosses the WASM boundary. This file is both AssemblyScript and TypeScript.
// Sizes are MB unless the name says bytes, flags are 0 or 1, and 0 stands for "unset".

/** A job's numbers, one f64 each. They are grouped by the first stage that reads them, which a sweep relies on. */
export enum Param {
  // Splits.
  splitBytes,
  splitMinBytes,
  splitMaxBytes,
  blockBytes,
  requestedMaps,
  newApi,
  combinesFiles,
  /** How many `FileGroup` records follow the block. */
  fileGroups,
  // A map's dataflow.
  hadoop,
  sortMB,
  sortFactor,
  spillPercent,
  recordPercent,
  minSpillsForCombine,
  combiner,
  growthAtBytes,
  outputRecords,
  outputRecordsExponent,
  outputBytes,
  outputBytesExponent,
  shuffleRecordBytes,
  compressionRatio,
  // Partitions.
  reducers,
  hotKeyShare,
  hotKeyShareHigh,
  /** MB held for the hot key for each MB of the whole shuffle, and the most that it may plausibly be. */
  hotKeyHeld,
  hotKeyHeldHigh,
  reduceOutputPerGroup,
  /** The share of a reducer's garbage that comes with each key group, and the groups of a reducer in the sample. */
  groupGarbageShare,
  sampleGroups,
  // JVMs and containers.
  jdk,
  shuffleInputPercent,
  shuffleLimitPercent,
  shuffleMergePercent,
  reduceInputPercent,
  reduceTotalBytes,
  inMemoryMergeThreshold,
  heapRatio,
  minAllocationMB,
  maxAllocationMB,
  allocationStepMB,
  physicalCheck,
  virtualCheck,
  virtualRatio,
  nodeManagerMB,
  nodeMB,
  COUNT,
}

/** The numbers that each kind of task has for itself. */
export enum TaskParam {
  /** The heap in the job's JVM options, and the one asked for instead. */
  configuredXmxMB,
  xmxMB,
  /** `XMS_AS_XMX` follows the heap. */
  xmsMB,
  /** The container in the job's configuration, and the one pinned instead. */
  memoryMB,
  containerMB,
  slots,
  collector,
  youngMB,
  newRatio,
  survivorRatio,
  regionMB,
  gcThreads,
  /** The memory that the JVM believes its machine has. */
  ramMB,
  // What the sample showed. A map's growth is by its split, and a reducer's by its partition.
  startupMB,
  /** Whether class loading passes the metaspace threshold, and so collects, before the first record. */
  startupCollects,
  /** The shares of eden that threads reserve as TLABs and never touch, as the JVM starts and as it ends. */
  startWaste,
  exitWaste,
  frameworkMB,
  growthAtBytes,
  garbageMB,
  garbageExponent,
  /** How many times more or less garbage there may be. */
  garbageDoubt,
  pressureMB,
  heldMB,
  heldExponent,
  heldHighMB,
  heldHighExponent,
  /** The garbage that is made while the held data builds up; 0 if it builds up to the end. */
  heldSpanMB,
  /** Resident memory outside the heap, beyond a bare task's. */
  extraMB,
  /** Address space beyond the heap and the collector's tables. */
  reservedMB,
  /** How much wider than with GC logs the ranges must be. */
  doubt,
  startupSeconds,
  secondsPerMB,
  COUNT,
}

/** The model's fitted constants. `src/kernel/tuning.ts` holds their values and says what each one means. */
export enum Tuning {
  parallelFirstGrowth,
  parallelEquilibrium,
  parallelSurvivorPadding,
  parallelOldSlack,
  parallelBufferCopies,
  parallelSegmentCopies,
  parallelPromotionPadding,
  keptByOldGarbage,
  generationalTouched,
  g1CopyBudgetMB,
  g1FirstYoungMB,
  g1YoungGrowth,
  g1StartupPauses,
  g1PauseMB,
  g1CopyCost,
  g1RemarkYoung,
  g1Reserve,
  g1DeadSegments,
  g1Moved,
  g1Touched,
  shuffleOvershoot,
  nonHeapMB,
  g1NonHeapMB,
  threadMB,
  g1Headroom,
  parallelHeadroom,
  serialHeadroom,
  rangeAbove,
  rangeBelow,
  g1RangeAbove,
  g1RangeBelow,
  g1YoungWidth,
  COUNT,
}

/** A curve has one knot, the natural logarithm of its value, at each power of two of its argument. */
export const KNOTS = 48;

// A job is one block of f64: its params, the two tasks', the tuning, and two curves.
export const MAP_AT = Param.COUNT;
export const REDUCE_AT = MAP_AT + TaskParam.COUNT;
export const TUNING_AT = REDUCE_AT + TaskParam.COUNT;
export const COMBINER_CURVE_AT = TUNING_AT + Tuning.COUNT;
export const KEY_CURVE_AT = COMBINER_CURVE_AT + KNOTS;
export const JOB_SIZE = KEY_CURVE_AT + KNOTS;

export const XMS_AS_XMX = -1;

/** Input files of one size, as f64. The count may be a fraction where a sample's files are scaled up. */
export enum FileGroup {
  bytes,
  count,
  splittable,
  COUNT,
}

/** One dimension of a sweep, as i32. Its values, f64, go to one or two places in the job block. */
export enum Axis {
  target,
  secondTarget,
  length,
  valuesPointer,
  COUNT,
}

export enum Collector {
  serial,
  parallel,
  g1,
  cms,
}

export enum Combiner {
  none,
  newApi,
  oldApi,
}

/** The results for one kind of task: one f32 column each. */
export enum Column {
  oldMB,
  youngMB,
  heapMB,
  rssMB,
  minHeapMB,
  vmemMB,
  oldLowMB,
  youngLowMB,
  heapLowMB,
  rssLowMB,
  minHeapLowMB,
  vmemLowMB,
  oldHighMB,
  youngHighMB,
  heapHighMB,
  rssHighMB,
  minHeapHighMB,
  vmemHighMB,
  xmxMB,
  containerMB,
  tasks,
  spills,
  verdict,
  symptom,
  causes,
  costGBHours,
  /** Resident memory, at the top of its range, if the task touches the whole of its heap. */
  rssFullMB,
  /** The running time of all tasks together, and of the worst one. */
  seconds,
  worstSeconds,
  COUNT,
}

export enum Verdict {
  fits,
  atRisk,
  fails,
}

export enum Symptom {
  none,
  heapError,
  gcCrawl,
  physicalKill,
  virtualKill,
  refused,
}

/** Bit numbers in the `causes` column, in the order in which a task would meet them. */
export enum Cause {
  invalidSetting,
  sortBufferOverLimit,
  requestAboveMaximum,
  virtualMemoryLimit,
  sortBufferExceedsHeap,
  shuffleBufferExceedsHeap,
  sideDataInMemory,
  mapAggregationInMemory,
  keyGroupInMemory,
  heapFillsContainer,
  nonHeapExceedsContainer,
  nodeOvercommitted,
  unknown,
}

/** The sizes of one JVM's heap, in bytes, as f64. */
export enum Geometry {
  heap,
  initialHeap,
  youngMax,
  oldMax,
  initialEden,
  initialSurvivor,
  initialOld,
  /** The largest eden and survivor space that the JVM reports as it starts. */
  edenMax,
  survivorMax,
  maxMemory,
  region,
  COUNT,
}

/** The dataflow of one configuration, as f64. */
export enum Detail {
  splitBytes,
  totalInputBytes,
  totalOutputRecords,
  totalOutputBytes,
  totalSpills,
  totalShuffleRecords,
  totalShuffleBytes,
  mapInputBytes,
  mapOutputRecords,
  mapOutputBytes,
  mapMaterializedRecords,
  mapMaterializedBytes,
  mapMergePasses,
  mapSpilledRecords,
  shuffleBytes,
  segmentBytes,
  shuffleToMemory,
  memoryLimitBytes,
  inMemoryMerges,
  onDiskMerges,
  finalMergePasses,
  reduceInputRecords,
  reduceInputGroups,
  reduceOutputRecords,
  mapStreamsMB,
  reduceStreamsMB,
  COUNT,
}

/** One phase of one configuration, as f64. There are five: map and merge, then shuffle, merge and reduce. */
export enum Phase {
  oldMB,
  youngMB,
  heapMB,
  rssMB,
  bufferMB,
  heldMB,
  COUNT,
}
export const MAP_PHASES = 2;
export const PHASES = 5;

/** Where one kind of task's results are after a call, as i32. */
export enum Output {
  /** Columns of TABLE_LENGTH results each. */
  tablePointer,
  /** For each configuration, the place of its result in the table. */
  placesPointer,
  /** How many places were taken before the call, and how many are now. */
  earlier,
  kept,
  COUNT,
}

/** In place of the cost that a sweep's rows must be under. */
export const EVERY_ROW = -1;
/** The most configurations in one call. */
export const BATCH = 8192;
/** The odd vectors keep the columns off one set of the cache. */
export const TABLE_LENGTH = 65536 + 20;
export const MAX_AXES = 32;
