// One kind of task: its verdict, its peaks, and its memory phase by phase against the heap and the container.
import { barX, dot, plot, ruleX, ruleY, text } from "@observablehq/plot";
import type { Figures, MapEstimate, ReduceEstimate } from "../estimate/types.ts";
import type { TaskKind } from "../model/tasks.ts";
import { childText } from "../text/child.ts";
import { formatCount, plural } from "../text/format.ts";
import { CAUSE_TITLES, phaseLabel, SYMPTOM_WORDS } from "../text/words.ts";
import { badge, chartBox, fill, h } from "./dom.ts";

type Task = MapEstimate | ReduceEstimate;

const PARTS = { buffers: "Hadoop's buffers", held: "held data", garbage: "garbage", outside: "non-heap and idle heap" };
const FIGURES = { rssMB: "Resident", heapMB: "Heap in use", minHeapMB: "Smallest heap" } satisfies Partial<
  Record<keyof Figures, string>
>;
const RANGES = { heapMB: "peak heap", rssMB: "peak resident" };

const nameParts = ({ child }: Task): typeof PARTS =>
  child ? { ...PARTS, outside: `child process, ${PARTS.outside}` } : PARTS;

function chart(kind: TaskKind, task: Task, width: number): Element {
  const bars = task.phases.flatMap(({ name, heapMB, rssMB, bufferMB, heldMB }) => {
    // Where buffers and held data pass the heap, they are drawn whole, since that is the failure.
    const usedMB = Math.max(heapMB, bufferMB + heldMB);
    const sizes = {
      buffers: bufferMB,
      held: heldMB,
      garbage: usedMB - bufferMB - heldMB,
      outside: Math.max(0, rssMB - heapMB),
    };
    return Object.entries(sizes).map(([part, sizeMB]) => ({
      row: phaseLabel(kind, name),
      part: part as keyof typeof PARTS,
      sizeMB,
    }));
  });
  const ranges = (["heapMB", "rssMB"] as const).map((key) => ({
    row: RANGES[key],
    sizeMB: task[key],
    low: task.range[key][0],
    high: task.range[key][1],
  }));
  const limits = [
    { sizeMB: task.xmxMB, label: `heap ${formatCount(task.xmxMB)}`, dash: "4,3", dy: -6 },
    { sizeMB: task.containerMB, label: `container ${formatCount(task.containerMB)}`, dash: "none", dy: -21 },
  ].filter(({ sizeMB }) => sizeMB > 0);
  const rows = [...new Set([...bars, ...ranges].map(({ row }) => row))];
  return plot({
    width,
    height: 230,
    marginLeft: 100,
    marginTop: 28,
    marginRight: 14,
    marginBottom: 34,
    style: { fontSize: "12px" },
    ariaLabel: `The worst ${kind} task's memory in each phase`,
    x: { label: "MB", grid: true, ticks: 5, labelArrow: false, zero: true },
    y: { domain: rows, label: null, tickSize: 0, padding: 0.25 },
    marks: [
      barX(bars, {
        x: "sizeMB",
        y: "row",
        fill: ({ part }: (typeof bars)[0]) => `var(--${part})`,
        title: ({ part, sizeMB }: (typeof bars)[0]) => `${nameParts(task)[part]}: ${formatCount(sizeMB)} MB`,
      }),
      ruleY(ranges, {
        y: "row",
        x1: "low",
        x2: "high",
        stroke: "var(--accent)",
        strokeWidth: 3,
        strokeLinecap: "round",
      }),
      dot(ranges, { y: "row", x: "sizeMB", r: 4.5, fill: "var(--accent)", stroke: "var(--card)" }),
      ...limits.flatMap(({ sizeMB, label, dash, dy }) => {
        const onLeft = sizeMB < 0.3 * Math.max(task.containerMB, task.range.rssMB[1], task.minHeapMB);
        return [
          ruleX([sizeMB], { strokeDasharray: dash, strokeWidth: 1.5, insetTop: dy - 2 }),
          text([sizeMB], {
            x: (x: number) => x,
            text: () => label,
            frameAnchor: "top",
            lineAnchor: "middle",
            dy,
            dx: onLeft ? 4 : -4,
            textAnchor: onLeft ? "start" : "end",
          }),
        ];
      }),
    ],
  });
}

function figure(task: Task, key: keyof typeof FIGURES): HTMLElement {
  const value = h(
    "dd",
    {},
    `${formatCount(task[key])} MB`,
    h("small", {}, task.range[key].map(formatCount).join(" to ")),
  );
  value.dataset.figure = key;
  return h("div", {}, h("dt", {}, FIGURES[key]), value);
}

export function createTaskCard(kind: TaskKind): { element: HTMLElement; show(task: Task | null): void } {
  const summary = h("div", { ariaLive: "polite" });
  const box = chartBox();
  const outsideKey = h("span");
  const keys = Object.entries(PARTS).map(([part, label]) => {
    const swatch = h("i");
    swatch.style.background = `var(--${part})`;
    return h("span", {}, swatch, part === "outside" ? outsideKey : label);
  });
  const legend = h("div", { className: "legend" }, ...keys, h("span", {}, "Lines hold 90% of real runs."));
  const element = h("section", { id: kind, className: "card" }, summary, box.element, legend);
  return {
    element,
    show(task) {
      element.hidden = task === null;
      if (!task) return;
      outsideKey.textContent = nameParts(task).outside;
      const risk =
        task.symptom && `${task.verdict === "fails" ? "Expect" : "There may be"} ${SYMPTOM_WORDS[task.symptom]}.`;
      fill(
        summary,
        h("h2", {}, plural(task.tasks, kind === "map" ? "map" : "reducer"), badge(task.verdict)),
        h(
          "dl",
          { className: "figures" },
          ...(Object.keys(FIGURES) as (keyof typeof FIGURES)[]).map((key) => figure(task, key)),
        ),
        task.child && h("p", { className: "child" }, childText(task.child)),
        risk &&
          h(
            "p",
            { className: task.verdict },
            `${task.causes.map((cause) => `${CAUSE_TITLES[cause]}.`).join(" ")} ${risk}`,
          ),
      );
      box.draw((width) => chart(kind, task, width));
    },
  };
}
