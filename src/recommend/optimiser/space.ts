// The dataflow settings that the optimiser tries. Each list starts with the baseline's value.
import { SINGLE_SEGMENT_SHARE } from "../../constants/upstream.ts";
import {
  changeDataflow,
  DATAFLOW_SETTINGS,
  readDataflow,
  type DataflowSetting,
  type ShufflePercent,
} from "../../engines/mapreduce/dataflow-settings.ts";
import { describeJob, type MapReduceJob } from "../../engines/mapreduce/job.ts";
import { geometricSteps } from "../../util/collections.ts";
import { MB } from "../../util/units.ts";
import type { Pins } from "../pins.ts";
import type { TuningProblem } from "../problem.ts";

export type SearchSpace = Record<DataflowSetting, (number | null)[]>;

/** A split of many blocks is read mostly from other nodes, which the time model does not see. */
const SPLITS_MB = [16, 32, 64, 128, 256, 512];
const SORTS_MB = [16, 32, 50, 100, 150, 200, 300, 400, 600, 800, 1200, 2000];
const MAX_REDUCER_COUNTS = 14;
/** Finer than this, a reducer is all start-up. */
const SMALLEST_PARTITION_MB = 16;
const MAX_REDUCERS = 20_000;

function reducerCounts({ baseline, nodes }: TuningProblem, job: MapReduceJob): number[] {
  const shuffleMB = baseline.map.dataflow.totalShuffleBytes / job.shuffle.compressionRatio / MB;
  const most = Math.min(MAX_REDUCERS, Math.max(2, Math.ceil(shuffleMB / SMALLEST_PARTITION_MB)));
  const slots = nodes.reduce((sum, node) => sum + node.count * node.slots, 0);
  // A count above one wave fills its last wave.
  const inWaves = (count: number): number => (count > slots ? Math.round(count / slots) * slots : count);
  const counts = geometricSteps(1, most, Math.max(1.4, most ** (1 / MAX_REDUCER_COUNTS))).map(inWaves);
  return [...counts, Math.min(slots, most)].sort((a, b) => a - b);
}

/** Hadoop's defaults, then ever less of the heap. The merge threshold changes only if Hadoop would refuse it. */
function percents(job: MapReduceJob): Record<ShufflePercent, number[]> {
  const defaults = changeDataflow(job, { shuffleInputPercent: 0.7, shuffleLimitPercent: SINGLE_SEGMENT_SHARE });
  const refused = describeJob(defaults).reduce.refused.includes("shuffleMergePercent");
  // Above 1, fetching stalls before any merge starts.
  const mergeIsValid = !refused && job.reduce.input.shuffleMergePercent <= 1;
  return {
    shuffleInputPercent: [0.7, 0.5, 0.3, 0.15],
    shuffleLimitPercent: job.cluster.hadoop > 1 ? [0.1] : [],
    shuffleMergePercent: mergeIsValid ? [] : [0.66],
    reduceInputPercent: [0],
  };
}

/** Whether a job has reducers at all is for its code to say. */
export function searchSpace(problem: TuningProblem, job: MapReduceJob, pins: Pins): SearchSpace {
  const others: Partial<Record<DataflowSetting, number[]>> = {
    splitBytes: SPLITS_MB.map((sizeMB) => sizeMB * MB).filter(
      (bytes) => bytes !== problem.baseline.map.dataflow.splitBytes,
    ),
    ...(job.shuffle.partitions > 0 && { sortMB: SORTS_MB, reducers: reducerCounts(problem, job), ...percents(job) }),
  };
  const values = (name: DataflowSetting): (number | null)[] => [
    ...new Set([readDataflow(job)[name], ...((!pins.has(name) && others[name]) || [])]),
  ];
  return Object.fromEntries(DATAFLOW_SETTINGS.map((name) => [name, values(name)])) as SearchSpace;
}
