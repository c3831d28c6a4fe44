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

/** What a `verdict` column's numbers stand for. */
export const VERDICTS: readonly Verdict[] = ["fits", "at-risk", "fails"];

/** What a `symptom` column's numbers stand for. */
export const SYMPTOMS: readonly (Symptom | null)[] = [
  null,
  "heap-error",
  "gc-crawl",
  "physical-kill",
  "virtual-kill",
  "refused",
];

/** What the bits of a `causes` column stand for, lowest first. */
export const CAUSES: readonly Cause[] = [
  "invalid-setting",
  "sort-buffer-over-limit",
  "request-above-maximum",
  "virtual-memory-limit",
  "sort-buffer-exceeds-heap",
  "shuffle-buffer-exceeds-heap",
  "side-data-in-memory",
  "map-aggregation-in-memory",
  "key-group-in-memory",
  "heap-fills-container",
  "non-heap-exceeds-container",
  "node-overcommitted",
  "unknown",
];
