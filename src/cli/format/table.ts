import Table from "cli-table3";
import { printable } from "../../text/format.ts";

const LINES = ["top", "bottom", "left", "right", "mid"];
const JOINTS = ["top-mid", "top-left", "top-right", "bottom-mid", "bottom-left", "bottom-right"];
const BORDERS = [...LINES, ...JOINTS, "left-mid", "mid-mid", "right-mid"];
const CHARS = { ...Object.fromEntries(BORDERS.map((name) => [name, ""])), middle: "  " };

/**
 * A table without rules. `align` has an `l` or an `r` for each column, and its last letter stands for the rest. A
 * heading may have two lines.
 */
export function table(head: readonly string[], rows: readonly (readonly string[])[], align = "lr"): string {
  const drawn = new Table({
    head: [...head],
    chars: CHARS,
    colAligns: head.map((_, column) => ((align[column] ?? align.at(-1)) === "l" ? "left" : "right")),
    style: { head: [], border: [], "padding-left": 0, "padding-right": 0 },
  });
  for (const row of rows) drawn.push(row.map(printable));
  return drawn.toString().replace(/ +$/gm, "");
}
