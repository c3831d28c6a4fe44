import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import type { MatrixCell } from "./paper-matrix.ts";
import { COLLECTOR_NAMES, FIGURE_NAMES } from "./report.ts";
import type { Scored } from "./scores.ts";

/** From the Okabe-Ito palette, which colour-blind readers can tell apart. */
const [BLUE, ORANGE, GREEN] = ["#0072b2", "#e69f00", "#009e73"];
const KIND_NAMES = { map: "Maps", reduce: "Reducers" };

function svg(options: Plot.PlotOptions): string {
  const document = parseHTML("<html></html>").document as unknown as Document;
  const chart = Plot.plot({ document, style: { background: "white", color: "#222", fontSize: "12px" }, ...options });
  chart.setAttribute("xmlns", "http://www.w3.org/2000/svg");
  return `${chart.outerHTML.replace(/(\.\d)\d{3,}/g, "$1")}\n`;
}

/** FMEM's Figure 2: the mean relative error of four figures, with its standard deviation. */
export function errorBars(cells: MatrixCell[]): string {
  const place = {
    fx: (c: MatrixCell) => FIGURE_NAMES[c.figure],
    fy: (c: MatrixCell) => KIND_NAMES[c.kind],
    x: "method",
  };
  const top = (c: MatrixCell): number => c.meanPercent + c.deviationPercent;
  return svg({
    width: 720,
    height: 420,
    marginTop: 44,
    marginRight: 70,
    fx: { domain: Object.values(FIGURE_NAMES), label: null },
    fy: { label: null, padding: 0.15 },
    x: { domain: ["heapcast", "FMEM"], label: null },
    y: {
      type: "sqrt",
      label: "Relative error, % (mean and standard deviation; square-root scale)",
      grid: true,
      nice: true,
    },
    color: { domain: ["heapcast", "FMEM"], range: [BLUE, ORANGE] },
    marks: [
      Plot.barY(cells, { ...place, y: "meanPercent", fill: "method" }),
      Plot.ruleX(cells, {
        ...place,
        y1: (c: MatrixCell) => Math.max(0, c.meanPercent - c.deviationPercent),
        y2: top,
        marker: "tick",
      }),
      Plot.text(cells, {
        ...place,
        y: "meanPercent",
        text: (c: MatrixCell) => c.meanPercent.toFixed(0),
        dx: 14,
        dy: -8,
      }),
      Plot.ruleY([0]),
    ],
  });
}

export function predictedAgainstMeasured(cases: Scored[]): string {
  const points = cases.map(({ collector, kind, truth, result }) => ({
    collector: COLLECTOR_NAMES[collector],
    kind: KIND_NAMES[kind],
    realMB: truth.rssMB!,
    estimatedMB: result.rssMB,
  }));
  const [lowMB, highMB] = [70, 4000];
  const axis = {
    type: "log" as const,
    domain: [lowMB, highMB],
    ticks: [100, 300, 1000, 3000],
    tickFormat: "d",
    grid: true,
  };
  const guide = (factor: number): Plot.Line =>
    Plot.line([lowMB, highMB], {
      x: (MB) => MB,
      y: (MB: number) => MB * factor,
      stroke: "#666",
      strokeWidth: 0.7,
      strokeDasharray: factor === 1 ? undefined : "3,3",
      clip: true,
    });
  return svg({
    width: 780,
    height: 520,
    marginTop: 44,
    marginRight: 70,
    marginBottom: 40,
    fx: { domain: Object.values(COLLECTOR_NAMES), label: null },
    fy: { label: null },
    x: { ...axis, label: "Measured RSS, MB" },
    y: { ...axis, label: "Estimated RSS, MB (dashed: 20% off)" },
    color: { domain: Object.values(COLLECTOR_NAMES), range: [BLUE, GREEN, ORANGE] },
    marks: [
      Plot.frame({ stroke: "#bbb" }),
      ...[0.8, 1, 1.2].map(guide),
      Plot.dot(points, {
        fx: "collector",
        fy: "kind",
        x: "realMB",
        y: "estimatedMB",
        fill: "collector",
        r: 2.2,
        fillOpacity: 0.6,
      }),
    ],
  });
}
