// What an engine grants a task's input and output from its heap. `maxMemory` is Runtime.maxMemory(), in bytes.
import { INT_MAX, SINGLE_SEGMENT_SHARE } from "../src/constants/upstream";
import { Field } from "./abi/graph";
import { Jvm } from "./abi/records";
import { Refusal } from "./abi/results";
import { bitIf, or, percentOf } from "./arithmetic";
import { param } from "./graph";
import { field, set } from "./lanes";
import { MB } from "./memory";

function refusedShare(name: Field, refusal: Refusal): i32 {
  return bitIf(!(param(name) >= 0 && param(name) <= 1), refusal);
}

/** Sets MergeManagerImpl's limits, or Hadoop 1's ShuffleRamManager's. Returns what they refuse, as bits of `Refusal`. */
export function grantShuffle(jvm: usize, maxMemory: f64): i32 {
  const first = param(Field.hadoop) == 1;
  const available = or(param(Field.reduceTotalBytes), first ? min(INT_MAX, maxMemory) : maxMemory);
  const limit = percentOf(available, param(Field.shuffleInputPercent));
  const single = min(INT_MAX, percentOf(limit, first ? SINGLE_SEGMENT_SHARE : param(Field.shuffleLimitPercent)));
  const threshold = percentOf(limit, param(Field.shuffleMergePercent));
  const keepPercent = param(Field.reduceInputPercent);
  const kept = first ? min(INT_MAX, percentOf(maxMemory, keepPercent)) : percentOf(limit, keepPercent);
  set(jvm, Jvm.shuffleLimitMB, limit / MB);
  set(jvm, Jvm.singleLimitMB, single / MB);
  set(jvm, Jvm.mergeThresholdMB, threshold / MB);
  set(jvm, Jvm.keepMB, kept / MB);
  const refusals =
    refusedShare(Field.shuffleInputPercent, Refusal.shuffleInputPercent) |
    refusedShare(Field.reduceInputPercent, Refusal.reduceInputPercent);
  if (first) return refusals;
  const unordered = bitIf(single >= threshold, Refusal.shuffleMergePercent);
  return refusals | refusedShare(Field.shuffleLimitPercent, Refusal.shuffleLimitPercent) | unordered;
}

/** Whether the sort buffer, and so every spill and all that follows from it, depends on the heap. */
export function sortFollowsHeap(): bool {
  return param(Field.sortHeapShare) > 0;
}

export function limitSortBuffer(jvm: usize, maxMemory: f64): void {
  const limitMB = sortFollowsHeap() ? max<f64>(1, floor((param(Field.sortHeapShare) * maxMemory) / MB)) : Infinity;
  set(jvm, Jvm.sortLimitMB, limitMB);
}

/** The sort buffer that a task gets in this JVM. */
export function grantedSortMB(jvm: usize): f64 {
  return min(param(Field.sortMB), field(jvm, Jvm.sortLimitMB));
}
