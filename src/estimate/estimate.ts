import { MAP_PHASES } from "../../assembly/layout.ts";
import { listAssumptions } from "../engines/mapreduce/assumptions.ts";
import { effectiveSettings } from "../engines/mapreduce/effective.ts";
import { prepare } from "../engines/mapreduce/prepare.ts";
import type { Profile } from "../fit/types.ts";
import { describeJob, type JobDescription } from "../kernel/run.ts";
import { checkSettings } from "../model/setting-rules.ts";
import type { Settings } from "../model/settings.ts";
import { TASK_KINDS, type PhaseName } from "../model/tasks.ts";
import { summarize } from "./summary.ts";
import type { Estimate, MapEstimate, PhaseEstimate, ReduceEstimate } from "./types.ts";

function rounded<T extends Record<string, number>>(figures: T): T {
  return Object.fromEntries(Object.entries(figures).map(([key, value]) => [key, Math.round(value)])) as T;
}

function namedPhases(phases: JobDescription["phases"], names: PhaseName[]): PhaseEstimate[] {
  return names.map((name, index) => ({ name, ...rounded(phases[index]!) }));
}

function mapEstimate({ map, reduce, detail, phases }: JobDescription): MapEstimate {
  const { tasks, ...summary } = summarize(map);
  const dataflow = rounded({
    inputBytes: detail.mapInputBytes,
    outputRecords: detail.mapOutputRecords,
    outputBytes: detail.mapOutputBytes,
    materializedRecords: detail.mapMaterializedRecords,
    materializedBytes: detail.mapMaterializedBytes,
    mergePasses: detail.mapMergePasses,
    spilledRecords: detail.mapSpilledRecords,
  });
  // A map-only task has no merge, so its one phase has the task's own peaks.
  const { oldMB, youngMB, heapMB, rssMB } = map;
  const own =
    reduce.tasks > 0
      ? namedPhases(phases, ["map", "merge"])
      : namedPhases([{ ...phases[0]!, oldMB, youngMB, heapMB, rssMB }], ["map"]);
  return { tasks, spills: map.spills, ...summary, phases: own, dataflow };
}

function reduceEstimate({ reduce, detail, phases }: JobDescription): ReduceEstimate {
  const { shuffleBytes, segmentBytes, memoryLimitBytes, inMemoryMerges, onDiskMerges, finalMergePasses } = detail;
  const {
    reduceInputRecords: inputRecords,
    reduceInputGroups: inputGroups,
    reduceOutputRecords: outputRecords,
  } = detail;
  return {
    ...summarize(reduce),
    phases: namedPhases(phases.slice(MAP_PHASES), ["shuffle", "merge", "reduce"]),
    dataflow: {
      ...rounded({ shuffleBytes, segmentBytes, memoryLimitBytes }),
      shuffleTo: detail.shuffleToMemory ? "memory" : "disk",
      ...rounded({ inMemoryMerges, onDiskMerges, finalMergePasses, inputRecords, inputGroups, outputRecords }),
    },
  };
}

/** Predicts the memory of the worst map and the worst reducer of a profile's application under these settings. */
export function estimate(profile: Profile, settings: Settings = {}): Estimate {
  checkSettings(settings);
  const prepared = prepare(profile, settings);
  const { job } = prepared;
  const result = describeJob(job);
  const { detail } = result;
  const heapChanged = TASK_KINDS.some((kind) => job[kind].xmxMB !== 0 && job[kind].xmxMB !== job[kind].configuredXmxMB);
  return {
    map: mapEstimate(result),
    reduce: job.reducers > 0 ? reduceEstimate(result) : null,
    totals: rounded({
      inputBytes: detail.totalInputBytes,
      mapOutputRecords: detail.totalOutputRecords,
      mapOutputBytes: detail.totalOutputBytes,
      spills: detail.totalSpills,
      shuffleRecords: detail.totalShuffleRecords,
      shuffleBytes: detail.totalShuffleBytes,
    }),
    effective: effectiveSettings(prepared, result),
    assumptions: listAssumptions(prepared, heapChanged),
  };
}
