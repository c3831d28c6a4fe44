import { Axis, BATCH, Column, COLUMN_LENGTH, Detail, Geometry, Phase, PHASES } from "../../assembly/layout.ts";
import { HeapcastError } from "../errors.ts";
import { kernel } from "./instance.ts";
import { packJob, readFields, type Fields, type Job } from "./job.ts";

/** One dimension: its values go to these places in each job's block. */
export interface GridAxis {
  targets: [number] | [number, number];
  values: number[];
}

/** Every job, packed, against every combination of the axes, the last axis fastest. Axes are in their stages' order. */
export interface Grid {
  jobs: Float64Array[];
  axes: GridAxis[];
  /** The axes are of one length and move together. */
  paired?: boolean;
}

export type TaskResult = Fields<typeof Column>;

/** One column of a batch; task 0 is the map and 1 the reducer. It is a view, good until the kernel next runs. */
export type ColumnView = (task: 0 | 1, column: Column) => Float32Array;

function loadGrid({ jobs, axes }: Grid): { jobsAt: number; axesAt: number } {
  const arrays = [...jobs, ...axes.map((axis) => axis.values)];
  const valueBytes = 8 * arrays.reduce((sum, values) => sum + values.length, 0);
  const base = kernel().reserve(valueBytes + 4 * (jobs.length + axes.length * Axis.COUNT));
  if (base === 0)
    throw new HeapcastError("too-large", "The sweep's samples and lists do not fit in memory. Give fewer.");
  const { buffer } = kernel().memory;
  let next = base;
  const pointers = arrays.map((values) => {
    new Float64Array(buffer, next, values.length).set(values);
    next += 8 * values.length;
    return next - 8 * values.length;
  });
  const table = new Int32Array(buffer, next, jobs.length + axes.length * Axis.COUNT);
  table.set(pointers.slice(0, jobs.length));
  for (const [index, { targets, values }] of axes.entries()) {
    const at = jobs.length + index * Axis.COUNT;
    table[at + Axis.target] = targets[0];
    table[at + Axis.secondTarget] = targets.at(-1)!;
    table[at + Axis.length] = values.length;
    table[at + Axis.valuesPointer] = pointers[jobs.length + index]!;
  }
  return { jobsAt: next, axesAt: next + 4 * jobs.length };
}

/** Evaluates configurations `start` to `start + count`, one call a batch. `take` must not run the kernel itself. */
export function runGrid(
  grid: Grid,
  start: number,
  count: number,
  take: (first: number, rows: number, view: ColumnView) => void,
): void {
  const { jobsAt, axesAt } = loadGrid(grid);
  const { memory, sweep, columns } = kernel();
  for (let first = start; first < start + count; first += BATCH) {
    const rows = Math.min(BATCH, start + count - first);
    sweep(jobsAt, axesAt, grid.axes.length, grid.paired ?? false, first, rows);
    take(first, rows, (task, column) => {
      return new Float32Array(memory.buffer, columns() + 4 * COLUMN_LENGTH * (task * Column.COUNT + column), rows);
    });
  }
}

export interface JobResult {
  map: TaskResult;
  reduce: TaskResult;
}

export function readRow(view: ColumnView, row: number): JobResult {
  const task = (kind: 0 | 1): TaskResult =>
    readFields(
      Column,
      Array.from({ length: Column.COUNT }, (_, column) => view(kind, column)[row]!),
    );
  return { map: task(0), reduce: task(1) };
}

export interface JobDescription extends JobResult {
  detail: Fields<typeof Detail>;
  phases: Fields<typeof Phase>[];
  reduceGeometry: Fields<typeof Geometry>;
}

/** One configuration, with its dataflow and phases. */
export function describeJob(job: Job): JobDescription {
  let result!: JobResult;
  runGrid({ jobs: [packJob(job)], axes: [] }, 0, 1, (_first, _rows, view) => (result = readRow(view, 0)));
  const { memory, describe, geometry } = kernel();
  const details = new Float64Array(memory.buffer, describe(), Detail.COUNT + PHASES * Phase.COUNT);
  return {
    ...result,
    detail: readFields(Detail, details),
    phases: Array.from({ length: PHASES }, (_, index) =>
      readFields(Phase, details, Detail.COUNT + index * Phase.COUNT),
    ),
    reduceGeometry: readFields(Geometry, new Float64Array(memory.buffer, geometry(), Geometry.COUNT)),
  };
}
