// The results of one kind of task for some rows. Rows often share a result, and then it is held once.
import { Column } from "../../assembly/layout.ts";
import type { Fields } from "./job.ts";

export type TaskResult = Fields<typeof Column>;

/** The results from place `first` on, as columns of one length, one after another. */
interface Block {
  first: number;
  values: Float32Array;
}

export interface TaskResults {
  /** The place of each row's result. */
  places: Int32Array;
  /** In order, with no gaps. */
  blocks: Block[];
}

/** A batch's results, in the kernel's own table. It has `kept` places, of which the `earlier` ones are not new. */
export interface BatchResults extends TaskResults {
  earlier: number;
  kept: number;
}

/** Reads the columns of one result. */
export type Reader = (column: Column) => number;

const lengthOf = ({ values }: Block): number => values.length / Column.COUNT;

function endOf(blocks: Block[]): number {
  const last = blocks.at(-1);
  return last ? last.first + lengthOf(last) : 0;
}

function columnIn(block: Block, column: Column): Float32Array {
  return block.values.subarray(column * lengthOf(block), (column + 1) * lengthOf(block));
}

export function readerAt({ places, blocks }: TaskResults, row: number): Reader {
  const place = places[row]!;
  let low = 0;
  for (let high = blocks.length - 1; low < high;) {
    const middle = (low + high + 1) >> 1;
    if (blocks[middle]!.first <= place) low = middle;
    else high = middle - 1;
  }
  const [{ first, values }, length] = [blocks[low]!, lengthOf(blocks[low]!)];
  return (column) => values[column * length + place - first]!;
}

export function resultAt(results: TaskResults, row: number): TaskResult {
  const read = readerAt(results, row);
  const result: Record<string, number> = {};
  for (let column = 0; column < Column.COUNT; column++) result[Column[column]!] = read(column);
  return result as TaskResult;
}

/** One column by place, not by row. Several blocks are joined in `into`, if that is given. */
export function placedColumn({ blocks }: TaskResults, column: Column, into?: Float32Array): Float32Array {
  if (blocks.length === 1) return columnIn(blocks[0]!, column);
  const values = into ?? new Float32Array(endOf(blocks));
  for (const block of blocks) values.set(columnIn(block, column), block.first);
  return values;
}

/** Fresh memory is slow to touch, so every column's blocks are joined in one array. */
const scratch = new WeakMap<TaskResults, Float32Array>();

/** One column, with a value for each row. No results may be put in afterwards. */
export function columnOf(results: TaskResults, column: Column): Float32Array {
  const { places, blocks } = results;
  if (blocks.length > 1 && !scratch.has(results)) scratch.set(results, new Float32Array(endOf(blocks)));
  const placed = placedColumn(results, column, scratch.get(results));
  const values = new Float32Array(places.length);
  let row = 0;
  // V8 does not unroll loops, and this one runs for every figure of every row.
  for (const end = values.length - 3; row < end; row += 4) {
    values[row] = placed[places[row]!]!;
    values[row + 1] = placed[places[row + 1]!]!;
    values[row + 2] = placed[places[row + 2]!]!;
    values[row + 3] = placed[places[row + 3]!]!;
  }
  for (; row < values.length; row++) values[row] = placed[places[row]!]!;
  return values;
}

export const emptyResults = (rows: number): TaskResults => ({ places: new Int32Array(rows), blocks: [] });

function putPlaces(into: Int32Array, row: number, places: Int32Array, shift: number): void {
  for (let at = 0; at < places.length; at++) into[row + at] = places[at]! + shift;
}

/** Copies a batch out of the kernel, as the rows from `row` on. Every batch of its run must be, in turn. */
export function putBatch(into: TaskResults, row: number, batch: BatchResults): void {
  const [first, length] = [endOf(into.blocks), batch.kept - batch.earlier];
  putPlaces(into.places, row, batch.places, first - batch.earlier);
  if (length === 0) return;
  const values = new Float32Array(length * Column.COUNT);
  for (let column = 0; column < Column.COUNT; column++) {
    values.set(placedColumn(batch, column).subarray(batch.earlier, batch.kept), column * length);
  }
  into.blocks.push({ first, values });
}

/** Takes over another's results, as the rows from `row` on. */
export function putResults(into: TaskResults, row: number, { places, blocks }: TaskResults): void {
  const shift = endOf(into.blocks);
  putPlaces(into.places, row, places, shift);
  for (const { first, values } of blocks) into.blocks.push({ first: first + shift, values });
}

/** A copy of some rows, each with the results that it is from. */
export function pickResults(rows: readonly [from: TaskResults, row: number][]): TaskResults {
  const values = new Float32Array(rows.length * Column.COUNT);
  rows.forEach(([from, row], at) => {
    const read = readerAt(from, row);
    for (let column = 0; column < Column.COUNT; column++) values[column * rows.length + at] = read(column);
  });
  return { places: Int32Array.from(rows.keys()), blocks: [{ first: 0, values }] };
}
