import {
  COMBINER_CURVE_AT,
  FileGroup,
  JOB_SIZE,
  KEY_CURVE_AT,
  MAP_AT,
  Param,
  REDUCE_AT,
  TaskParam,
  Tuning,
  TUNING_AT,
} from "../../assembly/layout.ts";

/** The members of one of the layout's enums, as numbers by name. */
export type Fields<Layout> = Record<Exclude<Extract<keyof Layout, string>, "COUNT">, number>;

export type TaskParams = Fields<typeof TaskParam>;
export type TuningValues = Fields<typeof Tuning>;
export type InputFiles = Fields<typeof FileGroup>;

/** One configuration of one job: all that the model is told. */
export interface Job extends Omit<Fields<typeof Param>, "fileGroups"> {
  files: InputFiles[];
  map: TaskParams;
  reduce: TaskParams;
  tuning: TuningValues;
  combinerCurve: number[];
  keyCurve: number[];
}

type Layout = { COUNT: number } & Record<number, string>;

export function writeFields(layout: Layout, fields: object, into: Float64Array, at: number): void {
  for (let index = 0; index < layout.COUNT; index++) {
    into[at + index] = (fields as Record<string, number | undefined>)[layout[index]!] ?? 0;
  }
}

export function readFields<L extends Layout>(layout: L, from: ArrayLike<number>, at = 0): Fields<L> {
  const entries = Array.from({ length: layout.COUNT }, (_, index) => [layout[index]!, from[at + index]!]);
  return Object.fromEntries(entries) as Fields<L>;
}

/** A job as the kernel reads it: its block, then its file groups. */
export function packJob(job: Job): Float64Array {
  const block = new Float64Array(JOB_SIZE + job.files.length * FileGroup.COUNT);
  writeFields(Param, job, block, 0);
  writeFields(TaskParam, job.map, block, MAP_AT);
  writeFields(TaskParam, job.reduce, block, REDUCE_AT);
  writeFields(Tuning, job.tuning, block, TUNING_AT);
  block.set(job.combinerCurve, COMBINER_CURVE_AT);
  block.set(job.keyCurve, KEY_CURVE_AT);
  block[Param.fileGroups] = job.files.length;
  job.files.forEach((group, index) => writeFields(FileGroup, group, block, JOB_SIZE + index * FileGroup.COUNT));
  return block;
}
