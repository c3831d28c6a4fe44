// Narrows the smallest heap of one kind of task, by jobs whose attempts climb a ladder of heaps.
import { readSmallestHeaps, searchKey, type RunSpec } from "./records.ts";

const COARSE_STEP = 1.4;
const PRECISION = 1.13;
const CLOSE_MB = 6;
/** No task's JVM starts in less. */
const LEAST_MB = 12;

function climb(fromMB: number, step: number, rungs: number): number[] {
  return Array.from({ length: rungs }, (_, rung) => 2 * Math.round((fromMB * step ** rung) / 2));
}

/** A search's first ladder. */
export const coarseLadder = (fromMB: number): number[] => climb(fromMB, COARSE_STEP, 7);

/** The next job of the search that begins with `first`, or null once it is narrow enough. */
export function nextSearchRun(first: RunSpec): RunSpec | null {
  const found = readSmallestHeaps().find(({ run }) => searchKey(run) === searchKey(first));
  if (!found) return first;
  const { failsMB, passesMB, kind } = found;
  const withHeaps = (xmxMB: number[]): RunSpec => ({ ...first, ladder: { kind, xmxMB } });
  if (passesMB === null) return failsMB === null ? null : withHeaps(climb(failsMB * PRECISION, PRECISION, 4));
  if (failsMB === null) {
    const fromMB = Math.max(LEAST_MB, passesMB / COARSE_STEP);
    return passesMB - fromMB < CLOSE_MB ? null : withHeaps(climb(fromMB, COARSE_STEP ** (1 / 3), 3));
  }
  if (passesMB <= failsMB * PRECISION || passesMB - failsMB <= CLOSE_MB) return null;
  const steps = Math.ceil(Math.log(passesMB / failsMB) / Math.log(PRECISION));
  const step = (passesMB / failsMB) ** (1 / steps);
  return withHeaps(climb(failsMB * step, step, steps - 1));
}
