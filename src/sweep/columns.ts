// A part's rows as typed arrays. Each is built when it is first read, since few programs read them all.
import { Column } from "../../assembly/layout.ts";
import { columnOf, type TaskResults } from "../kernel/results.ts";
import type { SweepPart } from "./part.ts";
import { stridesOf, type Dimension, type SweepPlan } from "./plan.ts";
import type { SweepColumns, TaskColumns } from "./types.ts";

/** Columns that a sweep's result does not have for each task. */
const INNER = [Column.costGBHours, Column.rssFullMB, Column.seconds, Column.worstSeconds];
const NARROW: Record<string, new (values: Float32Array) => object> = {
  verdict: Uint8Array,
  symptom: Uint8Array,
  causes: Uint32Array,
};
/** In the columns, this stands for an -Xms of "xmx". */
const FOLLOWS_XMX = -1;

function onDemand<T extends object>(builders: { [Key in keyof T]: () => T[Key] }): T {
  const built: Partial<T> = {};
  const lazy = {} as T;
  for (const key in builders) {
    Object.defineProperty(lazy, key, { enumerable: true, get: () => (built[key] ??= builders[key]()) });
  }
  return lazy;
}

function taskColumns<T extends TaskColumns>(results: TaskResults, without: Column[]): T {
  const builders: Record<string, () => object> = {};
  for (let column = 0; column < Column.COUNT; column++) {
    if (without.includes(column)) continue;
    const Narrow = NARROW[Column[column]!];
    builders[Column[column]!] = () => (Narrow ? new Narrow(columnOf(results, column)) : columnOf(results, column));
  }
  return onDemand(builders) as unknown as T;
}

/** Fills a column whose value changes every `stride` configurations, going round `values`. */
function fillCycle<T extends Float32Array | Float64Array | Uint32Array>(
  column: T,
  part: SweepPart,
  stride: number,
  values: number[],
): T {
  if (part.indexes) {
    part.indexes.forEach((index, row) => (column[row] = values[Math.floor(index / stride) % values.length]!));
    return column;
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
  return column;
}

/** A heap that was not given, or that follows another, is the tasks' own where the two kinds agree. */
function withOwnHeaps(heapsMB: Float32Array, open: number, { map, reduce }: SweepColumns): Float32Array {
  if (!heapsMB.includes(open)) return heapsMB;
  const [mapMB, reduceMB, reducers] = [map.xmxMB, reduce.xmxMB, reduce.tasks];
  for (let row = 0; row < heapsMB.length; row++) {
    if (heapsMB[row] === open && (mapMB[row] === reduceMB[row] || reducers[row] === 0)) heapsMB[row] = mapMB[row]!;
  }
  return heapsMB;
}

function costsOf({ map, reduce }: SweepPart): Float32Array {
  const [costs, ofReducers] = [columnOf(map, Column.costGBHours), columnOf(reduce, Column.costGBHours)];
  for (let row = 0; row < costs.length; row++) costs[row]! += ofReducers[row]!;
  return costs;
}

export function sweepColumns(plan: SweepPlan, part: SweepPart): SweepColumns {
  const { strides, perSample } = stridesOf(plan);
  const { length } = part;
  const toNumber = (value: unknown): number => (typeof value === "number" ? value : value === "xmx" ? FOLLOWS_XMX : 0);
  const fill = <T extends Float32Array | Float64Array>(column: T, key: Dimension & keyof SweepColumns): T => {
    const place = plan.dimensions.findIndex((dimension) => dimension.key === key);
    const values = plan.dimensions[place]?.values ?? plan.samples.map((sample) => (key === "xmxMB" ? 0 : sample[key]));
    return fillCycle(column, part, strides[place] ?? perSample, values.map(toNumber));
  };
  const columns: SweepColumns = onDemand<SweepColumns>({
    sample: () => fillCycle(new Uint32Array(length), part, perSample, [...plan.samples.keys()]),
    splitMB: () => fill(new Float64Array(length), "splitMB"),
    sortMB: () => fill(new Float32Array(length), "sortMB"),
    reducers: () => fill(new Float32Array(length), "reducers"),
    xmxMB: () => withOwnHeaps(fill(new Float32Array(length), "xmxMB"), 0, columns),
    xmsMB: () => withOwnHeaps(fill(new Float32Array(length), "xmsMB"), FOLLOWS_XMX, columns),
    costGBHours: () => costsOf(part),
    map: () => taskColumns(part.map, INNER),
    reduce: () => taskColumns(part.reduce, [...INNER, Column.spills]),
  });
  return columns;
}
