// FMEM's rules, as a baseline. It gets its temporary objects from the sample's GC logs, which count every allocation
// and so serve it better than the jstat readings that it was built for.
import { mean, sum } from "simple-statistics";
import type { Profile, TaskProfile } from "../../src/index.ts";
import { runConfig } from "../../src/profile/run.ts";
import { finishedTasks } from "../../src/profile/select.ts";
import type { Kind } from "../lab/records.ts";
import type { Spec } from "../lab/spec.ts";
import type { Figure } from "./corpus.ts";

const MB = 2 ** 20;
/** Without -Xms, FMEM takes these for every JVM. */
const DEFAULT_EDEN_MB = 62.6;
const DEFAULT_OLD_MB = 167.1;

interface Sample {
  maps: TaskProfile[];
  reducers: TaskProfile[];
  sortMB: number;
  hasXms: boolean;
  reduces: number;
}
type Use = { oldMB: number; youngMB: number };

const total = (tasks: TaskProfile[], counter: string): number => sum(tasks.map((task) => task.counters[counter] ?? 0));
const edenMB = (spec: Spec): number => (spec.xms === "xmx" ? spec.xmxMB / 4 : DEFAULT_EDEN_MB);
const fullest = (uses: Use[]): Use => uses.reduce((a, b) => (b.oldMB + b.youngMB > a.oldMB + a.youngMB ? b : a));

/** Spills by Hadoop 1's two limits. */
function spills(sortMB: number, records: number, bytes: number): number {
  return Math.max(
    Math.ceil(bytes / (0.8 * 0.95 * sortMB * MB)),
    Math.ceil(records / ((0.8 * 0.05 * sortMB * MB) / 16)),
  );
}

/** One map's uncompressed output in MB: linear in its split, with FMEM's corrections for a combiner. */
function mapOutputMB(sample: Sample, spec: Spec): number {
  const { maps } = sample;
  const sampleSplitMB = mean(maps.map((task) => task.inputBytes! / MB));
  const scale = spec.splitMB / sampleSplitMB / maps.length;
  const [records, bytes] = [total(maps, "MAP_OUTPUT_RECORDS") * scale, total(maps, "MAP_OUTPUT_BYTES") * scale];
  if (total(maps, "COMBINE_INPUT_RECORDS") === 0) return (bytes + 2 * records) / MB;
  const [count, sampleCount] = [
    spills(spec.sortMB, records, bytes),
    mean(maps.map((task) => task.spillRecords!.length)),
  ];
  const keptMB = (total(maps, "MAP_OUTPUT_MATERIALIZED_BYTES") * scale) / MB;
  if (count >= 3 && sampleCount >= 3) return keptMB;
  const [perSpill, samplePerSpill] = [Math.floor(spec.splitMB / count), Math.floor(sampleSplitMB / sampleCount)];
  const steps =
    sampleCount >= 3 && count >= 2
      ? (spec.sortMB - sample.sortMB) / 200
      : Math.trunc((perSpill - samplePerSpill) / Math.max(1, Math.min(perSpill, samplePerSpill)));
  const spilledMB = keptMB * Math.max(0, 1 - 0.1 * steps);
  return count < 3 ? spilledMB : (spilledMB * 0.8 * spilledMB) / (bytes / MB);
}

function mapUse(sample: Sample, spec: Spec, task: TaskProfile): Use {
  const temporaryMB = (task.heap!.allocatedMB * spec.splitMB * MB) / task.inputBytes!;
  const fixedMB = Math.max(0, task.peaks.oldMB! - sample.sortMB);
  const bufferMB = spec.reducers > 0 ? spec.sortMB : 0;
  if (bufferMB + fixedMB + temporaryMB <= edenMB(spec)) return { oldMB: 0, youngMB: bufferMB + fixedMB + temporaryMB };
  const small = !sample.hasXms && spec.xms === "unset" && task.peaks.youngMB! <= DEFAULT_EDEN_MB;
  return { oldMB: bufferMB + fixedMB, youngMB: small ? task.peaks.youngMB! : Math.min(spec.xmxMB / 3, temporaryMB) };
}

function shuffleUse(spec: Spec, inputMB: number, temporaryMB: number): Use {
  const [youngMB, oldMB] = [spec.xmxMB / 3, (2 * spec.xmxMB) / 3];
  const limitMB = 0.7 * Math.min(spec.xmxMB, 2048);
  const allMB = inputMB + temporaryMB;
  if (allMB < edenMB(spec)) return { oldMB: 0, youngMB: allMB };
  if (allMB <= youngMB) return { oldMB: spec.xms === "xmx" ? 0.66 * limitMB : limitMB, youngMB: allMB };
  if (spec.xms === "xmx") return { oldMB, youngMB };
  if (limitMB < DEFAULT_OLD_MB) return { oldMB: limitMB, youngMB };
  return { oldMB: inputMB >= 2 * oldMB ? oldMB : Math.min(limitMB, oldMB), youngMB };
}

function reduceUse(sample: Sample, spec: Spec, task: TaskProfile, startupMB: number): Use & { heapMB: number } {
  const sampleMB = task.inputBytes! / MB;
  const meanMB = mean(sample.reducers.map((reducer) => reducer.inputBytes! / MB));
  const share = (spec.reducers === sample.reduces ? sampleMB / meanMB : 1) / spec.reducers;
  const inputMB = mapOutputMB(sample, spec) * Math.ceil(spec.inputMB / spec.splitMB) * share;
  const shuffle = shuffleUse(spec, inputMB, (startupMB * inputMB) / sampleMB);
  if (shuffle.oldMB > 0) shuffle.oldMB = Math.min(inputMB, shuffle.oldMB + Math.max(0, task.peaks.oldMB! - sampleMB));
  const temporaryMB = (Math.max(0, task.heap!.allocatedMB - startupMB) * inputMB) / sampleMB;
  const joined = shuffle.oldMB === 0 && shuffle.youngMB + temporaryMB <= edenMB(spec);
  const reduceMB = Math.min(spec.xmxMB / 3, temporaryMB + (joined ? shuffle.youngMB : 0));
  const heapMB = Math.max(shuffle.oldMB + shuffle.youngMB, reduceMB);
  return { oldMB: shuffle.oldMB, youngMB: Math.max(shuffle.youngMB, reduceMB), heapMB };
}

/** Makes FMEM's estimator for one sample. It has no model of RSS, and gives its heap figure for it. */
export function fmem(profile: Profile): (spec: Spec, kind: Kind) => Record<Figure, number> {
  const run = profile.runs[0]!;
  const config = runConfig(run);
  const sample = {
    maps: finishedTasks(run, "map").filter((task) => task.heap),
    reducers: finishedTasks(run, "reduce").filter((task) => task.heap),
    sortMB: config.sortMB.value,
    hasXms: config.map.xmsMB.value !== null,
    reduces: run.reduces,
  };
  return (spec, kind) => {
    const uses =
      kind === "map"
        ? sample.maps.map((task) => mapUse(sample, spec, task))
        : sample.reducers.map((task) => reduceUse(sample, spec, task, profile.fits!.reduce.startupMB));
    const use: Use & { heapMB?: number } = fullest(uses);
    const heapMB = use.heapMB ?? use.oldMB + use.youngMB;
    return { oldMB: use.oldMB, youngMB: use.youngMB, heapMB, rssMB: heapMB };
  };
}
