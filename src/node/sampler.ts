import { createReadStream } from "node:fs";
import type { ListedFile } from "../model/files.ts";
import { shuffled } from "./shuffle.ts";
import { readFailure } from "./system-error.ts";
import { afterFirstNewline, afterLastNewline, withFile } from "./text-files.ts";
import type { FoundFile } from "./walk.ts";

/** Whole lines of one file. */
export interface LineRange {
  path: string;
  startByte: number;
  endByte: number;
  /** Whether it ends its file without a newline, and so needs one to stay apart from the next range. */
  unterminated: boolean;
}

export interface Draw {
  limitBytes: number;
  splitBytes: number;
  seed: number;
}

/** How many splits in a row may start with a line that is too long for the room left before the draw gives up. */
const MISSES_ALLOWED = 16;

export function rangeBytes(range: LineRange): number {
  return range.endByte - range.startByte + (range.unterminated ? 1 : 0);
}

/** The lines that start within one split, so that each line of the file belongs to exactly one. */
function findLines(file: FoundFile, fromByte: number, toByte: number): Promise<LineRange | null> {
  const { path, sizeBytes } = file;
  return withFile(path, async (handle) => {
    const startByte = fromByte === 0 ? 0 : await afterFirstNewline(handle, fromByte - 1, toByte - 1);
    if (startByte === null) return null;
    const endByte = await afterFirstNewline(handle, toByte - 1, sizeBytes);
    return { path, startByte, endByte: endByte ?? sizeBytes, unterminated: endByte === null };
  });
}

async function cutTo(range: LineRange, roomBytes: number): Promise<LineRange | null> {
  const { path, startByte } = range;
  const endByte = await withFile(path, (handle) => afterLastNewline(handle, startByte, startByte + roomBytes));
  return endByte === null ? null : { path, startByte, endByte, unterminated: false };
}

/** The last index of an ascending list whose value is at most `value`. */
function floorIndex(ascending: readonly number[], value: number): number {
  let low = 0;
  let high = ascending.length - 1;
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (ascending[middle]! <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Draws random splits until the limit is reached, cutting the last at a line's end. They come in the input's order. */
export async function drawSplits(files: readonly FoundFile[], draw: Draw): Promise<LineRange[]> {
  const firstSplits: number[] = [];
  let splits = 0;
  for (const file of files) {
    firstSplits.push(splits);
    splits += Math.ceil(file.sizeBytes / draw.splitBytes);
  }

  const drawn: [split: number, range: LineRange][] = [];
  let roomBytes = draw.limitBytes;
  let misses = 0;
  for (const split of shuffled(splits, draw.seed)) {
    const index = floorIndex(firstSplits, split);
    const file = files[index]!;
    const fromByte = (split - firstSplits[index]!) * draw.splitBytes;
    const whole = await findLines(file, fromByte, Math.min(fromByte + draw.splitBytes, file.sizeBytes));
    if (whole === null) continue;

    const range = rangeBytes(whole) <= roomBytes ? whole : await cutTo(whole, roomBytes);
    if (range === null) {
      if (++misses === MISSES_ALLOWED) break;
      continue;
    }
    drawn.push([split, range]);
    roomBytes -= rangeBytes(range);
    misses = 0;
    if (range !== whole || roomBytes === 0) break;
  }
  return drawn.sort(([a], [b]) => a - b).map(([, range]) => range);
}

export async function* readRanges(ranges: readonly LineRange[]): AsyncGenerator<Uint8Array> {
  for (const { path, startByte, endByte, unterminated } of ranges) {
    try {
      yield* createReadStream(path, { start: startByte, end: endByte - 1, highWaterMark: 1024 * 1024 });
    } catch (error) {
      throw readFailure(path, error);
    }
    if (unterminated) yield Buffer.from("\n");
  }
}

/** Draws random files, passing over any that would exceed the limit. They come in the listing's order. */
export function drawFiles(files: readonly ListedFile[], limitBytes: number, seed: number): ListedFile[] {
  const drawn = new Set<number>();
  let roomBytes = limitBytes;
  for (const index of shuffled(files.length, seed)) {
    const { bytes } = files[index]!;
    if (bytes === 0 || bytes > roomBytes) continue;
    drawn.add(index);
    roomBytes -= bytes;
  }
  return files.filter((_, index) => drawn.has(index));
}
