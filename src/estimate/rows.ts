import { HeapcastError } from "../errors.ts";
import type { SweepPart } from "./part.ts";
import type { Dimension, SweepPlan } from "./plan.ts";
import { summarize } from "./summary.ts";
import type { Settings, SweepColumns, SweepResult, SweepRow, TaskColumns, TaskSummary } from "./types.ts";

const indexOf = (part: SweepPart, row: number): number => part.indexes?.[row] ?? part.start + row;

/** How many rows in turn share a value of each dimension, and last how many share a sample. */
function stridesOf({ dimensions, grid }: SweepPlan): { strides: number[]; perSample: number } {
  if (grid.paired) return { strides: dimensions.map(() => 1), perSample: dimensions[0]?.values.length ?? 1 };
  const sizeFrom = (first: number): number =>
    dimensions.slice(first).reduce((size, { values }) => size * values.length, 1);
  return { strides: dimensions.map((_, place) => sizeFrom(place + 1)), perSample: sizeFrom(0) };
}

/** Fills a column whose value changes every `stride` configurations, going round `values`. */
function fillCycle(
  column: Float32Array | Float64Array | Uint32Array,
  part: SweepPart,
  stride: number,
  values: number[],
): void {
  if (part.indexes) {
    part.indexes.forEach((index, row) => (column[row] = values[Math.floor(index / stride) % values.length]!));
    return;
  }
  // One round is written, and the rest are copies of it.
  const round = Math.min(part.length, stride * values.length);
  let position = Math.floor(part.start / stride) % values.length;
  for (let row = 0, end = stride - (part.start % stride); row < round; row = end, end += stride) {
    if (stride === 1) column[row] = values[position]!;
    else column.fill(values[position]!, row, end);
    position = position + 1 === values.length ? 0 : position + 1;
  }
  for (let filled = round; filled < part.length; filled *= 2) column.copyWithin(filled, 0, filled);
}

/** In the columns, this stands for an -Xms of "xmx". */
const FOLLOWS_XMX = -1;

/** A heap that was not given, or that follows another, is the tasks' own where the two kinds agree. */
function resolveHeaps(xmxMB: Float32Array, xmsMB: Float32Array, { map, reduce, length }: SweepPart): void {
  const [mapMB, reduceMB, reducers] = [map.xmxMB, reduce.xmxMB, reduce.tasks];
  for (let row = 0; row < length; row++) {
    if (mapMB[row] !== reduceMB[row] && reducers[row] !== 0) continue;
    if (xmxMB[row] === 0) xmxMB[row] = mapMB[row]!;
    if (xmsMB[row] === FOLLOWS_XMX) xmsMB[row] = mapMB[row]!;
  }
}

function sweepColumns(plan: SweepPlan, part: SweepPart): SweepColumns {
  const { strides, perSample } = stridesOf(plan);
  const { length, costGBHours, map, reduce } = part;
  const toNumber = (value: unknown): number => (typeof value === "number" ? value : value === "xmx" ? FOLLOWS_XMX : 0);
  const fill = <T extends Float32Array | Float64Array>(column: T, key: Dimension & keyof SweepColumns): T => {
    const place = plan.dimensions.findIndex((dimension) => dimension.key === key);
    const values = plan.dimensions[place]?.values ?? plan.samples.map((sample) => (key === "xmxMB" ? 0 : sample[key]));
    fillCycle(column, part, strides[place] ?? perSample, values.map(toNumber));
    return column;
  };
  const sample = new Uint32Array(length);
  fillCycle(sample, part, perSample, [...plan.samples.keys()]);
  const [xmxMB, xmsMB] = [fill(new Float32Array(length), "xmxMB"), fill(new Float32Array(length), "xmsMB")];
  resolveHeaps(xmxMB, xmsMB, part);
  const splitMB = fill(new Float64Array(length), "splitMB");
  const [sortMB, reducers] = [fill(new Float32Array(length), "sortMB"), fill(new Float32Array(length), "reducers")];
  return { sample, splitMB, sortMB, reducers, xmxMB, xmsMB, costGBHours, map, reduce };
}

function taskAt(columns: TaskColumns, row: number): TaskSummary {
  const values: Record<string, number> = {};
  for (const name in columns) values[name] = columns[name as keyof TaskColumns][row]!;
  return summarize(values as Parameters<typeof summarize>[0]);
}

/** A part's rows as a result of their own. */
export function partResult(plan: SweepPlan, part: SweepPart): SweepResult {
  const columns = sweepColumns(plan, part);
  const { strides } = stridesOf(plan);

  function row(at: number): SweepRow {
    if (!Number.isInteger(at) || at < 0 || at >= part.length) {
      throw new HeapcastError(
        "invalid-setting",
        `There is no row ${at}: the sweep has ${part.length}, counted from 0.`,
      );
    }
    const sample = plan.samples[columns.sample[at]!]!;
    const index = indexOf(part, at);
    const given: Settings = Object.fromEntries(
      plan.dimensions.map(({ key, values }, place) => [
        key,
        values[Math.floor(index / strides[place]!) % values.length],
      ]),
    );
    const xmsMB = columns.xmsMB[at]!;
    const { tasks, ...map } = taskAt(columns.map, at);
    return {
      sample: sample.id,
      ...plan.shared,
      ...given,
      splitMB: columns.splitMB[at]!,
      sortMB: columns.sortMB[at]!,
      reducers: columns.reducers[at]!,
      xmxMB: columns.xmxMB[at] || null,
      ...(("xmsMB" in given || "xmsMB" in sample) && { xmsMB: xmsMB < 0 ? "xmx" : xmsMB || null }),
      costGBHours: Number(columns.costGBHours[at]!.toPrecision(4)),
      map: { tasks, spills: columns.map.spills[at]!, ...map },
      reduce: columns.reduce.tasks[at]! > 0 ? taskAt(columns.reduce, at) : null,
    };
  }

  return {
    configurations: plan.configurations,
    length: part.length,
    samples: plan.samples.map((sample) => sample.id),
    columns,
    assumptions: plan.assumptions,
    row,
    *rows() {
      for (let at = 0; at < part.length; at++) yield row(at);
    },
  };
}
