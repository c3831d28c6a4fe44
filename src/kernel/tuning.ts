import type { TuningValues } from "./job.ts";

/** The constants that HotSpot's timing decides and no flag states. `npm run fit` fits them to the corpus. */
export const TUNING: TuningValues = {
  /** Parallel: how much eden grows at the second collection, where start-up's pauses make doubling uncertain. */
  parallelFirstGrowth: 1.99,
  /** Parallel: eden stops growing at this many times the sample's GC pressure. A 1% GC goal would give 100. */
  parallelEquilibrium: 150,
  /** Parallel: a survivor space over the average that survived. */
  parallelSurvivorPadding: 3.12,
  /** Parallel: free old space after a full collection, as a share of live data. */
  parallelOldSlack: 0.6,
  /** Parallel: dead copies that racing GC threads leave in the old generation, of the sort buffer and of segments. */
  parallelBufferCopies: 1,
  parallelSegmentCopies: 0.196,
  /** Serial and Parallel: resident memory for each MB of heap touched, with the card table and mark bitmap. */
  generationalTouched: 0.983,
  /** G1: while much survives, the young generation is this over the square of the share that does. */
  g1CopyBudgetMB: 0.984,
  /** G1: the young generation after the first cheap pause, and its growth with each further one. */
  g1FirstYoungMB: 134,
  g1YoungGrowth: 4.81,
  /** G1: the share of start-up that pauses take. */
  g1StartupPauses: 0.0156,
  /** G1: a pause lasts as long as allocating this much, and this many MB more for each MB that it copies. */
  g1PauseMB: 0.366,
  g1CopyCost: 4.16,
  /** G1: the share of eden that is in use when Remark resizes the heap. */
  g1RemarkYoung: 0.179,
  /** G1: the share of the committed heap that it keeps free. G1ReservePercent gives 0.1. */
  g1Reserve: 0.11,
  /** G1: dead data that waits for marking, as a share of live data. */
  g1DeadSegments: 0.0938,
  /** G1: the share of the young generation that stays resident when an expansion moves it to the new top. */
  g1Moved: 1,
  /** G1: resident marking structures for each MB committed. */
  g1Touched: 0.00391,
  /** How far fetching runs from the merge threshold toward the most that may be reserved. */
  shuffleOvershoot: 0.8,
  /** Resident outside the heap in a bare task: metaspace, compiled code and stacks; more under G1, and by GC thread. */
  nonHeapMB: 64.5,
  g1NonHeapMB: 15.6,
  threadMB: 1.92,
  /** Long-lived space that each MB of held data needs if the task is not to crawl, by collector. */
  g1Headroom: 1.05,
  parallelHeadroom: 0.95,
  serialHeadroom: 0.8,
  /** What a range adds, as a share, beyond the spread of a late, a usual and an early collector. */
  rangeWidth: 0.05,
  g1RangeWidth: 0.1,
};
