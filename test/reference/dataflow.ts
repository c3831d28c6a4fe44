import { Combiner, KNOTS } from "../../assembly/layout.ts";
import type { Job, TaskParams } from "../../src/kernel/job.ts";

export const MB = 2 ** 20;
const SPLIT_SLOP = 1.1;
const DISK_MB_PER_SECOND = 100;

/** What the heap of one task has to carry, in MB. */
export interface Workload {
  tasks: number;
  spills: number;
  bufferMB: number;
  garbageMB: number;
  streamsMB: number;
  heldMB: number;
  heldHighMB: number;
  /** For the hot key alone. */
  groupMB: number;
  groupHighMB: number;
  segmentMB: number;
  typicalSegmentMB: number;
  segmentHighMB: number;
  segments: number;
  /** Of all tasks of this kind together. */
  seconds: number;
  worstSeconds: number;
  /** Of one more level of merging in all reducers. */
  mergeSeconds: number;
}

const IDLE: Workload = {
  tasks: 0,
  spills: 0,
  bufferMB: 0,
  garbageMB: 0,
  streamsMB: 0,
  heldMB: 0,
  heldHighMB: 0,
  groupMB: 0,
  groupHighMB: 0,
  segmentMB: 0,
  typicalSegmentMB: 0,
  segmentHighMB: 0,
  segments: 0,
  seconds: 0,
  worstSeconds: 0,
  mergeSeconds: 0,
};

function splitSize(job: Job): number {
  if (job.splitBytes > 0) return job.splitBytes;
  const totalBytes = job.files.reduce((sum, file) => sum + file.bytes * file.count, 0);
  const cap = job.newApi ? job.splitMaxBytes || Infinity : Math.floor(totalBytes / Math.max(1, job.requestedMaps));
  if (job.combinesFiles) return job.splitMaxBytes || Math.max(1, totalBytes);
  return Math.max(1, job.splitMinBytes, Math.min(cap, job.blockBytes));
}

function splits(job: Job): { full: number; fullBytes: number; tails: number; tailBytes: number; worstBytes: number } {
  const size = splitSize(job);
  let [full, tails, tailSum, worstBytes] = [0, 0, 0, 0];
  if (job.combinesFiles) {
    let [totalBytes, pieces, largestPiece] = [0, 0, 0];
    for (const file of job.files) {
      const cut = file.splittable ? Math.max(1, Math.ceil(file.bytes / Math.min(size, job.blockBytes))) : 1;
      totalBytes += file.bytes * file.count;
      pieces += cut * file.count;
      largestPiece = Math.max(largestPiece, file.bytes / cut);
    }
    const piece = Math.max(1, totalBytes / pieces);
    tails = Math.max(1, Math.ceil(totalBytes / (Math.ceil(size / piece) * piece) - 1e-9));
    worstBytes = Math.min(totalBytes, Math.max(largestPiece, Math.ceil(size / piece) * piece));
    return { full, fullBytes: size, tails, tailBytes: totalBytes / tails, worstBytes };
  }
  for (const file of job.files) {
    const cut = file.splittable ? Math.max(0, Math.ceil(file.bytes / size - SPLIT_SLOP)) : 0;
    const rest = file.bytes - cut * size;
    full += cut * file.count;
    tails += file.count;
    tailSum += rest * file.count;
    worstBytes = Math.max(worstBytes, rest, cut > 0 ? size : 0);
  }
  return { full, fullBytes: size, tails, tailBytes: tailSum / tails, worstBytes };
}

function curve(knots: readonly number[], records: number): number {
  if (records <= 1) return records;
  const power = Math.log2(records);
  const index = Math.min(KNOTS - 2, Math.floor(power));
  return Math.min(records, Math.exp(knots[index]! + (knots[index + 1]! - knots[index]!) * (power - index)));
}

const grow = (value: number, ratio: number, exponent: number): number => value * ratio ** exponent;

function recordsPerSpill(job: Job, recordBytes: number): number {
  const bufferBytes = job.sortMB * MB;
  const percent = Math.fround(job.spillPercent);
  if (job.hadoop === 1) {
    const slots = Math.floor(Math.fround(bufferBytes * Math.fround(job.recordPercent)) / 16);
    const softBytes = Math.floor(Math.fround((bufferBytes - 16 * slots) * percent));
    const byBytes = Math.ceil(softBytes / Math.max(1, recordBytes));
    return Math.max(1, Math.min(Math.floor(Math.fround(slots * percent)), byBytes));
  }
  return Math.max(1, Math.ceil((Math.floor(Math.fround(bufferBytes * percent)) - 16) / (recordBytes + 16)));
}

