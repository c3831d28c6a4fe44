// What the scalar stages hand to the vector stage: one f32 record of each kind a task.

/** One task's JVM and container before it has done any work. */
export enum Jvm {
  xmxMB,
  containerMB,
  /** Bits of `Cause`, as i32. */
  refused,
  heapMB,
  maxMemoryMB,
  initialMB,
  floorMB,
  youngMaxMB,
  oldMaxMB,
  edenMB,
  survivorMB,
  oldMB,
  regionMB,
  /** Beside long-lived data of some size, a heap needs min(youngCapMB, youngBaseMB + youngPerOld * size). */
  youngPerOld,
  youngBaseMB,
  youngCapMB,
  fixedYoung,
  shuffleLimitMB,
  singleLimitMB,
  mergeThresholdMB,
  keepMB,
  /** The largest sort buffer that the allocator grants. */
  sortLimitMB,
  rssFullMB,
  vmemMB,
  heapFillsContainer,
  tasksPerNode,
  COUNT,
}

/** What the heap of the worst task of one vertex has to carry. */
export enum Load {
  tasks,
  spills,
  /** Bits of `Cause`, as i32, for sort settings that MapOutputBuffer refuses. */
  refused,
  sortBufferMB,
  allocatedMB,
  /** What opening the streams of fetches and of spills allocates. */
  inputStreamsMB,
  outputStreamsMB,
  /** What would be retained if nothing capped it. */
  retainedLowMB,
  retainedMB,
  retainedHighMB,
  childMB,
  childHighMB,
  /** What ranges add, as shares, for the distance from the sample: at their bottom and at their top. */
  rangeBelow,
  rangeAbove,
  /** Retained for the hot key alone. */
  groupMB,
  groupHighMB,
  /** The group that a record of another key is usually in, over the hot key's. */
  otherGroupShare,
  /** One producer's output for the largest partition, for one without the hot key, and for the largest at worst. */
  segmentMB,
  typicalSegmentMB,
  segmentHighMB,
  segments,
  /** Of all tasks together, of the worst one, and of one more level of merging the input of all. */
  seconds,
  worstSeconds,
  mergeSeconds,
  COUNT,
}
