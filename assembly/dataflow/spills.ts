import { clear, MB, param, percentOf } from "../job";
import { Combiner, COMBINER_CURVE_AT, Param } from "../layout";
import { distinct, grow } from "./growth";
import { splits } from "./splits";

/** MapOutputBuffer keeps four ints about each record. */
const METADATA_BYTES: f64 = 16;

/** What one map writes. */
@unmanaged
export class MapOutput {
  records: f64;
  bytes: f64;
  spills: f64;
  /** After the combiner: in all the spills, and in the final file. */
  spilledRecords: f64;
  keptRecords: f64;
  /** The final file before compression. */
  rawBytes: f64;
}

export const ofFull = changetype<MapOutput>(memory.data(offsetof<MapOutput>(), 8));
export const ofTail = changetype<MapOutput>(memory.data(offsetof<MapOutput>(), 8));
const ofOther = changetype<MapOutput>(memory.data(offsetof<MapOutput>(), 8));
/** The worst map is usually one of those two. */
export let ofWorst = ofOther;

/**
 * From Hadoop 2, records and their metadata share one array and spill at its soft limit. Hadoop 1 sets
 * io.sort.record.percent aside for the metadata, and spills when either part reaches its own soft limit.
 */
export function recordsPerSpill(
  hadoop: f64,
  sortMB: f64,
  spillPercent: f64,
  recordPercent: f64,
  recordBytes: f64,
): f64 {
  const bufferBytes = sortMB * MB;
  if (hadoop > 1) {
    return max<f64>(1, ceil((percentOf(bufferBytes, spillPercent) - METADATA_BYTES) / (recordBytes + METADATA_BYTES)));
  }
  const slots = floor(percentOf(bufferBytes, recordPercent) / METADATA_BYTES);
  const softBytes = percentOf(bufferBytes - METADATA_BYTES * slots, spillPercent);
  return max<f64>(1, min(percentOf(slots, spillPercent), ceil(softBytes / max<f64>(1, recordBytes))));
}

function computeOutput(out: MapOutput, splitBytes: f64): void {
  const ratio = splitBytes / param(Param.growthAtBytes);
  clear(changetype<usize>(out), offsetof<MapOutput>());
  const records = Math.round(grow(param(Param.outputRecords), ratio, param(Param.outputRecordsExponent)));
  if (records == 0) return;
  out.records = out.spilledRecords = out.keptRecords = records;
  out.bytes = grow(param(Param.outputBytes), ratio, param(Param.outputBytesExponent));
  const perSpill = recordsPerSpill(
    param(Param.hadoop),
    param(Param.sortMB),
    param(Param.spillPercent),
    param(Param.recordPercent),
    out.bytes / records,
  );
  out.spills = ceil(records / perSpill);
  if (param(Param.combiner) != <f64>Combiner.none) {
    // The combiner runs on every spill, and once more in the final merge if there are enough of them.
    const last = records - (out.spills - 1) * perSpill;
    out.spilledRecords = (out.spills - 1) * distinct(COMBINER_CURVE_AT, perSpill) + distinct(COMBINER_CURVE_AT, last);
    const again = out.spills >= param(Param.minSpillsForCombine);
    out.keptRecords = again ? min(out.spilledRecords, distinct(COMBINER_CURVE_AT, records)) : out.spilledRecords;
  }
  out.rawBytes = out.keptRecords * param(Param.shuffleRecordBytes);
}

export function computeMapOutputs(): void {
  computeOutput(ofFull, splits.fullBytes);
  computeOutput(ofTail, splits.tailBytes);
  ofWorst = splits.worstBytes == splits.fullBytes ? ofFull : splits.worstBytes == splits.tailBytes ? ofTail : ofOther;
  if (ofWorst == ofOther) computeOutput(ofOther, splits.worstBytes);
}

/** A sum over all the job's maps. */
export function overMaps(full: f64, tail: f64): f64 {
  return splits.full * full + splits.tails * tail;
}
