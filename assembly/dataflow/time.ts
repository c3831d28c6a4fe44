// A coarse model of running time: start-up and record cost as in the sample, and what merges and fetches add to it.
import { MB, param, taskParam } from "../job";
import { jvm, Jvm, Load, work } from "../lanes";
import { Param, TaskParam } from "../layout";
import { above, add, all, div, mul, pick, scale, when } from "../simd";

const DISK_MB_PER_SECOND: f64 = 100;
/** Merger's priority queue compares each record a few times. */
const MERGE_SECONDS_PER_RECORD: f64 = 0.3e-6;
/** The ShuffleHandler opens a file and an index for each segment. */
export const FETCH_SECONDS: f64 = 0.004;
const MOST_LEVELS = 4;

export function workSeconds(task: i32, tasks: f64, inputMB: f64): f64 {
  return tasks * taskParam(task, TaskParam.startupSeconds) + inputMB * taskParam(task, TaskParam.secondsPerMB);
}

/** One level of merging reads the data, orders it, and writes it again. */
export function mergeSeconds(rawMB: f64): f64 {
  const records = (rawMB * MB) / param(Param.shuffleRecordBytes);
  return (rawMB * param(Param.compressionRatio) * 2) / DISK_MB_PER_SECOND + records * MERGE_SECONDS_PER_RECORD;
}

/**
 * A reducer makes a file of each segment that is too large for memory, or else of each in-memory merge. Every
 * io.sort.factor times as many files take one more level of merging, so a small heap costs time.
 */
export function diskMergeSeconds(): v128 {
  const segment = work(Load.typicalSegmentMB);
  const merged = div(mul(segment, work(Load.segments)), add(jvm(Jvm.mergeThresholdMB), all(1e-6)));
  const files = pick(above(segment, jvm(Jvm.singleLimitMB)), work(Load.segments), merged);
  let seconds = all(0);
  let width = param(Param.sortFactor);
  for (let level = 0; level < MOST_LEVELS; level++, width *= param(Param.sortFactor)) {
    seconds = add(seconds, when(above(files, all(width + 0.01)), work(Load.mergeSeconds)));
  }
  return seconds;
}

/** YARN reserves the container for as long as a task runs. Hadoop 1 has none, so there the heap counts. */
export function costGBHours(containerMB: v128, xmxMB: v128, seconds: v128): v128 {
  return scale(mul(pick(above(containerMB, all(0)), containerMB, xmxMB), seconds), 1.0 / (1024 * 3600));
}
