import type { Evaluation, RelativeError, ScoredFigure } from "../../estimate/types.ts";
import type { TaskKind } from "../../model/tasks.ts";
import { formatCount, MISSING, plural, sections } from "../../text/format.ts";
import { table } from "./table.ts";

const HEADINGS: Record<ScoredFigure, string> = { oldMB: "old", youngMB: "young", heapMB: "heap", rssMB: "RSS" };
const FIGURES = Object.keys(HEADINGS) as ScoredFigure[];
const PAIRS_SHOWN = 40;

function errorCell(error: RelativeError | null): string {
  if (!error) return MISSING;
  return error.meanPercent.toFixed(1) + (error.pairs > 1 ? ` ± ${error.deviationPercent.toFixed(1)}` : "");
}

function summary(evaluation: Evaluation): string {
  const countPairs = (task: TaskKind): number => evaluation.pairs.filter((pair) => pair.task === task).length;
  const rows = (["map", "reduce"] as const).flatMap((task) => {
    const pairs = countPairs(task);
    const errors = FIGURES.map((figure) => errorCell(evaluation[task][figure]));
    return pairs > 0 ? [[`worst ${task === "map" ? "map" : "reducer"}`, formatCount(pairs), ...errors]] : [];
  });
  const spread =
    Math.max(countPairs("map"), countPairs("reduce")) > 1 ? "\nEach is the mean ± the standard deviation." : "";
  return table(["Relative error, %", "pairs", ...Object.values(HEADINGS)], rows) + spread;
}

function pairTable({ pairs }: Evaluation): string {
  const rows = pairs
    .slice(0, PAIRS_SHOWN)
    .map(({ sample, measured, vertex, verdict, estimated, real }) => [
      ...[sample, measured, vertex, verdict],
      ...FIGURES.map((figure) => `${formatCount(estimated[figure])} / ${formatCount(real[figure])}`),
    ]);
  const rest = pairs.length > rows.length ? ` --json has ${plural(pairs.length - rows.length, "more pair")}.` : "";
  const head = ["Sample", "measured run", "task", "verdict", ...Object.values(HEADINGS)];
  return `${table(head, rows, "llllr")}\nEach is estimated / real, in MB.${rest}`;
}

function unscored({ map }: Evaluation): string | null {
  if (map.heapMB) return null;
  return map.rssMB
    ? "The measured runs have no GC logs, so only RSS is scored. See `heapcast monitor`."
    : "The measured runs show no memory use, so nothing is scored. Add their .jhist files or GC logs.";
}

export function evaluationReport(evaluation: Evaluation): string {
  return sections([summary(evaluation), pairTable(evaluation), unscored(evaluation)]);
}
