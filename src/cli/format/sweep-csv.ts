import { stringify } from "csv-stringify/sync";
import type { SweepResult } from "../../sweep/types.ts";
import { printable } from "../../text/format.ts";
import { sweepCsv } from "../../text/sweep-csv.ts";

/** A sample's name is quoted, and cannot be a formula. */
export function quotedCsv(results: AsyncIterable<SweepResult>): AsyncGenerator<Uint8Array> {
  return sweepCsv(results, (name) => stringify([[printable(name)]], { escape_formulas: true, eof: false }));
}
