import { clear, MB, param, taskParam } from "../job";
import { Load, LOAD_BYTES, set } from "../lanes";
import { Cause, KEY_CURVE_AT, MAP_AT, Param, REDUCE_AT, TaskParam } from "../layout";
import { distinct, grow } from "./growth";
import { MapOutput, ofFull, ofTail, ofWorst, overMaps } from "./spills";
import { mapCount, splits } from "./splits";
import { FETCH_SECONDS, mergeSeconds, workSeconds } from "./time";

/** One entry of a spill's index, for each partition. The final merge loads them all. */
const INDEX_ENTRY_BYTES: f64 = 24;
/** The sort buffer is one Java array. */
const MAX_SORT_MB: f64 = 2047;
/** What opening an IFile stream allocates, and a fetch with its connection and log lines. */
const STREAM_MB: f64 = 0.01;
const FETCH_MB: f64 = 0.03;
/** Each stream of a block codec such as Snappy or LZ4 has a buffer of its own. */
const CODEC_BUFFER_MB: f64 = 0.25;
/** Less than this changes no peak, and in such steps most reducer counts share one simulation of their maps. */
const STREAMS_STEP_MB: f64 = 16;

/** The map whose output is the usual segment. */
export function usualMap(): MapOutput {
  return splits.full > 0 ? ofFull : ofTail;
}

export function shuffleMB(): f64 {
  return overMaps(ofFull.rawBytes, ofTail.rawBytes) / MB;
}

/** Hashing spreads every key but the hot one, so more reducers shrink only the rest of the largest partition. */
export function largestShare(hotShare: f64): f64 {
  return hotShare + (1 - hotShare) / param(Param.reducers);
}

export function groupsPerReducer(): f64 {
  return distinct(KEY_CURVE_AT, overMaps(ofFull.records, ofTail.records)) / param(Param.reducers);
}

function codecMB(): f64 {
  return param(Param.compressionRatio) != 1 ? CODEC_BUFFER_MB : 0;
}

/** A map writes each partition of each spill to a stream. Its final merge reads them all, and writes each once more. */
export function mapStreamsMB(): f64 {
  const streams = param(Param.reducers) * (ofWorst.spills > 1 ? 2 * ofWorst.spills + 1 : ofWorst.spills);
  return floor((streams * (STREAM_MB + codecMB())) / STREAMS_STEP_MB) * STREAMS_STEP_MB;
}

export function reduceStreamsMB(): f64 {
  return mapCount() * (FETCH_MB + codecMB());
}

function garbageMB(task: i32, ratio: f64): f64 {
  const sampleMB = taskParam(task, TaskParam.garbageMB);
  const byBytes = grow(sampleMB, ratio, taskParam(task, TaskParam.garbageExponent));
  const share = task == REDUCE_AT ? param(Param.groupGarbageShare) : 0;
  return share == 0
    ? byBytes
    : byBytes + share * ((sampleMB * groupsPerReducer()) / param(Param.sampleGroups) - byBytes);
}

function setUserData(record: usize, task: i32, bytes: f64): void {
  const ratio = bytes / taskParam(task, TaskParam.growthAtBytes);
  const heldMB = grow(taskParam(task, TaskParam.heldMB), ratio, taskParam(task, TaskParam.heldExponent));
  const highMB = grow(taskParam(task, TaskParam.heldHighMB), ratio, taskParam(task, TaskParam.heldHighExponent));
  set(record, Load.garbageMB, garbageMB(task, ratio));
  set(record, Load.heldMB, heldMB);
  set(record, Load.heldHighMB, max(heldMB, highMB));
}

export function writeMapLoad(record: usize): void {
  clear(record, LOAD_BYTES);
  let seconds = workSeconds(MAP_AT, mapCount(), splits.totalBytes / MB);
  let worstSeconds = workSeconds(MAP_AT, 1, splits.worstBytes / MB);
  set(record, Load.tasks, mapCount());
  setUserData(record, MAP_AT, splits.worstBytes);
  if (param(Param.reducers) > 0) {
    const spills = usualMap().spills;
    const levels = spills > 1 ? ceil(Math.log(spills) / Math.log(param(Param.sortFactor)) - 1e-9) : 0;
    // A smaller buffer leaves a combiner less to combine, and so more to merge.
    const recordMB = param(Param.shuffleRecordBytes) / MB;
    seconds += mergeSeconds(overMaps(ofFull.spilledRecords, ofTail.spilledRecords) * recordMB) * levels;
    worstSeconds += mergeSeconds(ofWorst.spilledRecords * recordMB) * levels;
    const indexMB = floor((INDEX_ENTRY_BYTES * param(Param.reducers) * ofWorst.spills) / MB);
    const percent = param(Param.spillPercent);
    const invalid = percent > 0 && percent <= 1 ? 0 : 1 << Cause.invalidSetting;
    const refused: i32 = invalid | (param(Param.sortMB) > MAX_SORT_MB ? 1 << Cause.sortBufferOverLimit : 0);
    set(record, Load.refused, refused);
    set(record, Load.streamsMB, mapStreamsMB());
    set(record, Load.spills, ofWorst.spills);
    set(record, Load.bufferMB, param(Param.sortMB) + indexMB);
  }
  set(record, Load.seconds, seconds);
  set(record, Load.worstSeconds, worstSeconds);
}

export function writeReduceLoad(record: usize): void {
  clear(record, LOAD_BYTES);
  const reducers = param(Param.reducers);
  if (reducers == 0) return;
  const totalMB = shuffleMB();
  const mapMB = usualMap().rawBytes / MB;
  const hotShare = param(Param.hotKeyShare);
  setUserData(record, REDUCE_AT, totalMB * largestShare(hotShare) * MB);
  set(record, Load.tasks, reducers);
  set(record, Load.streamsMB, reduceStreamsMB());
  set(record, Load.groupMB, param(Param.hotKeyHeld) * totalMB);
  set(record, Load.groupHighMB, max(param(Param.hotKeyHeld), param(Param.hotKeyHeldHigh)) * totalMB);
  set(record, Load.segmentMB, mapMB * largestShare(hotShare));
  set(record, Load.typicalSegmentMB, reducers == 1 ? mapMB : (mapMB * (1 - hotShare)) / reducers);
  set(record, Load.segmentHighMB, mapMB * largestShare(param(Param.hotKeyShareHigh)));
  set(record, Load.segments, mapMB > 0 ? totalMB / mapMB : 0);
  const fetchSeconds = mapCount() * FETCH_SECONDS;
  set(record, Load.seconds, workSeconds(REDUCE_AT, reducers, totalMB) + reducers * fetchSeconds);
  set(record, Load.worstSeconds, workSeconds(REDUCE_AT, 1, totalMB * largestShare(hotShare)) + fetchSeconds);
  set(record, Load.mergeSeconds, mergeSeconds(totalMB));
}
