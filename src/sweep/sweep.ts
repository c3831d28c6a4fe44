import type { Profile } from "../fit/types.ts";
import { runGrid, type Batch } from "../kernel/grid.ts";
import { ALL_COLUMNS, pickWorst, putBatch, putResults, type BatchResults } from "../kernel/results.ts";
import type { SweepSettings } from "../model/settings.ts";
import { TASK_KINDS } from "../model/tasks.ts";
import { HeapcastError } from "../util/errors.ts";
import { Cheapest } from "./cheapest.ts";
import { KEPT_COLUMNS } from "./columns.ts";
import { emptyPart, type SweepPart } from "./part.ts";
import { planSweep, type SweepPlan } from "./plan.ts";
import { partResult } from "./rows.ts";
import type { SweepResult } from "./types.ts";

/** A row that shares no result takes 240 bytes, and as much again in the columns. */
const MAX_ROWS = 10_000_000;

function checkFitsMemory({ top, configurations }: SweepPlan): void {
  if (top !== null || configurations <= MAX_ROWS) return;
  const cure = "Keep only the cheapest with top (--top), stream them with --csv, or give shorter lists.";
  throw new HeapcastError(
    "too-large",
    `${configurations} configurations are more than the ${MAX_ROWS} that can be kept. ${cure}`,
  );
}

/** A row has one map and one reducer, however many stages its graph has. */
function worstOfEachKind({ vertices }: Batch): BatchResults[] {
  return TASK_KINDS.map((_, kind) => pickWorst(vertices.filter((_, at) => at % TASK_KINDS.length === kind)));
}

function runAll(plan: SweepPlan, start: number, count: number): SweepPart {
  const part = emptyPart(start, count, TASK_KINDS.length);
  runGrid(plan.grid, { first: start, count, columns: KEPT_COLUMNS }, (batch) => {
    worstOfEachKind(batch).forEach((results, vertex) => putBatch(part.vertices[vertex]!, batch.start - start, results));
  });
  return part;
}

function runTop(plan: SweepPlan, start: number, count: number, cheapest: Cheapest): SweepPart {
  runGrid(plan.grid, { first: start, count, columns: ALL_COLUMNS, costBound: () => cheapest.costBound }, (batch) =>
    cheapest.add({ ...batch, vertices: worstOfEachKind(batch), indexes: null }),
  );
  return { ...cheapest.part(), costBound: cheapest.costBound };
}

/**
 * Evaluates a stretch of a sweep. With `top`, the part holds only the stretch's cheapest rows that fit, and an earlier
 * part's `costBound` spares it work.
 */
export function runPart(plan: SweepPlan, start: number, count: number, costBound?: number): SweepPart {
  return plan.top === null
    ? runAll(plan, start, count)
    : runTop(plan, start, count, new Cheapest(plan.top, TASK_KINDS.length, costBound));
}

/** Joins a sweep's parts, which come in order. */
export function collectorFor(plan: SweepPlan): { add(part: SweepPart): void; part(): SweepPart } {
  if (plan.top !== null) return new Cheapest(plan.top, TASK_KINDS.length);
  checkFitsMemory(plan);
  const whole = emptyPart(0, plan.configurations, TASK_KINDS.length);
  return {
    add({ start, vertices }) {
      vertices.forEach((results, vertex) => putResults(whole.vertices[vertex]!, start, results));
    },
    part: () => whole,
  };
}

/** Estimates every sample under every combination of the settings' lists. */
export function sweep(profiles: Profile | readonly Profile[], settings: SweepSettings = {}): SweepResult {
  const plan = planSweep([profiles].flat(), settings);
  checkFitsMemory(plan);
  return partResult(plan, runPart(plan, 0, plan.configurations));
}
