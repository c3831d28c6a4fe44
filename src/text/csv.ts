// The package's build for browsers, so that the page and the command line quote alike.
import { stringify } from "csv-stringify/browser/esm/sync";

/** Rows as CSV, with no line end after the last. A cell is quoted where it must be, and cannot be a formula. */
export function csvText(rows: unknown[][]): string {
  return stringify(rows, { escape_formulas: true, eof: false });
}
