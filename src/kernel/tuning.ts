import type { TuningValues } from "./job.ts";

/** The constants that HotSpot's timing decides and no flag states. `npm run fit` fits them to the corpus. */
export const TUNING: TuningValues = {
  /** Parallel: how much eden grows at the second collection, where start-up's pauses make doubling uncertain. */
  parallelFirstGrowth: 1.6,
  /** Parallel: eden stops growing at this many times the sample's GC pressure. A 1% GC goal would give 100. */
  parallelEquilibrium: 150,
  /** Parallel: a survivor space over the average that survived. */
  parallelSurvivorPadding: 1.5,
  /** Parallel: free old space after a full collection, as a share of live data. */
  parallelOldSlack: 0.6,
  /** Parallel: dead copies of the sort buffer that racing GC threads leave in the old generation. */
  parallelCopies: 1,
  /** Serial and Parallel: resident memory for each MB of heap touched, with the card table and mark bitmap. */
  parallelTouched: 1.02,
  /** G1: the survivors that it plans to copy in one pause. */
  g1CopyBudgetMB: 4,
  /** G1: the share of the uncommitted heap that one expansion takes. */
  g1Expansion: 0.3,
  /** G1: the share of the largest young size that it takes after the first cheap pause. */
  g1FirstJump: 0.8,
  /** G1: the share of the committed heap that it keeps free. G1ReservePercent gives 0.1. */
  g1Reserve: 0.11,
  /** G1: dead data that waits for marking, as a share of live data. */
  g1DeadSegments: 0.15,
  /** G1: resident marking structures and stray regions for each MB committed. */
  g1Touched: 0.04,
  /** Long-lived space that each MB of held data needs if the task is not to crawl, by collector. */
  g1Headroom: 1.05,
  parallelHeadroom: 0.95,
  serialHeadroom: 0.8,
  /** How far fetching runs from the merge threshold toward the most that may be reserved. */
  shuffleOvershoot: 0.8,
  /** What a range adds, as a share, beyond the spread of a late, a usual and an early collector. */
  rangeWidth: 0.05,
};
