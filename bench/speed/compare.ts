import type { Profile, SweepResult } from "../../src/index.ts";
import { agreement } from "../../test/kernel/agreement.ts";
import { referenceEstimate, type TaskResult } from "../../test/reference/model.ts";
import { eachJob } from "./grid.ts";

/** A prime, so that the rows checked take every value of every list. */
const STRIDE = 7;
const EXAMPLES = 5;

export interface Comparison {
  thresholds: number;
  different: number;
  examples: string[];
}

/** Holds every seventh row of a sweep to the reference, in all its columns, as the kernel's tests do. */
export function compare(profile: Profile, { columns }: SweepResult): Comparison {
  const found: Comparison = { thresholds: 0, different: 0, examples: [] };
  const note = (row: number, text: string): void => {
    if (found.different++ < EXAMPLES) found.examples.push(`in row ${row}, ${text}.`);
  };
  eachJob(profile, (job, row) => {
    if (row % STRIDE !== 0) return;
    const reference = referenceEstimate(job);
    for (const kind of ["map", "reduce"] as const) {
      const task = { ...reference[kind] } as TaskResult;
      for (const [name, values] of Object.entries(columns[kind])) task[name as keyof TaskResult] = values[row]!;
      const outcome = agreement(job, kind, task);
      if (outcome.kind === "threshold") found.thresholds++;
      if (outcome.kind === "different") note(row, outcome.differences.join("; "));
    }
    // A sweep keeps the two kinds' costs only as their sum.
    const [cost, expected] = [columns.costGBHours[row]!, reference.map.costGBHours + reference.reduce!.costGBHours];
    if (!(Math.abs(cost / expected - 1) < 1e-4)) note(row, `costGBHours is ${cost}, not ${expected}`);
  });
  return found;
}
