// The output of `jstat -gc`. Columns are found by name, since they differ between JDKs.

import { clue, type Clue } from "./clues.ts";
import { linesOf } from "./content.ts";
import { decimal } from "./numbers.ts";
import type { Jstat, JstatRow } from "./types.ts";

export interface JstatReading {
  jstat: Jstat;
  clues: Clue[];
  /** Rows with cells missing, such as a last one that was cut short. */
  brokenRows: number;
  /** Whole rows with a cell that is no plain number, as where a locale has digits of its own. */
  foreignRows: number;
}

const HEADER = /^[ \t]*(?:Timestamp[ \t]+)?S0C[ \t]+S1C[ \t]+S0U[ \t]/m;
const NUMBER = /^\d{1,20}(?:[.,]\d*)?$/;
/** A counter that the JVM lacks. Up to JDK 8, Java prints NaN as U+FFFD, which an ASCII console turns into `?`. */
const ABSENT = /^(?:-|NaN|\?|\ufffd)$/;
const DIGIT_FIRST = /^\p{Nd}/u;

export const isJstat = (text: string): boolean => HEADER.test(text);

/** `-gcutil`, `-gccause` and `-gccapacity`, which do not give the bytes in use. */
export const isOtherJstat = (text: string): boolean =>
  /^[ \t]*(?:Timestamp[ \t]+)?(?:S0[ \t]+S1[ \t]+E|NGCMN[ \t]+NGCMX)[ \t]/m.test(text);

export function readJstat(text: string): JstatReading {
  const rows: JstatRow[] = [];
  let columns: string[] = [];
  let [brokenRows, foreignRows] = [0, 0];
  for (const line of linesOf(text)) {
    const cells = line.trim().split(/\s+/);
    if (HEADER.test(line)) {
      columns = cells;
    } else if (columns.length > 0 && cells.every((cell) => NUMBER.test(cell) || ABSENT.test(cell))) {
      const row = cells.length === columns.length ? readRow(columns, cells) : null;
      if (row) rows.push(row);
      else brokenRows++;
    } else if (cells.length === columns.length && DIGIT_FIRST.test(cells[0]!)) {
      foreignRows++;
    }
  }
  return { jstat: { rows }, clues: cluesIn(columns), brokenRows, foreignRows };
}

function readRow(columns: readonly string[], cells: readonly string[]): JstatRow | null {
  const value = (column: string): number | null => {
    const cell = cells[columns.indexOf(column)] ?? "";
    return NUMBER.test(cell) ? decimal(cell) : null;
  };
  const bytes = (column: string): number | null => {
    const kib = value(column);
    return kib === null ? null : Math.round(kib * 1024);
  };
  const oldUsedBytes = bytes("OU");
  if (oldUsedBytes === null) return null;
  // A collector with no young generation prints dashes for it.
  return {
    uptimeSeconds: value("Timestamp"),
    edenUsedBytes: bytes("EU") ?? 0,
    edenCapacityBytes: bytes("EC") ?? 0,
    survivorUsedBytes: (bytes("S0U") ?? 0) + (bytes("S1U") ?? 0),
    survivorCapacityBytes: (bytes("S0C") ?? 0) + (bytes("S1C") ?? 0),
    oldUsedBytes,
    oldCapacityBytes: bytes("OC") ?? 0,
    metaspaceUsedBytes: bytes("MU") ?? bytes("PU"),
    metaspaceCapacityBytes: bytes("MC") ?? bytes("PC"),
    youngCollections: value("YGC"),
    youngSeconds: value("YGCT"),
    fullCollections: value("FGC"),
    fullSeconds: value("FGCT"),
  };
}

/** The columns are those of the JDK that jstat came from, which is usually the task's. */
function cluesIn(columns: readonly string[]): Clue[] {
  if (columns.includes("PC")) return [clue("jdk", 7, "possible", "jstat's PermGen columns (JDK 7 or earlier)")];
  if (columns.includes("CGC")) return [clue("jdk", 11, "possible", "jstat's CGC column (JDK 11 or later)")];
  return [clue("jdk", 8, "possible", "jstat's columns")];
}
