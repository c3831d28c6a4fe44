// What a job's tasks reserved, and how much of that they did not need.
import { sum } from "simple-statistics";
import type { TaskKind } from "../model/tasks.ts";
import type { RunFacts } from "./facts.ts";

/**
 * The GB-hours that one kind of task reserved above `floorMB`, over all runs. `usualMB` is the container of a run whose
 * history does not give one.
 */
export function gbHoursAbove(
  runs: readonly RunFacts[],
  kind: TaskKind,
  floorMB: number,
  usualMB: number | null,
): number {
  const tasks = runs.flatMap((run) => run[kind] ?? []);
  return sum(
    tasks.map(({ hours, reservedMB }) => (hours * Math.max(0, (reservedMB ?? usualMB ?? 0) - floorMB)) / 1024),
  );
}

/** To four significant digits. */
export const roundGBHours = (gbHours: number): number => Number(gbHours.toPrecision(4));
