// A coarse model of running time: start-up and record cost as in the sample, and what merges and fetches add to it.
import { DISK_MB_PER_SECOND, MERGE_SECONDS_PER_RECORD } from "../../src/constants/judged";
import { Field } from "../abi/graph";
import { Jvm, Load } from "../abi/records";
import { param, Vertex } from "../graph";
import { intermediateLevels } from "../io/merges";
import { jvm, work } from "../lanes";
import { MB } from "../memory";
import { above, add, div, mul, scale, select, splat } from "../simd";

export function workSeconds(tasks: f64, inputMB: f64): f64 {
  return tasks * param(Field.startupSeconds) + inputMB * param(Field.secondsPerMB);
}

/** One level of merging a vertex's output, which reads the data, orders it, and writes it again. */
export function mergeSeconds(from: Vertex, rawMB: f64): f64 {
  const records = (rawMB * MB) / from.param(Field.recordBytes);
  return (rawMB * from.param(Field.compressionRatio) * 2) / DISK_MB_PER_SECOND + records * MERGE_SECONDS_PER_RECORD;
}

/**
 * The time that merging shuffled input on disk takes. A task makes a file of each segment that is too large for memory,
 * or else of each in-memory merge, so a small heap costs time.
 */
export function diskMergeSeconds(): v128 {
  const segment = work(Load.typicalSegmentMB);
  const merged = div(mul(segment, work(Load.segments)), add(jvm(Jvm.mergeThresholdMB), splat(1e-6)));
  const files = select(above(segment, jvm(Jvm.singleLimitMB)), work(Load.segments), merged);
  return mul(intermediateLevels(files, param(Field.mergeFactor)), work(Load.mergeSeconds));
}

/** YARN reserves the container for as long as a task runs. Hadoop 1 has none, so there the heap counts. */
export function costGBHours(containerMB: v128, xmxMB: v128, seconds: v128): v128 {
  return scale(mul(select(above(containerMB, splat(0)), containerMB, xmxMB), seconds), 1.0 / (1024 * 3600));
}
