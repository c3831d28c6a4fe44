import stringWidth from "string-width";
import { printable } from "../../text/format.ts";

const GAP = "  ";

/**
 * A table without rules. `align` has an `l` or an `r` for each column, and its last letter stands for the rest. A
 * heading may have two lines.
 */
export function table(head: readonly string[], rows: readonly (readonly string[])[], align = "lr"): string {
  const headings = head.map((heading) => heading.split("\n"));
  const height = Math.max(...headings.map((heading) => heading.length));
  const lines = [
    ...Array.from({ length: height }, (_, line) => headings.map((heading) => heading[line] ?? "")),
    ...rows.map((row) => row.map(printable)),
  ];
  // In a terminal's columns, of which an East Asian character takes two.
  const widths = head.map((_, column) =>
    lines.reduce((max, cells) => Math.max(max, stringWidth(cells[column] ?? "")), 1),
  );
  const pad = (cell: string, column: number): string => {
    const padding = " ".repeat(widths[column]! - stringWidth(cell));
    return (align[column] ?? align.at(-1)) === "l" ? cell + padding : padding + cell;
  };
  return lines.map((cells) => cells.map(pad).join(GAP).replace(/ +$/, "")).join("\n");
}
