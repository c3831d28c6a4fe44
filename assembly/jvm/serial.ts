// Serial's sizing rules, which stand for CMS's too.
import { MIN_HEAP_FREE, TARGET_SURVIVOR_SHARE } from "../../src/constants/upstream";
import { Jvm } from "../abi/records";
import { jvm } from "../lanes";
import { above, add, div, max, min, mul, scale, select, splat } from "../simd";
import { heap } from "./heap";

/** DefNew lowers the tenuring age as soon as a survivor space is over TargetSurvivorRatio, a half. */
export function serialTenures(): v128 {
  return above(heap.survivorUsed, scale(heap.survivor, TARGET_SURVIVOR_SHARE));
}

/** An array goes straight to the old generation only if no collection could make room for it in eden. */
export function serialSkipsEden(arrayMB: v128): v128 {
  return above(arrayMB, heap.eden);
}

/** After a full collection the old generation is kept MinHeapFreeRatio, 40%, free, and the young follows by NewRatio. */
export function serialResize(mask: v128): void {
  heap.old = select(mask, min(jvm(Jvm.oldMaxMB), max(heap.old, scale(heap.live, 1 / (1 - MIN_HEAP_FREE)))), heap.old);
  const wanted = min(jvm(Jvm.youngMaxMB), mul(heap.old, jvm(Jvm.youngPerOld)));
  const growth = select(mask, max(splat(1), div(wanted, add(heap.eden, scale(heap.survivor, 2)))), splat(1));
  heap.eden = mul(heap.eden, growth);
  heap.survivor = mul(heap.survivor, growth);
}
