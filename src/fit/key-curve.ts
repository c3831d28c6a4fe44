import { mean, sum } from "simple-statistics";
import { KEY_CURVE_KNOTS } from "../constants/judged.ts";

/** So many distinct keys came out of these batches of records, each batch counted on its own. */
export interface KeyObservation {
  batches: { records: number; count: number }[];
  keys: number;
}

export interface KeyFit {
  /** `[records, keys]` at each power of two. */
  knots: [number, number][];
  /** The share of all records that the commonest key would have. */
  topShare: number;
}

const MAX_LOG_KEYS = 32;
const BINS = 48;

/** Keys in bins of rank: the first few one by one, the rest in equal steps of log rank. */
function zipfBins(exponent: number, logKeys: number): { keys: number; share: number }[] {
  const [total, growth] = [Math.exp(logKeys), Math.exp(logKeys / BINS)];
  const bins = [];
  for (let start = 0; start < total;) {
    const end = Math.min(total, Math.max(start + 1, start * growth));
    bins.push({ keys: end - start, share: Math.sqrt((start + 0.5) * (end + 0.5)) ** -exponent });
    start = end;
  }
  const norm = sum(bins.map((bin) => bin.keys * bin.share));
  for (const bin of bins) bin.share /= norm;
  return bins;
}

type Bins = ReturnType<typeof zipfBins>;

function distinctKeys(bins: Bins, records: number): number {
  let keys = 0;
  for (const bin of bins) keys -= bin.keys * Math.expm1(-records * bin.share);
  return keys;
}

function residuals(bins: Bins, observations: KeyObservation[]): number[] {
  return observations.map((o) => Math.log(sum(o.batches.map((b) => b.count * distinctKeys(bins, b.records))) / o.keys));
}

/** For one exponent, the number of keys that leaves no bias, by bisection. */
function fitKeyCount(exponent: number, observations: KeyObservation[]): { bins: Bins; bias: number; loss: number } {
  let [low, high] = [0, MAX_LOG_KEYS];
  for (let step = 0; step < 15; step++) {
    const middle = (low + high) / 2;
    if (mean(residuals(zipfBins(exponent, middle), observations)) > 0) high = middle;
    else low = middle;
  }
  const bins = zipfBins(exponent, high);
  const errors = residuals(bins, observations);
  // The last term is the prior: with one observation, keys follow Zipf's law with exponent 1.
  return { bins, bias: mean(errors), loss: sum(errors.map((e) => e * e)) + 1e-5 * (exponent - 1) ** 2 };
}

/**
 * Fits how many distinct keys a number of records holds, as draws from a finite Zipf distribution. Its two parameters
 * cover keys that are all distinct, a vocabulary that grows by Heaps' law, and a small set that is soon complete.
 */
export function fitKeyCurve(all: KeyObservation[]): KeyFit {
  const observations = all.filter((o) => o.keys > 0 && o.batches.some((b) => b.records > 0));
  const atKnots = (keys: (records: number) => number): [number, number][] =>
    Array.from({ length: KEY_CURVE_KNOTS }, (_, power) => [
      2 ** power,
      Math.min(2 ** power, Math.max(1, keys(2 ** power))),
    ]);
  if (observations.length === 0) return { knots: atKnots((records) => records), topShare: 0 };

  let [low, high] = [0, 2];
  for (let step = 0; step < 9; step++) {
    const [middle, gap] = [(low + high) / 2, (high - low) / 20];
    if (fitKeyCount(middle - gap, observations).loss < fitKeyCount(middle + gap, observations).loss)
      high = middle + gap;
    else low = middle - gap;
  }
  const { bins, bias } = fitKeyCount((low + high) / 2, observations);
  return { knots: atKnots((records) => distinctKeys(bins, records) * Math.exp(-bias)), topShare: bins[0]!.share };
}

/** The curve's growth exponent around a number of records. */
export function localExponent(knots: [number, number][], records: number): number {
  const index = Math.min(KEY_CURVE_KNOTS - 2, Math.max(0, Math.floor(Math.log2(Math.max(1, records)))));
  return Math.log2(knots[index + 1]![1] / knots[index]![1]);
}
