/** Constants fitted to the corpus, by `npm run fit`: those that HotSpot's timing decides and no flag states. */
export const FITTED = {
  /** Parallel: eden stops growing at this many times the sample's GC pressure. A 1% GC goal would give 100. */
  parallelEquilibrium: 161,
  /** Parallel: a survivor space over the average that survived. */
  parallelSurvivorPadding: 3.18,
  /** Parallel: free old space after a full collection, as a share of live data. */
  parallelOldSlack: 0.6,
  /** Parallel: a full collection follows when old space has less free than this many times the average promoted. */
  parallelPromotionPadding: 1.97,
  /** Serial and Parallel: the share of dead young data that a collection copies, since dead old objects point at it. */
  keptByOldGarbage: 0.422,
  /** Serial and Parallel: resident memory for each MB of heap touched, with the card table and mark bitmap. */
  generationalTouched: 0.993,
  /** G1: while much survives, the young generation is this over the square of the share that does. */
  g1CopyBudgetMB: 0.983,
  /** G1: the young generation after the first cheap pause, and its growth with each further one. */
  g1FirstYoungMB: 146,
  g1YoungGrowth: 4.05,
  /** G1: a pause lasts as long as allocating this much, and this many MB more for each MB that it copies. */
  g1PauseMB: 1.22,
  g1CopyCost: 2.83,
  /** G1: the share of eden that is in use when Remark resizes the heap. */
  g1RemarkYoung: 0.185,
  /** G1: the share of the committed heap that it keeps free. G1ReservePercent gives 0.1. */
  g1Reserve: 0.116,
  /** G1: dead data that waits for marking, as a share of live data. */
  g1DeadSegments: 0.304,
  /** G1: the share of the young generation that stays resident when an expansion moves it to the new top. */
  g1Moved: 0.75,
  /** G1: resident marking structures for each MB committed. */
  g1Touched: 0.00716,
  /** How far fetching runs from the merge threshold toward the most that may be reserved. */
  shuffleOvershoot: 0.366,
  /** Resident outside the heap in a bare task: metaspace, compiled code and stacks; more under G1, and by GC thread. */
  nonHeapMB: 70,
  g1NonHeapMB: 14.6,
  threadMB: 0.385,
  /** Parallel: old space that each MB of retained data needs if the task is not to crawl. */
  parallelHeadroom: 1.01,
  /** What a range adds, as a share, beyond the spread of a late, a usual and an early collector. */
  rangeAbove: 0.08,
  rangeBelow: 0.025,
  g1RangeAbove: 0.15,
  g1RangeBelow: 0.045,
  g1YoungWidth: 0.105,
};

export type Fitted = typeof FITTED;
