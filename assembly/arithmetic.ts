/** `value`, or `fallback` where that is unset. */
export function or(value: f64, fallback: f64): f64 {
  return value != 0 ? value : fallback;
}

/** A share of a size as Hadoop computes it: multiplied in 32-bit floats, then truncated. */
export function percentOf(bytes: f64, percent: f64): f64 {
  return floor(<f64>(<f32>bytes * <f32>percent));
}

export function roundDown(value: f64, step: f64): f64 {
  return floor(value / step) * step;
}

export function roundUp(value: f64, step: f64): f64 {
  return ceil(value / step) * step;
}

/** A bit that is set if the condition holds. */
export function bitIf(condition: bool, bit: i32): i32 {
  return condition ? 1 << bit : 0;
}
