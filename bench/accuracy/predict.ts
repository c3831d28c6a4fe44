import { Column, Tuning, TUNING_AT } from "../../assembly/layout.ts";
import { prepare } from "../../src/estimate/prepare.ts";
import { packJob, readFields, writeFields, type TuningValues } from "../../src/kernel/job.ts";
import { runGrid, type TaskResult } from "../../src/kernel/run.ts";
import type { Case } from "./corpus.ts";

const packed = new WeakMap<Case, Float64Array>();

/** The kernel's results for these cases under other constants. */
export function predict(cases: Case[], tuning: TuningValues): TaskResult[] {
  const values = new Float64Array(Tuning.COUNT);
  writeFields(Tuning, tuning, values, 0);
  const jobs = cases.map((one) => {
    if (!packed.has(one)) packed.set(one, packJob(prepare(one.profile, one.settings).job));
    packed.get(one)!.set(values, TUNING_AT);
    return packed.get(one)!;
  });
  const results: TaskResult[] = [];
  runGrid({ jobs, axes: [] }, 0, jobs.length, (first, rows, view) => {
    const columns = ([0, 1] as const).map((task) =>
      Array.from({ length: Column.COUNT }, (_, column) => view(task, column)),
    );
    for (let row = 0; row < rows; row++) {
      const own = columns[cases[first + row]!.kind === "map" ? 0 : 1]!;
      results.push(
        readFields(
          Column,
          own.map((column) => column[row]!),
        ),
      );
    }
  });
  return results;
}
