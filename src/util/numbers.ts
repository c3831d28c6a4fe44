import { medianSorted } from "simple-statistics";

export const clamp = (value: number, low: number, high: number): number => Math.min(high, Math.max(low, value));

/** The library's own `median` selects without sorting, which adds half a kB to a user's bundle. */
export const median = (values: readonly number[]): number => medianSorted(values.toSorted((a, b) => a - b));
