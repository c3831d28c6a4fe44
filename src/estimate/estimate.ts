import { listAssumptions } from "../engines/mapreduce/assumptions.ts";
import { effectiveSettings } from "../engines/mapreduce/effective.ts";
import { describeJob } from "../engines/mapreduce/job.ts";
import { prepare } from "../engines/mapreduce/prepare.ts";
import type { Profile } from "../fit/types.ts";
import { checkSettings } from "../model/setting-rules.ts";
import type { Settings } from "../model/settings.ts";
import { TASK_KINDS } from "../model/tasks.ts";
import { omit } from "../util/collections.ts";
import type { Estimate, MapEstimate, ReduceEstimate } from "./types.ts";
import { estimateVertex, rounded } from "./vertices.ts";

/** Predicts the memory of the worst task of each vertex of a profile's application under these settings. */
export function estimate(profile: Profile, settings: Settings = {}): Estimate {
  checkSettings(settings);
  const prepared = prepare(profile, settings);
  const { job } = prepared;
  const result = describeJob(job);
  const vertices = TASK_KINDS.filter((kind) => result[kind].tasks > 0).map((kind) =>
    estimateVertex(job[kind], result[kind]),
  );
  const [map, reduce] = vertices;
  const { dataflow } = result.map;
  const heapChanged = [job.map, job.reduce].some(
    ({ process }) => process.xmxMB !== null && process.xmxMB !== process.configuredXmxMB,
  );
  return {
    vertices,
    map: omit(map!, "name") as MapEstimate,
    reduce: reduce ? (omit(reduce, "name", "spills") as ReduceEstimate) : null,
    totals: rounded({
      inputBytes: dataflow.totalInputBytes,
      mapOutputRecords: dataflow.totalOutputRecords,
      mapOutputBytes: dataflow.totalOutputBytes,
      spills: dataflow.totalSpills,
      shuffleRecords: dataflow.totalShuffleRecords,
      shuffleBytes: dataflow.totalShuffleBytes,
    }),
    effective: effectiveSettings(prepared, result),
    assumptions: listAssumptions(prepared, heapChanged),
  };
}
