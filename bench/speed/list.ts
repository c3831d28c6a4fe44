// A list of configurations that share no stage: every setting is drawn afresh for each.
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { mersenne } from "pure-rand/generator/mersenne";
import type { Profile } from "../../src/index.ts";
import { MB } from "../../test/reference/dataflow.ts";
import { referenceEstimate } from "../../test/reference/model.ts";
import { GRID, referenceJob } from "./grid.ts";

const LENGTH = 200_000;
const random = mersenne(1);
const drawn = (values: number[]): number[] =>
  Array.from({ length: LENGTH }, () => uniformInt(random, values[0]!, values.at(-1)!));

export const LIST = {
  input: GRID.input,
  paired: true,
  splitMB: drawn(GRID.splitMB),
  sortMB: drawn(GRID.sortMB),
  reducers: drawn(GRID.reducers),
  xmxMB: drawn(GRID.xmxMB),
};

export function referenceList(profile: Profile): Float32Array {
  const job = referenceJob(profile);
  return Float32Array.from(LIST.splitMB, (splitMB, at) => {
    [job.splitBytes, job.sortMB, job.reducers] = [splitMB * MB, LIST.sortMB[at]!, LIST.reducers[at]!];
    job.map.xmxMB = job.reduce.xmxMB = LIST.xmxMB[at]!;
    const { map, reduce } = referenceEstimate(job);
    return map.costGBHours + (reduce?.costGBHours ?? 0);
  });
}
