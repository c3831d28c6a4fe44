import { emptyResults, type TaskResults } from "../kernel/results.ts";

/** Some rows of a sweep, as plain data: a stretch from `start`, or the chosen `indexes`. */
export interface SweepPart {
  start: number;
  length: number;
  indexes: Float64Array | null;
  map: TaskResults;
  reduce: TaskResults;
  /** With `top`: no later row that costs this much is wanted. */
  costBound?: number;
}

export function emptyPart(start: number, length: number): SweepPart {
  return { start, length, indexes: null, map: emptyResults(length), reduce: emptyResults(length) };
}

/** A row's place in the whole sweep. */
export const indexOf = (part: SweepPart, row: number): number => part.indexes?.[row] ?? part.start + row;

export function partBuffers({ map, reduce }: SweepPart): ArrayBuffer[] {
  const arrays = [map, reduce].flatMap(({ places, blocks }) => [places, ...blocks.map(({ values }) => values)]);
  return arrays.map(({ buffer }) => buffer as ArrayBuffer);
}
