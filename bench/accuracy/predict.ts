import { Column, Tuning, TUNING_AT } from "../../assembly/layout.ts";
import { prepare } from "../../src/engines/mapreduce/prepare.ts";
import { packJob, readFields, writeFields, type TuningValues } from "../../src/kernel/job.ts";
import { readerAt, type Reader, type TaskResult } from "../../src/kernel/results.ts";
import { runGrid } from "../../src/kernel/run.ts";
import type { Case } from "./corpus.ts";

const COLUMNS = Array.from({ length: Column.COUNT }, (_, column) => column);
const packed = new WeakMap<Case, Float64Array>();

export function retune(job: Float64Array, tuning: TuningValues): void {
  writeFields(Tuning, tuning, job, TUNING_AT);
}

function run(cases: Case[], tuning: TuningValues, take: (index: number, value: Reader) => void): void {
  const values = new Float64Array(Tuning.COUNT);
  writeFields(Tuning, tuning, values, 0);
  const jobs = cases.map((one) => {
    if (!packed.has(one)) packed.set(one, packJob(prepare(one.profile, one.settings).job));
    packed.get(one)!.set(values, TUNING_AT);
    return packed.get(one)!;
  });
  runGrid({ jobs, axes: [] }, 0, jobs.length, ({ start, length, ...kinds }) => {
    for (let row = 0; row < length; row++) take(start + row, readerAt(kinds[cases[start + row]!.kind], row));
  });
}

/** The kernel's results for these cases under other constants. */
export function predict(cases: Case[], tuning: TuningValues): TaskResult[] {
  const results: TaskResult[] = [];
  run(cases, tuning, (_, value) => results.push(readFields(Column, COLUMNS.map(value))));
  return results;
}

/** A sum over the cases, without the cost of building each result. */
export function sumOver(cases: Case[], tuning: TuningValues, term: (one: Case, value: Reader) => number): number {
  let total = 0;
  run(cases, tuning, (index, value) => (total += term(cases[index]!, value)));
  return total;
}
