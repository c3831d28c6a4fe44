import { mean, sum } from "simple-statistics";
import { IFILE_TRAILER_BYTES } from "../constants/upstream.ts";
import { recordsPerSpill } from "../kernel/formulas.ts";
import { combinedAway } from "../profile/counters.ts";
import { runConfig } from "../profile/run.ts";
import { finishedTasks } from "../profile/select.ts";
import type { RunProfile, TaskProfile } from "../profile/types.ts";
import { fitGrowth } from "./growth.ts";
import { fitKeyCurve, type KeyFit, type KeyObservation } from "./key-curve.ts";
import type { Fits } from "./types.ts";

/** The largest few maps of a run say as much about its combiner as all of them do. */
const COMBINER_MAPS = 2;

export function total(tasks: TaskProfile[], counter: string): number {
  return sum(tasks.map((task) => task.counters[counter] ?? 0));
}

/** A counter's total over the whole job, where the files may hold only some of its tasks. */
export function jobTotal(run: RunProfile, kind: "map" | "reduce", value: (task: TaskProfile) => number): number {
  const tasks = finishedTasks(run, kind);
  return tasks.length > 0 ? mean(tasks.map(value)) * (kind === "map" ? run.maps : run.reduces) : 0;
}

/** A map that reads no file, such as a generator's, is taken to have read one block. */
export function splitBytes(task: TaskProfile): number {
  return task.inputBytes || 128 * 2 ** 20;
}

const outputRecords = (task: TaskProfile): number => task.counters.MAP_OUTPUT_RECORDS ?? 0;

export const shuffledRecords = (task: TaskProfile): number => outputRecords(task) - combinedAway(task.counters);

/** The combiner ran on each spill, and again on the whole if the counters show more input than the map made. */
function combinerRuns(run: RunProfile): KeyObservation[] {
  const config = runConfig(run);
  const maps = finishedTasks(run, "map").filter((task) => task.counters.COMBINE_INPUT_RECORDS && outputRecords(task));
  return maps
    .sort((a, b) => outputRecords(b) - outputRecords(a))
    .slice(0, COMBINER_MAPS)
    .flatMap(({ counters, spillRecords, sortMB }) => {
      const records = counters.MAP_OUTPUT_RECORDS!;
      const recordBytes = (counters.MAP_OUTPUT_BYTES ?? 0) / records;
      const perSpill = spillRecords?.[0] ?? recordsPerSpill(config, sortMB ?? config.sortMB.value, recordBytes);
      const spills = [
        { records: perSpill, count: Math.floor(records / perSpill) },
        { records: records % perSpill, count: 1 },
      ];
      const keys = records - combinedAway(counters);
      const mergedAgain = counters.COMBINE_INPUT_RECORDS! - records;
      if (mergedAgain <= 0) return [{ batches: spills, keys }];
      return [
        { batches: spills, keys: mergedAgain },
        { batches: [{ records, count: 1 }], keys },
      ];
    });
}

function keyGroups(run: RunProfile): KeyObservation[] {
  const keys = jobTotal(run, "reduce", (task) => task.counters.REDUCE_INPUT_GROUPS ?? 0);
  return keys > 0 ? [{ batches: [{ records: jobTotal(run, "map", outputRecords), count: 1 }], keys }] : [];
}

/** A combiner that leaves one record a key follows the same curve as the key groups, and each sharpens the other. */
export function fitKeys(runs: RunProfile[]): { keys: KeyFit; combiner: KeyFit | null } {
  const groups = runs.flatMap(keyGroups);
  const combined = runs.flatMap(combinerRuns);
  if (combined.length === 0) return { keys: fitKeyCurve(groups), combiner: null };
  const mostKeys = Math.max(...groups.map((group) => group.keys));
  const oneRecordAKey = combined.every((o) => o.keys <= 1.001 * mostKeys * sum(o.batches.map((batch) => batch.count)));
  if (!oneRecordAKey) return { keys: fitKeyCurve(groups), combiner: fitKeyCurve(combined) };
  const keys = fitKeyCurve([...combined, ...groups]);
  return { keys, combiner: keys };
}

/** IFile puts each of a record's two lengths in a vint: one byte up to 127, two up to 255, three beyond. */
function framingBytes(recordBytes: number): number {
  return recordBytes < 140 ? 2 : recordBytes < 270 ? 3 : 4;
}

function fitShuffleRecords(run: RunProfile): Pick<Fits, "shuffleRecordBytes" | "compressionRatio"> {
  const maps = finishedTasks(run, "map");
  const emittedBytes = total(maps, "MAP_OUTPUT_BYTES") / Math.max(1, total(maps, "MAP_OUTPUT_RECORDS"));
  const framedBytes = emittedBytes + framingBytes(emittedBytes);
  const records = sum(maps.map(shuffledRecords));
  const combines = total(maps, "COMBINE_INPUT_RECORDS") > 0;
  const storedBytes =
    (total(maps, "MAP_OUTPUT_MATERIALIZED_BYTES") - IFILE_TRAILER_BYTES * maps.length * run.reduces) / records;
  const logged = finishedTasks(run, "reduce").filter((task) => task.inputBytes && task.shuffleLimitMB !== null);
  const loggedRatio = total(logged, "REDUCE_SHUFFLE_BYTES") / sum(logged.map((task) => task.inputBytes!));
  if (!(storedBytes > 0 && storedBytes < Infinity)) {
    return { shuffleRecordBytes: framedBytes, compressionRatio: loggedRatio < 0.98 ? loggedRatio : null };
  }
  const compressed = runConfig(run).compressMapOutput.value || loggedRatio < 0.98;
  if (!compressed && (combines || storedBytes > 0.9 * framedBytes)) {
    return { shuffleRecordBytes: storedBytes, compressionRatio: null };
  }
  const shuffleRecordBytes = combines && loggedRatio > 0 ? storedBytes / loggedRatio : framedBytes;
  return { shuffleRecordBytes, compressionRatio: storedBytes / shuffleRecordBytes };
}

type OutputFits = Pick<
  Fits,
  "mapOutputRecords" | "mapOutputBytes" | "shuffleRecordBytes" | "compressionRatio" | "reduceOutputPerGroup"
>;

export function fitOutput(runs: RunProfile[], base: RunProfile, priorExponent: number): OutputFits {
  const maps = runs.flatMap((run) => finishedTasks(run, "map"));
  const growth = (value: (task: TaskProfile) => number): Fits["mapOutputBytes"] =>
    fitGrowth(
      maps.map((task) => ({ bytes: splitBytes(task), value: value(task) })),
      priorExponent,
    );
  const reducers = finishedTasks(base, "reduce");
  const groups = total(reducers, "REDUCE_INPUT_GROUPS");
  return {
    mapOutputRecords: growth(outputRecords),
    mapOutputBytes: growth((task) => task.counters.MAP_OUTPUT_BYTES ?? task.counters.BYTES_WRITTEN ?? 0),
    ...fitShuffleRecords(base),
    reduceOutputPerGroup: groups > 0 ? total(reducers, "REDUCE_OUTPUT_RECORDS") / groups : 1,
  };
}
