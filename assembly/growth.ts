import { KEY_CURVE_KNOTS } from "../src/constants/judged";
import { exp, log, pow } from "./math";
import { get } from "./memory";

/** A figure measured at one size, at `ratio` times that size. */
export function grow(value: f64, ratio: f64, exponent: f64): f64 {
  if (value == 0 || exponent == 0) return value;
  return value * (exponent == 1 ? ratio : pow(ratio, exponent));
}

/** An answer of `distinct`, with all that it follows from. Few counts of records occur, even in a long list of rows. */
@unmanaged
class Known {
  records: f64;
  low: f64;
  high: f64;
  keys: f64;
}
const KNOWN_BITS = 12;
const KNOWN = memory.data(offsetof<Known>() << KNOWN_BITS, 8);

/** Distinct keys among so many records: a power law between each two knots of the curve at `curveAt` in `fields`. */
export function distinct(fields: usize, curveAt: i32, records: f64): f64 {
  if (records <= 1) return records;
  const index = min(KEY_CURVE_KNOTS - 2, 63 - <i32>clz(<u64>records));
  const low = get(fields, curveAt + index);
  const high = get(fields, curveAt + index + 1);
  const hash = (<u32>(<u64>records) * 0x9e3779b1) >> (32 - KNOWN_BITS);
  const known = changetype<Known>(KNOWN + hash * offsetof<Known>());
  if (known.records != records || known.low != low || known.high != high) {
    known.records = records;
    known.low = low;
    known.high = high;
    known.keys = min(records, exp(low + (high - low) * (log(records) * Math.LOG2E - index)));
  }
  return known.keys;
}
