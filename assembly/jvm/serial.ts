// Serial's sizing rules, which stand for CMS's too.
import { jvm, Jvm } from "../lanes";
import { above, add, all, div, least, most, mul, pick, scale } from "../simd";
import { h } from "./heap";

/** DefNew lowers the tenuring age as soon as a survivor space is over TargetSurvivorRatio, a half. */
export function serialTenures(): v128 {
  return above(h.survivorUsed, scale(h.survivor, 0.5));
}

/** An array goes straight to the old generation only if no collection could make room for it in eden. */
export function serialSkipsEden(arrayMB: v128): v128 {
  return above(arrayMB, h.eden);
}

/** After a full collection the old generation is kept MinHeapFreeRatio, 40%, free, and the young follows by NewRatio. */
export function serialResize(mask: v128): void {
  h.old = pick(mask, least(jvm(Jvm.oldMaxMB), most(h.old, scale(h.live, 1 / 0.6))), h.old);
  const wanted = least(jvm(Jvm.youngMaxMB), mul(h.old, jvm(Jvm.youngPerOld)));
  const growth = pick(mask, most(all(1), div(wanted, add(h.eden, scale(h.survivor, 2)))), all(1));
  h.eden = mul(h.eden, growth);
  h.survivor = mul(h.survivor, growth);
}
