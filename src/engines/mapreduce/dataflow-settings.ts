// The settings of a job's dataflow that sweeps and advice vary, and where each stands in its graph.
import type { FieldName } from "../../kernel/fields.ts";
import { gridAxis, type GridAxis } from "../../kernel/grid.ts";
import type { TaskKind } from "../../model/tasks.ts";
import { changeJob, vertexIndex, type MapReduceJob } from "./job.ts";

export const SHUFFLE_PERCENTS = [
  "shuffleInputPercent",
  "shuffleLimitPercent",
  "shuffleMergePercent",
  "reduceInputPercent",
] as const;
export type ShufflePercent = (typeof SHUFFLE_PERCENTS)[number];

/** Outermost first: the order in which a grid of them shares the most work. */
export const DATAFLOW_SETTINGS = ["splitBytes", "sortMB", "reducers", ...SHUFFLE_PERCENTS] as const;
export type DataflowSetting = (typeof DATAFLOW_SETTINGS)[number];

/** A null split is the one that the input format chooses. */
export type DataflowSettings = Record<Exclude<DataflowSetting, "splitBytes">, number> & { splitBytes: number | null };

export function readDataflow({ map, shuffle, reduce }: MapReduceJob): DataflowSettings {
  const { shuffleInputPercent, shuffleLimitPercent, shuffleMergePercent, reduceInputPercent } = reduce.input;
  const percents = { shuffleInputPercent, shuffleLimitPercent, shuffleMergePercent, reduceInputPercent };
  return { splitBytes: map.input.splitBytes, sortMB: map.output.sortMB, reducers: shuffle.partitions, ...percents };
}

export function changeDataflow(job: MapReduceJob, change: Partial<DataflowSettings>): MapReduceJob {
  const { splitBytes, sortMB, reducers, ...percents } = { ...readDataflow(job), ...change };
  return changeJob(job, {
    map: { input: { splitBytes }, output: { sortMB } },
    shuffle: { partitions: reducers },
    reduce: { input: percents },
  });
}

export function dataflowAxis(setting: DataflowSetting, values: readonly (number | null)[]): GridAxis {
  const field: FieldName = setting === "reducers" ? "partitions" : setting;
  const kind: TaskKind = SHUFFLE_PERCENTS.some((percent) => percent === setting) ? "reduce" : "map";
  return gridAxis(field, [vertexIndex(kind)], values);
}
