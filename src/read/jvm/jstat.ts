// The output of `jstat -gc`, or of `-gcutil` with `-gccapacity`. Columns are found by name, since they differ between JDKs.

import { maxBy } from "../../util/collections.ts";
import { splitLines } from "../io/content.ts";
import { decimal } from "../io/numbers.ts";
import { versionHint, type VersionHint } from "../version-hints.ts";
import type { Jstat, JstatRow } from "./types.ts";

/** One row's numbers, by column. */
type Cells = Partial<Record<string, number>>;

export interface JstatReading {
  jstat: Jstat;
  /** The rows of `-gcutil` or `-gccause`, in percent, and of `-gccapacity`. Each needs the other. */
  shares: Cells[];
  capacities: Cells[];
  hints: VersionHint[];
  /** Rows with cells missing, such as a last one that was cut short. */
  brokenRows: number;
  /** Whole rows with a cell that is no plain number, as where a locale has digits of its own. */
  foreignRows: number;
}

/** `Timestamp  S0C  S1C  S0U  S1U  EC  EU  OC  OU  MC  MU  CCSC  CCSU  YGC  YGCT  FGC  FGCT  GCT` */
const HEADER = /^[ \t]*(?:Timestamp[ \t]+)?(?:S0C[ \t]+S1C[ \t]+S0U|S0[ \t]+S1[ \t]+E|NGCMN[ \t]+NGCMX)[ \t]/m;
const NUMBER = /^\d{1,20}(?:[.,]\d*)?$/;
/** A counter that the JVM lacks. Up to JDK 8, Java prints NaN as U+FFFD, which an ASCII console turns into `?`. */
const ABSENT = /^(?:-|NaN|\?|\ufffd)$/;
const DIGIT_FIRST = /^\p{Nd}/u;

export const isJstat = (text: string): boolean => HEADER.test(text);

export function readJstat(text: string): JstatReading {
  const tables = { gc: [] as Cells[], shares: [] as Cells[], capacities: [] as Cells[] };
  let columns: string[] = [];
  let brokenRows = 0;
  let foreignRows = 0;
  for (const line of splitLines(text)) {
    const words = line.trim().split(/\s+/);
    // `-gccause` ends each row in words.
    const causeAt = columns.indexOf("LGCC");
    const cells = causeAt < 0 ? words : words.slice(0, causeAt);
    const whole = cells.length === (causeAt < 0 ? columns.length : causeAt);
    if (HEADER.test(line)) {
      columns = words;
    } else if (columns.length > 0 && cells.every((cell) => NUMBER.test(cell) || ABSENT.test(cell))) {
      const numbers = cells.flatMap((cell, at) => (NUMBER.test(cell) ? [[columns[at], decimal(cell)]] : []));
      const row = Object.fromEntries(numbers) as Cells;
      const table = "OU" in row ? "gc" : "O" in row ? "shares" : "OGC" in row ? "capacities" : null;
      if (whole && table) tables[table].push(row);
      else brokenRows++;
    } else if (whole && DIGIT_FIRST.test(cells[0]!)) {
      foreignRows++;
    }
  }
  const { gc, shares, capacities } = tables;
  return {
    jstat: { rows: gc.map(readRow) },
    shares,
    capacities,
    hints: findVersionHints(columns),
    brokenRows,
    foreignRows,
  };
}

/** The longest record of one JVM; null if its readings have no sizes. */
export function combineJstat(readings: readonly JstatReading[]): Jstat | null {
  const shares = maxBy(readings, (reading) => reading.shares.length)?.shares ?? [];
  const capacities = maxBy(readings, (reading) => reading.capacities.length)?.capacities ?? [];
  const records = [...readings.map((reading) => reading.jstat), { rows: withSizes(shares, capacities) }];
  const longest = maxBy(records, ({ rows }) => rows.length)!;
  return longest.rows.length > 0 ? longest : null;
}

/** Spaces are resized only at collections, so a row of shares takes the last capacities with no more of those. */
function withSizes(shares: readonly Cells[], capacities: readonly Cells[]): JstatRow[] {
  if (capacities.length === 0) return [];
  const collections = ({ YGC = 0, FGC = 0 }: Cells): number => YGC + FGC;
  let at = 0;
  return shares.map((row) => {
    while (at + 1 < capacities.length && collections(capacities[at + 1]!) <= collections(row)) at++;
    const cells = { ...capacities[at], ...row, Timestamp: row.Timestamp } as Cells;
    for (const space of ["S0", "S1", "E", "O", "M", "P"]) {
      const usedKB = (row[space]! * cells[`${space}C`]!) / 100;
      if (usedKB >= 0) cells[`${space}U`] = usedKB;
    }
    return readRow(cells);
  });
}

function readRow(cells: Cells): JstatRow {
  const value = (column: string): number | null => cells[column] ?? null;
  const bytes = (column: string): number | null => {
    const kib = value(column);
    return kib === null ? null : Math.round(kib * 1024);
  };
  // A collector with no young generation prints dashes for it.
  return {
    uptimeSeconds: value("Timestamp"),
    edenUsedBytes: bytes("EU") ?? 0,
    edenCapacityBytes: bytes("EC") ?? 0,
    survivorUsedBytes: (bytes("S0U") ?? 0) + (bytes("S1U") ?? 0),
    survivorCapacityBytes: (bytes("S0C") ?? 0) + (bytes("S1C") ?? 0),
    oldUsedBytes: bytes("OU") ?? 0,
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
function findVersionHints(columns: readonly string[]): VersionHint[] {
  if (columns.includes("PC") || columns.includes("P"))
    return [versionHint("jdk", 7, "possible", "jstat's PermGen columns (JDK 7 or earlier)")];
  if (columns.includes("CGC")) return [versionHint("jdk", 11, "possible", "jstat's CGC column (JDK 11 or later)")];
  return [versionHint("jdk", 8, "possible", "jstat's columns")];
}
