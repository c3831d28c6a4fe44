// Four configurations at a time. A comparison gives a mask, and `pick` chooses by it lane by lane.

export function all(value: f64): v128 {
  return f32x4.splat(<f32>value);
}
export function add(a: v128, b: v128): v128 {
  return f32x4.add(a, b);
}
export function sub(a: v128, b: v128): v128 {
  return f32x4.sub(a, b);
}
export function mul(a: v128, b: v128): v128 {
  return f32x4.mul(a, b);
}
export function div(a: v128, b: v128): v128 {
  return f32x4.div(a, b);
}
export function scale(a: v128, factor: f64): v128 {
  return f32x4.mul(a, all(factor));
}
export function least(a: v128, b: v128): v128 {
  return f32x4.pmin(a, b);
}
export function most(a: v128, b: v128): v128 {
  return f32x4.pmax(a, b);
}
export function positive(a: v128): v128 {
  return f32x4.pmax(a, all(0));
}
export function above(a: v128, b: v128): v128 {
  return f32x4.gt(a, b);
}
export function atLeast(a: v128, b: v128): v128 {
  return f32x4.ge(a, b);
}
export function both(a: v128, b: v128): v128 {
  return v128.and(a, b);
}
export function pick(mask: v128, then: v128, otherwise: v128): v128 {
  return v128.bitselect(then, otherwise, mask);
}
/** The value where the mask is set, and 0 elsewhere. */
export function when(mask: v128, value: v128): v128 {
  return v128.and(mask, value);
}
export function unless(mask: v128, value: v128): v128 {
  return v128.andnot(value, mask);
}

/** How many whole pieces fit. The nudge keeps an exact fit from being lost to rounding. */
export function wholeTimes(room: v128, piece: v128): v128 {
  return f32x4.floor(add(div(room, piece), all(0.001)));
}
