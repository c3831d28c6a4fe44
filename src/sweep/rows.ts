import { summarize } from "../estimate/summary.ts";
import { resultAt } from "../kernel/results.ts";
import type { Settings } from "../model/settings.ts";
import { HeapcastError } from "../util/errors.ts";
import { sweepColumns } from "./columns.ts";
import { sweepIndex, type SweepPart } from "./part.ts";
import { computeStrides, graphFinder, type SweepPlan } from "./plan.ts";
import type { SweepResult, SweepRow } from "./types.ts";

/** A part's rows as a result of their own. */
export function partResult(plan: SweepPlan, part: SweepPart): SweepResult {
  const { strides, perSample } = computeStrides(plan);
  const findGraph = graphFinder(plan);

  function row(at: number): SweepRow {
    if (!Number.isInteger(at) || at < 0 || at >= part.length) {
      throw new HeapcastError(
        "invalid-setting",
        `There is no row ${at}: the sweep has ${part.length}, counted from 0.`,
      );
    }
    const index = sweepIndex(part, at);
    const given: Settings = Object.fromEntries(
      plan.dimensions.map(({ key, values }, place) => [
        key,
        values[Math.floor(index / strides[place]!) % values.length],
      ]),
    );
    const { splitMB, sortMB, reducers, xmsMB } = { ...plan.defaults[findGraph(index)]!, ...given };
    const map = resultAt(part.vertices[0]!, at);
    const reduce = resultAt(part.vertices[1]!, at);
    const sharedXmxMB = reduce.tasks === 0 || map.xmxMB === reduce.xmxMB ? map.xmxMB : null;
    const { tasks, ...figures } = summarize(map);
    return {
      sample: plan.samples[Math.floor(index / perSample)]!,
      ...plan.shared,
      ...given,
      splitMB,
      sortMB,
      reducers,
      xmxMB: given.xmxMB ?? sharedXmxMB,
      ...(xmsMB !== undefined && {
        xmsMB: xmsMB === "xmx" ? (sharedXmxMB ?? xmsMB) : xmsMB === "unset" ? null : xmsMB,
      }),
      costGBHours: Number(Math.fround(map.costGBHours + reduce.costGBHours).toPrecision(4)),
      map: { tasks, spills: map.spills, ...figures },
      reduce: reduce.tasks > 0 ? summarize(reduce) : null,
    };
  }

  return {
    configurations: plan.configurations,
    length: part.length,
    samples: [...plan.samples],
    columns: sweepColumns(plan, part),
    assumptions: plan.assumptions,
    row,
    *rows() {
      for (let at = 0; at < part.length; at++) yield row(at);
    },
  };
}
