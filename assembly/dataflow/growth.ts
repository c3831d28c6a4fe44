import { get, place } from "../job";
import { KNOTS } from "../layout";

/** A figure measured at one size, at `ratio` times that size. */
export function grow(value: f64, ratio: f64, exponent: f64): f64 {
  if (value == 0 || exponent == 0) return value;
  return value * (exponent == 1 ? ratio : Math.pow(ratio, exponent));
}

/** Distinct keys among so many records: a power law between each two knots of the curve that starts at `curveAt`. */
export function distinct(curveAt: i32, records: f64): f64 {
  if (records <= 1) return records;
  const power = Math.log2(records);
  const index = <i32>min<f64>(KNOTS - 2, floor(power));
  const low = get(place(curveAt), index);
  return min(records, Math.exp(low + (get(place(curveAt), index + 1) - low) * (power - index)));
}
