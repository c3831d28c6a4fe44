// How much of the shuffle is in a reducer's heap at once: MergeManagerImpl's reservations, four reducers at a time.
import { param, taskParam, tuning } from "../job";
import { isG1 } from "../jvm/collector";
import { footprintMB } from "../jvm/g1";
import { run } from "../jvm/heap";
import { jvm, Jvm, Load, work } from "../lanes";
import { Collector, Param, REDUCE_AT, TaskParam, Tuning } from "../layout";
import { above, add, all, atLeast, least, mul, pick, scale, sub, wholeTimes } from "../simd";

/**
 * A segment over the single limit streams to disk, so the reducer with the most data need not be the one with the
 * fullest heap. The riskiest segment is one just under the limit.
 */
export function segmentMB(): v128 {
  const typical = work(Load.typicalSegmentMB);
  const limit = jvm(Jvm.singleLimitMB);
  if (run.timing < 0) return typical;
  if (run.timing == 0) return pick(atLeast(limit, work(Load.segmentMB)), work(Load.segmentMB), typical);
  return pick(atLeast(limit, scale(typical, 0.9)), least(work(Load.segmentHighMB), limit), work(Load.segmentHighMB));
}

/**
 * A merge starts at the threshold and frees nothing until it ends, while fetching goes on to the limit. From Hadoop 2
 * the check ignores the size asked for, so one segment overshoots. Hadoop 1 also merges at a count of segments.
 */
export function reservedPeakMB(oneMB: v128, totalMB: v128): v128 {
  const first = param(Param.hadoop) == 1;
  const threshold = jvm(Jvm.mergeThresholdMB);
  const highest = first ? jvm(Jvm.shuffleLimitMB) : add(jvm(Jvm.shuffleLimitMB), oneMB);
  const overshoot: f64 = run.timing == 0 ? tuning(Tuning.shuffleOvershoot) : run.timing > 0 ? 1 : 0;
  const peak = least(totalMB, add(threshold, scale(sub(highest, threshold), overshoot)));
  const count = param(Param.inMemoryMergeThreshold);
  return first && count > 0 ? least(peak, scale(oneMB, 2 * count)) : peak;
}

/**
 * Each segment is one array, which must fit whole in old or in eden, or under G1 in contiguous regions. Only a run with
 * early timing meets the overshoot, a shrunken eden and fragmentation.
 */
export function overflows(oneMB: v128): v128 {
  const worst = run.timing > 0;
  const framework = all(taskParam(REDUCE_AT, TaskParam.frameworkMB));
  const reserved = add(wholeTimes(jvm(Jvm.shuffleLimitMB), oneMB), all(worst && param(Param.hadoop) > 1 ? 1 : 0));
  const segments = least(f32x4.ceil(sub(work(Load.segments), all(0.01))), reserved);
  if (isG1()) {
    const spare = worst ? add(scale(jvm(Jvm.heapMB), 0.05), oneMB) : all(0);
    return above(add(add(mul(segments, footprintMB(oneMB)), framework), spare), jvm(Jvm.heapMB));
  }
  const eden = scale(jvm(Jvm.youngMaxMB), !worst ? 0.8 : run.collector == Collector.parallel ? 1.0 / 3 : 0.6);
  return above(segments, add(wholeTimes(sub(jvm(Jvm.oldMaxMB), framework), oneMB), wholeTimes(eden, oneMB)));
}
