import {
  Axis,
  BATCH,
  Column,
  Detail,
  EVERY_ROW,
  Geometry,
  MAP_AT,
  Output,
  Phase,
  PHASES,
  REDUCE_AT,
  TABLE_LENGTH,
} from "../../assembly/layout.ts";
import { HeapcastError } from "../util/errors.ts";
import { kernel } from "./instance.ts";
import { packJob, readFields, type Fields, type Job } from "./job.ts";
import { resultAt, type BatchResults, type TaskResult } from "./results.ts";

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

/** The configurations from `start` on. Their results are views, good until the kernel next runs. */
export interface Batch {
  start: number;
  length: number;
  map: BatchResults;
  reduce: BatchResults;
}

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

function resultsOf(task: number, length: number): BatchResults {
  const { memory, output } = kernel();
  const fields = new Uint32Array(memory.buffer, output(task), Output.COUNT);
  const values = new Float32Array(memory.buffer, fields[Output.tablePointer], Column.COUNT * TABLE_LENGTH);
  return {
    places: new Int32Array(memory.buffer, fields[Output.placesPointer], length),
    blocks: [{ first: 0, values }],
    earlier: fields[Output.earlier]!,
    kept: fields[Output.kept]!,
  };
}

/**
 * Evaluates `count` configurations from `first`, one call a batch. `take` must not run the kernel itself. With `costBound`,
 * a row that cannot fit at less than that cost may be left unfinished, and then its reducer reads as failing.
 */
export function runGrid(
  grid: Grid,
  first: number,
  count: number,
  take: (batch: Batch) => void,
  costBound?: () => number,
): void {
  const { jobsAt, axesAt } = loadGrid(grid);
  for (let start = first; start < first + count; start += BATCH) {
    const length = Math.min(BATCH, first + count - start);
    kernel().sweep(jobsAt, axesAt, grid.axes.length, grid.paired ?? false, start, length, costBound?.() ?? EVERY_ROW);
    take({ start, length, map: resultsOf(MAP_AT, length), reduce: resultsOf(REDUCE_AT, length) });
  }
}

export interface JobResult {
  map: TaskResult;
  reduce: TaskResult;
}

export function readRow({ map, reduce }: Batch, row: number): JobResult {
  return { map: resultAt(map, row), reduce: resultAt(reduce, row) };
}

/** One configuration. */
export function runJob(job: Job): JobResult {
  let result!: JobResult;
  runGrid({ jobs: [packJob(job)], axes: [] }, 0, 1, (batch) => (result = readRow(batch, 0)));
  return result;
}

export interface JobDescription extends JobResult {
  detail: Fields<typeof Detail>;
  phases: Fields<typeof Phase>[];
  reduceGeometry: Fields<typeof Geometry>;
}

/** One configuration, with its dataflow and phases. */
export function describeJob(job: Job): JobDescription {
  const result = runJob(job);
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
