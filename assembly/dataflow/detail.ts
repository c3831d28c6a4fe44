// The dataflow of one configuration, step by step. A sweep needs none of it, so it is worked out only on request.
import { clear, MB, param, put } from "../job";
import { field, Jvm } from "../lanes";
import { Combiner, COMBINER_CURVE_AT, Detail, Param } from "../layout";
import { distinct } from "./growth";
import { mergePasses, rewrittenSegments } from "./merges";
import { ofFull, ofTail, ofWorst, overMaps } from "./spills";
import { mapCount, splits } from "./splits";
import { groupsPerReducer, largestShare, mapStreamsMB, reduceStreamsMB, shuffleMB, usualMap } from "./workload";

/** IFile ends each partition with a two-byte mark and a four-byte checksum. */
const PARTITION_END_BYTES: f64 = 6;

function storedBytes(rawBytes: f64, partitions: f64): f64 {
  return rawBytes * param(Param.compressionRatio) + PARTITION_END_BYTES * partitions;
}

function describeMaps(out: usize): void {
  const reducers = param(Param.reducers);
  const spills = ofWorst.spills;
  const factor = param(Param.sortFactor);
  put(out, Detail.totalSpills, overMaps(ofFull.spills, ofTail.spills));
  put(out, Detail.totalShuffleRecords, overMaps(ofFull.keptRecords, ofTail.keptRecords));
  put(out, Detail.totalShuffleBytes, storedBytes(shuffleMB() * MB, mapCount() * reducers));
  put(out, Detail.mapMaterializedRecords, ofWorst.keptRecords);
  put(out, Detail.mapMaterializedBytes, storedBytes(ofWorst.rawBytes, reducers));
  put(out, Detail.mapMergePasses, mergePasses(spills, factor));
  // SPILLED_RECORDS counts every record written: by the spills, the passes between, and the final merge.
  const rewritten = spills > 1 ? (rewrittenSegments(spills, factor) / spills) * ofWorst.spilledRecords : 0;
  put(out, Detail.mapSpilledRecords, ofWorst.spilledRecords + rewritten + (spills > 1 ? ofWorst.keptRecords : 0));
}

function describeReducer(out: usize, jvm: usize): void {
  const share = largestShare(param(Param.hotKeyShare));
  const segmentMB = (usualMap().rawBytes / MB) * share;
  const maps = mapCount();
  const factor = param(Param.sortFactor);
  const toMemory = segmentMB <= field(jvm, Jvm.singleLimitMB);

  // MergeManager merges the segments in memory into one file whenever they reach its threshold.
  let perMerge = max<f64>(1, ceil(field(jvm, Jvm.mergeThresholdMB) / max(1e-9, segmentMB)));
  const countLimit = param(Param.inMemoryMergeThreshold);
  if (param(Param.hadoop) == 1 && countLimit > 0) perMerge = min(perMerge, countLimit);
  const memoryMerges = toMemory ? floor(maps / perMerge) : 0;
  const leftOver = toMemory ? maps - memoryMerges * perMerge : 0;
  // With 2F - 1 files on disk it merges F of them.
  const files = toMemory ? memoryMerges : maps;
  const diskMerges = max<f64>(0, floor((files - factor) / (factor - 1)));
  const lastFiles = files - diskMerges * (factor - 1) + (leftOver * segmentMB > field(jvm, Jvm.keepMB) ? 1 : 0);

  // From Hadoop 2, only a combiner of the old API runs in the in-memory merges.
  const combiner = param(Param.combiner);
  const combines = combiner == <f64>Combiner.oldApi || (combiner != <f64>Combiner.none && param(Param.hadoop) == 1);
  let records = overMaps(ofFull.keptRecords, ofTail.keptRecords) * share;
  if (combines && memoryMerges > 0) {
    const merged = distinct(COMBINER_CURVE_AT, usualMap().records * perMerge) * share;
    records = min(records, memoryMerges * merged + (records * leftOver) / maps);
  }
  const groups = min(records, groupsPerReducer());

  put(out, Detail.shuffleBytes, storedBytes(shuffleMB() * MB * share, maps));
  put(out, Detail.segmentBytes, segmentMB * MB);
  put(out, Detail.shuffleToMemory, toMemory ? 1 : 0);
  put(out, Detail.memoryLimitBytes, field(jvm, Jvm.shuffleLimitMB) * MB);
  put(out, Detail.inMemoryMerges, memoryMerges);
  put(out, Detail.onDiskMerges, diskMerges);
  put(out, Detail.finalMergePasses, max<f64>(1, mergePasses(lastFiles, factor)));
  put(out, Detail.reduceInputRecords, records);
  put(out, Detail.reduceInputGroups, groups);
  put(out, Detail.reduceOutputRecords, groups * param(Param.reduceOutputPerGroup));
}

export function describeDataflow(out: usize, reduceJvm: usize): void {
  clear(out, Detail.COUNT * 8);
  put(out, Detail.splitBytes, splits.fullBytes);
  put(out, Detail.totalInputBytes, splits.totalBytes);
  put(out, Detail.totalOutputRecords, overMaps(ofFull.records, ofTail.records));
  put(out, Detail.totalOutputBytes, overMaps(ofFull.bytes, ofTail.bytes));
  put(out, Detail.mapInputBytes, splits.worstBytes);
  put(out, Detail.mapOutputRecords, ofWorst.records);
  put(out, Detail.mapOutputBytes, ofWorst.bytes);
  // A map-only job has no sort buffer, combiner, spill or merge.
  if (param(Param.reducers) == 0) return;
  put(out, Detail.mapStreamsMB, mapStreamsMB());
  put(out, Detail.reduceStreamsMB, reduceStreamsMB());
  describeMaps(out);
  describeReducer(out, reduceJvm);
}