function mapOutput(job: Job, splitBytes: number): Record<"records" | "spills" | "spilledRecords" | "rawBytes", number> {
  const ratio = splitBytes / job.growthAtBytes;
  const records = Math.round(grow(job.outputRecords, ratio, job.outputRecordsExponent));
  if (records === 0) return { records, spills: 0, spilledRecords: 0, rawBytes: 0 };
  const perSpill = recordsPerSpill(job, grow(job.outputBytes, ratio, job.outputBytesExponent) / records);
  const spills = Math.ceil(records / perSpill);
  let [spilledRecords, kept] = [records, records];
  if (job.combiner !== Combiner.none) {
    const last = records - (spills - 1) * perSpill;
    kept = spilledRecords = (spills - 1) * curve(job.combinerCurve, perSpill) + curve(job.combinerCurve, last);
    if (spills >= job.minSpillsForCombine) kept = Math.min(kept, curve(job.combinerCurve, records));
  }
  return { records, spills, spilledRecords, rawBytes: kept * job.shuffleRecordBytes };
}

function userData(task: TaskParams, bytes: number): Pick<Workload, "garbageMB" | "heldMB" | "heldHighMB"> {
  const ratio = bytes / task.growthAtBytes;
  const heldMB = grow(task.heldMB, ratio, task.heldExponent);
  return {
    garbageMB: grow(task.garbageMB, ratio, task.garbageExponent),
    heldMB,
    heldHighMB: Math.max(heldMB, grow(task.heldHighMB, ratio, task.heldHighExponent)),
  };
}

/** From the input files to the load on the worst map and the worst reducer. */
export function workloads(job: Job): { map: Workload; reduce: Workload } {
  const { full, fullBytes, tails, tailBytes, worstBytes } = splits(job);
  const maps = Math.max(1, Math.round(full + tails));
  const inputMB = (full * fullBytes + tails * tailBytes) / MB;
  const mapSeconds = maps * job.map.startupSeconds + inputMB * job.map.secondsPerMB;
  const map = { ...IDLE, tasks: maps, seconds: mapSeconds, ...userData(job.map, worstBytes) };
  map.worstSeconds = job.map.startupSeconds + (worstBytes / MB) * job.map.secondsPerMB;
  if (job.reducers === 0) return { map, reduce: IDLE };

  const [ofFull, ofTail, ofWorst] = [mapOutput(job, fullBytes), mapOutput(job, tailBytes), mapOutput(job, worstBytes)];
  const rawMB = (full * ofFull.rawBytes + tails * ofTail.rawBytes) / MB;
  const usual = full > 0 ? ofFull : ofTail;
  const merges = usual.spills > 1 ? Math.ceil(Math.log(usual.spills) / Math.log(job.sortFactor) - 1e-9) : 0;
  const mergeSecondsPerMB = (job.compressionRatio * 2) / DISK_MB_PER_SECOND + (0.3e-6 * MB) / job.shuffleRecordBytes;
  const secondsPerSpilled = (job.shuffleRecordBytes / MB) * mergeSecondsPerMB * merges;
  map.seconds += (full * ofFull.spilledRecords + tails * ofTail.spilledRecords) * secondsPerSpilled;
  map.worstSeconds += ofWorst.spilledRecords * secondsPerSpilled;
  map.spills = ofWorst.spills;
  const codecMB = job.compressionRatio === 1 ? 0 : 0.25;
  const streams = job.reducers * (map.spills > 1 ? 2 * map.spills + 1 : map.spills);
  map.streamsMB = Math.floor((streams * (0.01 + codecMB)) / 16) * 16;
  map.bufferMB = job.sortMB + Math.floor((24 * job.reducers * ofWorst.spills) / MB);

  const share = (hot: number): number => hot + (1 - hot) / job.reducers;
  const usualMB = usual.rawBytes / MB;
  const fixedSeconds = job.reduce.startupSeconds + 0.004 * maps;
  const reduce = {
    ...IDLE,
    ...userData(job.reduce, rawMB * share(job.hotKeyShare) * MB),
    tasks: job.reducers,
    streamsMB: maps * (0.03 + codecMB),
    groupMB: job.hotKeyHeld * rawMB,
    groupHighMB: Math.max(job.hotKeyHeld, job.hotKeyHeldHigh) * rawMB,
    segmentMB: usualMB * share(job.hotKeyShare),
    typicalSegmentMB: job.reducers === 1 ? usualMB : (usualMB * (1 - job.hotKeyShare)) / job.reducers,
    segmentHighMB: usualMB * share(job.hotKeyShareHigh),
    segments: usualMB > 0 ? rawMB / usualMB : 0,
    seconds: job.reducers * fixedSeconds + rawMB * job.reduce.secondsPerMB,
    worstSeconds: fixedSeconds + rawMB * share(job.hotKeyShare) * job.reduce.secondsPerMB,
    mergeSeconds: rawMB * mergeSecondsPerMB,
  };
  const groups = curve(job.keyCurve, full * ofFull.records + tails * ofTail.records) / job.reducers;
  const ofGroups = (job.reduce.garbageMB * groups) / job.sampleGroups;
  reduce.garbageMB += job.groupGarbageShare * (ofGroups - reduce.garbageMB);
  return { map, reduce };
}
