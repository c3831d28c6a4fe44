import { Column } from "../../assembly/layout.ts";
import type { ColumnView } from "../kernel/run.ts";
import type { SweepColumns, TaskColumns } from "./types.ts";

/** Some rows of a sweep, as plain data: a stretch from `start`, or the chosen `indexes`. */
export interface SweepPart {
  start: number;
  length: number;
  indexes: Float64Array | null;
  costGBHours: Float32Array;
  map: SweepColumns["map"];
  reduce: TaskColumns;
}

type Values = Float32Array | Uint8Array | Uint32Array;

const NARROW: Record<string, new (length: number) => Values> = {
  verdict: Uint8Array,
  symptom: Uint8Array,
  causes: Uint32Array,
};

/** Columns that a sweep's result does not have for each task. */
const INNER = [Column.costGBHours, Column.rssFullMB, Column.seconds, Column.worstSeconds];

function newColumns(length: number, without: Column[]): Record<string, Values> {
  const names = Array.from({ length: Column.COUNT }, (_, column) => column).filter(
    (column) => !without.includes(column),
  );
  return Object.fromEntries(
    names.map((column) => [Column[column]!, new (NARROW[Column[column]!] ?? Float32Array)(length)]),
  );
}

export function newPart(start: number, length: number, indexed: boolean): SweepPart {
  return {
    start,
    length,
    indexes: indexed ? new Float64Array(length) : null,
    costGBHours: new Float32Array(length),
    map: newColumns(length, INNER) as SweepColumns["map"],
    reduce: newColumns(length, [...INNER, Column.spills]) as TaskColumns,
  };
}

/** Every result column of a part, always in the same order. */
export function columnsOf(part: SweepPart): Values[] {
  return [part.costGBHours, ...Object.values(part.map), ...Object.values(part.reduce)];
}

export function partBuffers(part: SweepPart): ArrayBuffer[] {
  return [...columnsOf(part), ...(part.indexes ? [part.indexes] : [])].map((column) => column.buffer as ArrayBuffer);
}

/** A batch's columns in the order of `columnsOf`. The first is the kernel's map cost, with the reducers' added to it. */
export function batchColumns(part: SweepPart, view: ColumnView): Float32Array[] {
  const [cost, reduceCost] = [view(0, Column.costGBHours), view(1, Column.costGBHours)];
  for (let row = 0; row < cost.length; row++) cost[row]! += reduceCost[row]!;
  const of = (task: 0 | 1, columns: object): Float32Array[] =>
    Object.keys(columns).map((name) => view(task, Column[name as keyof typeof Column]));
  return [cost, ...of(0, part.map), ...of(1, part.reduce)];
}

/** A row that may be among the cheapest, and where its figures are. */
export interface Candidate {
  cost: number;
  index: number;
  columns: Values[];
  row: number;
}

export function candidatesOf(part: SweepPart): Candidate[] {
  const columns = columnsOf(part);
  return Array.from(part.indexes!, (index, row) => ({ cost: part.costGBHours[row]!, index, columns, row }));
}

/** The cheapest, with ties in the sweep's own order, so that the result does not depend on how it was divided. */
export function cheapest(candidates: Candidate[], top: number): SweepPart {
  const chosen = candidates.sort((a, b) => a.cost - b.cost || a.index - b.index).slice(0, top);
  const part = newPart(0, chosen.length, true);
  part.indexes!.set(chosen.map((candidate) => candidate.index));
  for (const [place, column] of columnsOf(part).entries()) {
    chosen.forEach(({ columns, row }, at) => (column[at] = columns[place]![row]!));
  }
  return part;
}
