// A report's tables, and the figures in them that must not get worse.

export type Cell = string | number | null;

export interface Section {
  /** The marker in its page that the table follows. */
  name: string;
  head: string[];
  rows: Cell[][];
}

/** Figures by name, each stated so that lower is better. */
export type Guarded = Record<string, number>;

export const COLLECTOR_NAMES = { parallel: "Parallel", serial: "Serial", g1: "G1" } as const;
export const FIGURE_NAMES = { oldMB: "Old", youngMB: "Young", heapMB: "Heap", rssMB: "RSS" } as const;

/** Numbers in a table are percentages; counts and sizes come as text. */
export function shown(cell: Cell): string {
  return cell === null ? "-" : typeof cell === "number" ? cell.toFixed(cell >= 100 ? 0 : 1) : cell;
}

export function markdown({ head, rows }: Section): string {
  const line = (cells: Cell[]): string => `| ${cells.map(shown).join(" | ")} |`;
  return [line(head), `|${"---|".repeat(head.length)}`, ...rows.map(line)].join("\n");
}

/** Replaces the table that follows each section's marker. */
export function withTables(page: string, sections: Section[]): string {
  return sections.reduce((text, section) => {
    const place = new RegExp(`(<!-- table: ${section.name} -->\\n)(\\|.*\\n)*`);
    if (!place.test(text)) throw new Error(`the page has no marker for the table ${section.name}`);
    return text.replace(place, (_, marker: string) => `${marker}${markdown(section)}\n`);
  }, page);
}

/** Rounding in the last digit is not a change for the worse. */
const TOLERANCE = 0.1;

export function regressions(now: Guarded, before: Guarded): string[] {
  return Object.entries(before)
    .filter(([name, value]) => !(now[name]! <= value + TOLERANCE))
    .map(([name, value]) => `${name}: ${shown(now[name] ?? null)}, and it was ${shown(value)}`);
}
