import type { Evaluation, ScoredFigure } from "../../estimate/types.ts";
import { table } from "./table.ts";

const HEADINGS: Record<ScoredFigure, string> = { oldMB: "old", youngMB: "young", heapMB: "heap", rssMB: "RSS" };
const FIGURES = Object.keys(HEADINGS) as ScoredFigure[];
const SHOWN_PAIRS = 40;

export function evaluationReport({ pairs, ...errors }: Evaluation): string {
  const headings = Object.values(HEADINGS);
  const summary = (["map", "reduce"] as const).map((task) => [
    task,
    String(pairs.filter((pair) => pair.task === task).length),
    ...FIGURES.map((figure) => {
      const error = errors[task][figure];
      return error ? `${error.meanPercent.toFixed(1)} ± ${error.deviationPercent.toFixed(1)}` : "-";
    }),
  ]);
  const rows = pairs
    .slice(0, SHOWN_PAIRS)
    .map(({ sample, measured, task, verdict, estimated, real }) => [
      ...[sample, measured, task, verdict],
      ...FIGURES.map((figure) => `${estimated[figure]} / ${real[figure] ?? "-"}`),
    ]);
  const lines = [
    "Relative error in percent: mean ± standard deviation",
    table(["task", "pairs", ...headings], summary),
    "",
    "Estimated / real, MB",
    table(["sample", "measured", "task", "verdict", ...headings], rows, "llllr"),
    ...(pairs.length > SHOWN_PAIRS ? [`${pairs.length - SHOWN_PAIRS} more pairs are in --json.`] : []),
    ...(errors.map.heapMB
      ? []
      : ["", "The measured runs have no GC logs, so only RSS is scored. See `heapcast monitor`."]),
  ];
  return `${lines.join("\n")}\n`;
}
