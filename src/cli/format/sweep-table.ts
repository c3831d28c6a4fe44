import type { TaskSummary } from "../../estimate/types.ts";
import { VERDICTS } from "../../model/causes.ts";
import type { SweepPlan } from "../../sweep/plan.ts";
import type { SweepResult, SweepRow } from "../../sweep/types.ts";
import { formatCount, formatNumber, MISSING, paragraph, plural, sections } from "../../text/format.ts";
import { table } from "./table.ts";

const ROWS_SHOWN = 1000;

const size = (sizeMB: number): string => String(Number(sizeMB.toFixed(2)));

/** One value where maps and reducers agree, and otherwise both. */
function both({ map, reduce }: SweepRow, key: "xmxMB" | "containerMB"): string {
  const sizes = new Set([map[key], reduce?.[key] ?? map[key]]);
  return [...sizes].map((sizeMB) => (sizeMB === 0 ? MISSING : size(sizeMB))).join("/");
}

function taskCells(task: TaskSummary | null): string[] {
  if (!task) return [MISSING, MISSING, MISSING];
  return [String(Math.round(task.heapMB)), String(Math.round(task.rssMB)), task.verdict];
}

function draw(rows: readonly SweepRow[], withSample: boolean, withInput: boolean): string {
  const head = ["\nsample", "\ninput", "\nsplit", "\nsort", "\nreducers", "\nXmx", "\nXms", "\ncontainer"];
  head.push("map\nheap", "\nRSS", "\nverdict", "reduce\nheap", "\nRSS", "\nverdict", "GB\nhours", "\ncause");
  const cells = rows.map((row) => [
    row.sample,
    row.input ?? "",
    size(row.splitMB),
    size(row.sortMB),
    String(row.reducers),
    both(row, "xmxMB"),
    typeof row.xmsMB === "number" ? size(row.xmsMB) : (row.xmsMB ?? "unset"),
    both(row, "containerMB"),
    ...taskCells(row.map),
    ...taskCells(row.reduce),
    formatNumber(row.costGBHours),
    [...new Set([row.map.causes[0], row.reduce?.causes[0]])].filter(Boolean).join(", "),
  ]);
  const shown = (row: string[]): string[] => row.filter((_, column) => [withSample, withInput][column] ?? true);
  return table(shown(head), cells.map(shown), shown([..."lrrrrrrrrrlrrlrl"]).join(""));
}

/** The first rows, and a count of the verdicts of all. */
export async function sweepTable(
  { configurations, top, samples, inputs }: SweepPlan,
  results: AsyncIterable<SweepResult>,
): Promise<string> {
  const rows: SweepRow[] = [];
  const failing = VERDICTS.indexOf("fails");
  const risky = VERDICTS.indexOf("at-risk");
  const counts = { all: 0, fails: 0, atRisk: 0 };
  for await (const result of results) {
    counts.all += result.length;
    const { map, reduce } = result.columns;
    for (let index = 0; index < result.length; index++) {
      if (rows.length < ROWS_SHOWN) rows.push(result.row(index));
      const mapVerdict = map.verdict[index];
      const reduceVerdict = reduce.tasks[index] === 0 ? mapVerdict : reduce.verdict[index];
      if (mapVerdict === failing || reduceVerdict === failing) counts.fails++;
      else if (mapVerdict === risky || reduceVerdict === risky) counts.atRisk++;
    }
  }

  const fits = formatCount(counts.all - counts.fails - counts.atRisk);
  const outcome =
    top === null
      ? `${fits} fit, ${formatCount(counts.atRisk)} at risk, ${formatCount(counts.fails)} fail.`
      : counts.all === 0
        ? "none fits."
        : `the ${counts.all < top ? `${fits} that fit, cheapest first` : `cheapest ${fits} that fit`}.`;
  const cut = counts.all > rows.length ? ` The first ${formatCount(rows.length)} are shown; --csv prints all.` : "";
  const unit = rows.length > 0 ? " Sizes are MB." : "";
  return sections([
    rows.length > 0 ? draw(rows, samples.length > 1, inputs !== null) : null,
    paragraph(`${plural(configurations, "configuration")}: ${outcome}${cut}${unit}`),
  ]);
}
