import { KEY_CURVE_KNOTS } from "../src/constants/judged";
import { exp, log, pow } from "./math";
import { get } from "./memory";

/** A figure measured at one size, at `ratio` times that size. */
export function grow(value: f64, ratio: f64, exponent: f64): f64 {
  if (value == 0 || exponent == 0) return value;
  return value * (exponent == 1 ? ratio : pow(ratio, exponent));
}

/** Distinct keys among so many records: a power law between each two knots of the curve at `curveAt` in `fields`. */
export function distinct(fields: usize, curveAt: i32, records: f64): f64 {
  if (records <= 1) return records;
  const power = log(records) * Math.LOG2E;
  const index = <i32>min<f64>(KEY_CURVE_KNOTS - 2, floor(power));
  const low = get(fields, curveAt + index);
  return min(records, exp(low + (get(fields, curveAt + index + 1) - low) * (power - index)));
}
