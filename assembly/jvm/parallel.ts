// Parallel's sizing rules: PSAdaptiveSizePolicy and PSYoungGen.
import { taskParam, tuning } from "../job";
import { jvm, Jvm } from "../lanes";
import { TaskParam, Tuning } from "../layout";
import { above, add, all, atLeast, both, div, least, most, mul, pick, scale, sub } from "../simd";
import { h, run } from "./heap";

/** InitialTenuringThreshold. */
const TENURING_AGE: f64 = 7;

export function parallelTenures(): v128 {
  return atLeast(h.collections, all(TENURING_AGE));
}

/** ParallelScavengeHeap::should_alloc_in_eden: an array that does not fit now, and is half of eden, goes to old. */
export function parallelSkipsEden(arrayMB: v128): v128 {
  return atLeast(arrayMB, scale(h.eden, 0.5));
}

/** PSAdaptiveSizePolicy::should_full_GC: old space must have room for a padded average of what is promoted. */
export function parallelPromotionRoom(): v128 {
  return scale(h.promoted, tuning(Tuning.parallelPromotionPadding));
}

export function parallelResizeOld(mask: v128): void {
  const wanted = add(scale(h.live, 1 + tuning(Tuning.parallelOldSlack)), parallelPromotionRoom());
  h.old = pick(mask, least(jvm(Jvm.oldMaxMB), most(h.old, wanted)), h.old);
}

/**
 * Eden grows while pauses take over 1% of the time: by 20% and a start-up supplement of 80%, which halves after eight
 * collections. It can move only when the empty survivor space lies next to it, which is after every second one.
 */
export function parallelResizeYoung(survivingMB: v128, promotedMB: v128): void {
  const count = h.collections;
  const youngMax = jvm(Jvm.youngMaxMB);
  const weight = most(all(0.25), div(all(1), count));
  h.survived = add(h.survived, mul(sub(survivingMB, h.survived), weight));
  h.promoted = add(h.promoted, mul(sub(promotedMB, h.promoted), weight));
  const moves = f32x4.eq(scale(count, 0.5), f32x4.floor(scale(count, 0.5)));
  if (!v128.any_true(moves)) return;
  // Survivor spaces follow a padded average once the policy has five samples, up to MinSurvivorRatio's third.
  const padded = least(
    scale(youngMax, 1.0 / 3),
    most(all(0.5), scale(h.survived, tuning(Tuning.parallelSurvivorPadding))),
  );
  h.survivor = pick(both(moves, above(count, all(4))), padded, h.survivor);

  const first = min<f64>(2, max<f64>(1, tuning(Tuning.parallelFirstGrowth) + run.timing));
  const growth = pick(above(count, all(8)), all(1.6), pick(above(count, all(2)), all(2), all(first)));
  // Copying survivors lengthens the pauses, and so moves the size at which they fall to 1%.
  const pressure = add(all(taskParam(run.task, TaskParam.pressureMB)), scale(h.survived, 0.1));
  const settled = scale(pressure, tuning(Tuning.parallelEquilibrium) * run.haste);
  const grown = least(mul(h.eden, growth), most(h.eden, settled));
  h.eden = pick(moves, least(grown, sub(youngMax, scale(h.survivor, 2))), h.eden);
}
