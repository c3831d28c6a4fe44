import { Column, Verdict } from "../../assembly/layout.ts";
import { HeapcastError } from "../errors.ts";
import { runGrid } from "../kernel/run.ts";
import type { Profile } from "../profile/types.ts";
import { batchColumns, candidatesOf, cheapest, columnsOf, newPart, type Candidate, type SweepPart } from "./part.ts";
import { planSweep, type SweepPlan } from "./plan.ts";
import { partResult } from "./rows.ts";
import type { SweepResult, SweepSettings } from "./types.ts";

export { partBuffers, type SweepPart } from "./part.ts";
export { partResult };

/** A row takes about 220 bytes, so this many take about 2 GB. */
const MOST_ROWS = 10_000_000;

function checkFitsMemory({ top, configurations }: SweepPlan): void {
  if (top !== null || configurations <= MOST_ROWS) return;
  const cure = "Keep only the cheapest with top (--top), stream them with --csv, or give shorter lists.";
  throw new HeapcastError(
    "too-large",
    `${configurations} configurations are more than the ${MOST_ROWS} that can be kept. ${cure}`,
  );
}

function runAll(plan: SweepPlan, start: number, count: number): SweepPart {
  const part = newPart(start, count, false);
  const columns = columnsOf(part);
  runGrid(plan.grid, start, count, (first, _rows, view) => {
    batchColumns(part, view).forEach((values, place) => columns[place]!.set(values, first - start));
  });
  return part;
}

function runTop(plan: SweepPlan, start: number, count: number, top: number): SweepPart {
  let best = newPart(0, 0, true);
  runGrid(plan.grid, start, count, (first, rows, view) => {
    const columns = batchColumns(best, view);
    const [cost, mapVerdict, reduceVerdict] = [columns[0]!, view(0, Column.verdict), view(1, Column.verdict)];
    const dearest = best.length < top ? Infinity : best.costGBHours[top - 1]!;
    const found: Candidate[] = [];
    for (let row = 0; row < rows; row++) {
      if (cost[row]! >= dearest || mapVerdict[row] !== Verdict.fits || reduceVerdict[row] !== Verdict.fits) continue;
      found.push({ cost: cost[row]!, index: first + row, columns, row });
    }
    if (found.length > 0) best = cheapest([...candidatesOf(best), ...found], top);
  });
  return best;
}

/** Evaluates a stretch of a sweep. With `top`, the part holds only the stretch's cheapest rows that fit. */
export function runPart(plan: SweepPlan, start: number, count: number): SweepPart {
  return plan.top === null ? runAll(plan, start, count) : runTop(plan, start, count, plan.top);
}

/** Joins a sweep's parts, which may come in any order. */
export class SweepCollector {
  private readonly plan: SweepPlan;
  private whole: SweepPart;

  constructor(plan: SweepPlan) {
    checkFitsMemory(plan);
    this.plan = plan;
    this.whole = plan.top === null ? newPart(0, plan.configurations, false) : newPart(0, 0, true);
  }

  add(part: SweepPart): void {
    if (this.plan.top !== null) {
      this.whole = cheapest([...candidatesOf(this.whole), ...candidatesOf(part)], this.plan.top);
      return;
    }
    const columns = columnsOf(this.whole);
    columnsOf(part).forEach((values, place) => columns[place]!.set(values, part.start));
  }

  result(): SweepResult {
    return partResult(this.plan, this.whole);
  }
}

/** Estimates every sample under every combination of the settings' lists. */
export function sweep(profiles: Profile | readonly Profile[], settings: SweepSettings = {}): SweepResult {
  const plan = planSweep([profiles].flat(), settings);
  checkFitsMemory(plan);
  return partResult(plan, runPart(plan, 0, plan.configurations));
}
