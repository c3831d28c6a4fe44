import { clear, get, or, param, place } from "../job";
import { FileGroup, JOB_SIZE, Param } from "../layout";

/** FileInputFormat lets a file's last split run 10% over. */
const SPLIT_SLOP: f64 = 1.1;

/** A job's splits, in two classes so that no cost follows their number: full ones, and the files' last ones. */
@unmanaged
class Splits {
  full: f64;
  fullBytes: f64;
  tails: f64;
  /** The mean of the last splits. */
  tailBytes: f64;
  worstBytes: f64;
  totalBytes: f64;
}

export const splits = changetype<Splits>(memory.data(offsetof<Splits>(), 8));

function file(index: i32, name: FileGroup): f64 {
  return get(place(JOB_SIZE + index * FileGroup.COUNT), name);
}

/** The new API caps a split at maxsize; the old one at an equal share for the requested maps. */
function splitSize(totalBytes: f64): f64 {
  if (param(Param.splitBytes) > 0) return param(Param.splitBytes);
  if (param(Param.combinesFiles) != 0) return or(param(Param.splitMaxBytes), max<f64>(1, totalBytes));
  const cap =
    param(Param.newApi) != 0
      ? or(param(Param.splitMaxBytes), Infinity)
      : floor(totalBytes / max<f64>(1, param(Param.requestedMaps)));
  return max(max<f64>(1, param(Param.splitMinBytes)), min(cap, param(Param.blockBytes)));
}

/** CombineFileInputFormat packs pieces of files, and closes a split once it is at or over the size. */
function packFiles(groups: i32, size: f64): void {
  let pieces: f64 = 0;
  let largestPiece: f64 = 0;
  for (let index = 0; index < groups; index++) {
    const bytes = file(index, FileGroup.bytes);
    const splittable = file(index, FileGroup.splittable) != 0;
    const cut = splittable ? max<f64>(1, ceil(bytes / min(size, param(Param.blockBytes)))) : 1;
    pieces += cut * file(index, FileGroup.count);
    largestPiece = max(largestPiece, bytes / cut);
  }
  const piece = max<f64>(1, splits.totalBytes / pieces);
  const packed = ceil(size / piece) * piece;
  splits.tails = max<f64>(1, ceil(splits.totalBytes / packed - 1e-9));
  splits.tailBytes = splits.totalBytes / splits.tails;
  splits.worstBytes = min(splits.totalBytes, max(largestPiece, packed));
}

/** FileInputFormat cuts each file on its own. An empty file still gets a map. */
function cutFiles(groups: i32, size: f64): void {
  let tailSum: f64 = 0;
  for (let index = 0; index < groups; index++) {
    const bytes = file(index, FileGroup.bytes);
    const count = file(index, FileGroup.count);
    const cut = file(index, FileGroup.splittable) != 0 ? max<f64>(0, ceil(bytes / size - SPLIT_SLOP)) : 0;
    const rest = bytes - cut * size;
    splits.full += cut * count;
    splits.tails += count;
    tailSum += rest * count;
    splits.worstBytes = max(splits.worstBytes, max(rest, cut > 0 ? size : 0));
  }
  splits.tailBytes = tailSum / splits.tails;
}

export function computeSplits(): void {
  const groups = <i32>param(Param.fileGroups);
  clear(changetype<usize>(splits), offsetof<Splits>());
  for (let index = 0; index < groups; index++) {
    splits.totalBytes += file(index, FileGroup.bytes) * file(index, FileGroup.count);
  }
  splits.fullBytes = splitSize(splits.totalBytes);
  if (param(Param.combinesFiles) != 0) packFiles(groups, splits.fullBytes);
  else cutFiles(groups, splits.fullBytes);
}

export function mapCount(): f64 {
  return max<f64>(1, Math.round(splits.full + splits.tails));
}
