// Four configurations at a time. A comparison gives a mask, and `select` chooses by it lane by lane.

export function splat(value: f64): v128 {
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
  return f32x4.mul(a, splat(factor));
}
export function min(a: v128, b: v128): v128 {
  return f32x4.pmin(a, b);
}
export function max(a: v128, b: v128): v128 {
  return f32x4.pmax(a, b);
}
export function positive(a: v128): v128 {
  return f32x4.pmax(a, splat(0));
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
export function select(mask: v128, then: v128, otherwise: v128): v128 {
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
  return f32x4.floor(add(div(room, piece), splat(0.001)));
}

/** One bit of an i32, in every lane. */
export function bit(number: i32): v128 {
  return i32x4.splat(1 << number);
}
export function hasBits(bits: v128): v128 {
  return i32x4.ne(bits, i32x4.splat(0));
}
