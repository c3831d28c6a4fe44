/** Constants fitted to the corpus, by `npm run fit`: those that HotSpot's timing decides and no flag states. */
export const FITTED = {
  /** Parallel: eden stops growing at this many times the sample's GC pressure. A 1% GC goal would give 100. */
  parallelEquilibrium: 156,
  /** Parallel: a survivor space over the average that survived. */
  parallelSurvivorPadding: 3.42,
  /** Parallel: free old space after a full collection, as a share of live data. */
  parallelOldSlack: 0.397,
  /** Parallel: a full collection follows when old space has less free than this many times the average promoted. */
  parallelPromotionPadding: 2.08,
  /** Serial and Parallel: the share of dead young data that a collection copies, since dead old objects point at it. */
  keptByOldGarbage: 0.311,
  /** Serial and Parallel: resident memory for each MB of heap touched, with the card table and mark bitmap. */
  generationalTouched: 0.989,
  /** G1: while much survives, the young generation is this over the square of the share that does. */
  g1CopyBudgetMB: 0.986,
  /** G1: the young generation after the first cheap pause, and its growth with each further one. */
  g1FirstYoungMB: 153,
  g1YoungGrowth: 4,
  /** G1: a pause lasts as long as allocating this much, and this many MB more for each MB that it copies. */
  g1PauseMB: 1.3,
  g1CopyCost: 4.42,
  /** G1: the share of eden that is in use when Remark resizes the heap. */
  g1RemarkYoung: 0.19,
  /** G1: the share of the committed heap that it keeps free. G1ReservePercent gives 0.1. */
  g1Reserve: 0.12,
  /** G1: dead data that waits for marking, as a share of live data. */
  g1DeadSegments: 0.376,
  /** G1: the share of the young generation that stays resident when an expansion moves it to the new top. */
  g1Moved: 0.707,
  /** G1: resident marking structures for each MB committed. */
  g1Touched: 0.00607,
  /** How far fetching runs from the merge threshold toward the most that may be reserved. */
  shuffleOvershoot: 0.282,
  /** Resident outside the heap in a bare task: metaspace, compiled code and stacks; more under G1, and by GC thread. */
  nonHeapMB: 69.9,
  g1NonHeapMB: 14.5,
  threadMB: 0.5,
  /** Long-lived space that each MB of retained data needs if the task is not to crawl, by collector. */
  g1Headroom: 0.9,
  parallelHeadroom: 1.01,
  /** What a range adds, as a share, beyond the spread of a late, a usual and an early collector. */
  rangeAbove: 0.105,
  rangeBelow: 0.035,
  g1RangeAbove: 0.16,
  g1RangeBelow: 0.07,
  g1YoungWidth: 0.11,
};

export type Fitted = typeof FITTED;
