import { mode } from "simple-statistics";
import { parseInputSize } from "../../config/index.ts";
import { splitBytes } from "../../fit/dataflow.ts";
import type { Sample } from "../../fit/sample.ts";
import type { InputFiles, Job } from "../../kernel/job.ts";
import { describeJob } from "../../kernel/run.ts";
import { isSplittable } from "../../model/codecs.ts";
import type { ListedFile } from "../../model/files.ts";
import type { Settings } from "../../model/settings.ts";
import { finishedTasks } from "../../profile/select.ts";
import { HeapcastError } from "../../util/errors.ts";
import { MB } from "../../util/units.ts";

/** How the sample's input was cut up. */
export interface InputShape {
  /** The split size that its maps show, where its configuration does not explain them; otherwise 0. */
  splitBytes: number;
  /** Its files, where each was a split of its own; otherwise null, for input that can be cut anywhere. */
  files: InputFiles[] | null;
}

const USUAL_SPLITS_MB = [128, 64, 256, 32, 512, 1024];
const MOST_BYTES = 2 ** 60;

export const oneFile = (bytes: number): InputFiles[] => [{ bytes, count: 1, splittable: 1 }];

function groupBySize(files: { bytes: number; splittable: boolean }[], count: number): InputFiles[] {
  const groups = new Map<string, InputFiles>();
  for (const { bytes, splittable } of files) {
    const group = groups.get(`${bytes}${splittable}`) ?? { bytes, count: 0, splittable: Number(splittable) };
    group.count += count;
    groups.set(`${bytes}${splittable}`, group);
  }
  return [...groups.values()];
}

/** `job` is the sample's own configuration, on its input as one file. */
export function inputShape({ run, fits }: Sample, job: Job): InputShape {
  const sizes = finishedTasks(run, "map").map(splitBytes);
  const largestBytes = sizes.reduce((a, b) => Math.max(a, b));
  const { map, detail } = describeJob(job);
  if (fits.evidence === "totals") {
    // The mean split is under the full one, so only the number of maps tells the size.
    const cutsAlike = (bytes: number): boolean => describeJob({ ...job, splitBytes: bytes }).map.tasks === run.maps;
    const bytes = [0, ...USUAL_SPLITS_MB.map((sizeMB) => sizeMB * MB)].find(cutsAlike);
    if (bytes !== undefined) return { splitBytes: bytes, files: null };
  } else if (!run.platform.compressedInput) {
    const explained = map.tasks === run.maps && Math.abs(detail.mapInputBytes / largestBytes - 1) < 0.1;
    // With no configuration, two equal splits are the old API's default of two maps.
    const halves =
      run.maps === 2 && !run.evidence.includes("configuration") && sizes.every((size) => size > 0.99 * largestBytes);
    // A record reader reads a little past the end of its split.
    const full = sizes.filter((size) => size > largestBytes / 1.11 && size >= MB && size % MB <= 0.15 * MB);
    if (explained) return { splitBytes: 0, files: null };
    if (full.length >= Math.min(2, sizes.length) && run.maps > 1) {
      const usualBytes = mode(full.map((size) => Math.floor(size / MB))) * MB;
      return { splitBytes: usualBytes === detail.splitBytes ? 0 : usualBytes, files: null };
    }
    if (halves || (run.maps === 1 && largestBytes <= 1.1 * detail.splitBytes)) return { splitBytes: 0, files: null };
  }
  const splittable = !run.platform.compressedInput && largestBytes <= 1.1 * detail.splitBytes;
  const files = sizes.map((bytes) => ({ bytes, splittable }));
  return { splitBytes: 0, files: groupBySize(files, run.maps / sizes.length) };
}

export function isUnsplittable(file: ListedFile): boolean {
  return !isSplittable(file.path);
}

/** The big job's files. A size is taken to come in files like the sample's. */
export function inputFiles(settings: Settings, sampleBytes: number, shape: InputShape): InputFiles[] {
  if (settings.inputFiles) {
    const files = settings.inputFiles.map((file) => ({ bytes: file.bytes, splittable: !isUnsplittable(file) }));
    return groupBySize(files, 1);
  }
  const size = settings.input === undefined ? { factor: 1 } : parseInputSize(settings.input, "--input");
  const bytes = Math.max(1, "bytes" in size ? size.bytes : size.factor * sampleBytes);
  if (bytes > MOST_BYTES)
    throw new HeapcastError("invalid-setting", "input (--input) is above 1024 PB. Give a smaller size.", {
      setting: "input",
    });
  const scaled = shape.files?.map((group) => ({ ...group, count: (group.count * bytes) / sampleBytes }));
  return scaled && scaled.reduce((sum, group) => sum + group.count, 0) >= 1 ? scaled : oneFile(bytes);
}
