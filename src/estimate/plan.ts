import { MAP_AT, Param, REDUCE_AT, TaskParam, XMS_AS_XMX } from "../../assembly/layout.ts";
import { keepModelProperties } from "../config/index.ts";
import { HeapcastError } from "../errors.ts";
import { packJob, type Job } from "../kernel/job.ts";
import { describeJob, type Grid, type GridAxis } from "../kernel/run.ts";
import { profileOf } from "../profile/fits.ts";
import { finishedTasks } from "../profile/select.ts";
import type { Profile } from "../profile/types.ts";
import { MB } from "../units.ts";
import { assumptionsOf } from "./assumptions.ts";
import { prepare, xmsParam } from "./prepare.ts";
import { userLayers } from "./sample.ts";
import { checkSweepSettings, flagOf } from "./settings.ts";
import type { Settings, SweepSettings } from "./types.ts";

/** The dimensions, outermost first, which is the order of the kernel's stages. */
const DIMENSIONS = [
  "splitMB",
  "sortMB",
  "reducers",
  "xmxMB",
  "mapXmxMB",
  "reduceXmxMB",
  "xmsMB",
  "containerMB",
] as const;
/** These take hours on every core. */
const MOST_CONFIGURATIONS = 1e11;
export type Dimension = (typeof DIMENSIONS)[number];
type Value = Exclude<Settings[Dimension], undefined>;

/** What a row has where its dimension was not given. `xmsMB` is missing if maps and reducers differ in it. */
export interface SampleDefaults {
  id: string;
  splitMB: number;
  sortMB: number;
  reducers: number;
  xmsMB?: number | null | "xmx";
}

/** A sweep as plain data, which a worker can be sent. */
export interface SweepPlan {
  grid: Grid;
  configurations: number;
  top: number | null;
  samples: SampleDefaults[];
  /** Those that were given, in order. */
  dimensions: { key: Dimension; values: Value[] }[];
  /** The settings that are not dimensions, as rows carry them. */
  shared: Settings;
  assumptions: string[];
}

/** How many rows in turn share a value of each dimension, and how many share a sample. */
export function stridesOf({ dimensions, grid }: SweepPlan): { strides: number[]; perSample: number } {
  if (grid.paired) return { strides: dimensions.map(() => 1), perSample: dimensions[0]?.values.length ?? 1 };
  const sizeFrom = (first: number): number =>
    dimensions.slice(first).reduce((size, { values }) => size * values.length, 1);
  return { strides: dimensions.map((_, place) => sizeFrom(place + 1)), perSample: sizeFrom(0) };
}

function gridAxis(key: Dimension, values: Value[], given: Dimension[]): GridAxis[] {
  const numbers = values.map((value) => (key === "xmsMB" ? xmsParam(value) : Number(value)));
  if (key === "splitMB")
    return [{ targets: [Param.splitBytes], values: numbers.map((sizeMB) => Math.round(sizeMB * MB)) }];
  if (key === "sortMB" || key === "reducers") return [{ targets: [Param[key]], values: numbers }];
  const [map, reduce] = [MAP_AT, REDUCE_AT].map(
    (at) => at + TaskParam[key === "xmsMB" || key === "containerMB" ? key : "xmxMB"],
  );
  const forMaps = key !== "reduceXmxMB" && !(key === "xmxMB" && given.includes("mapXmxMB"));
  const forReducers = key !== "mapXmxMB" && !(key === "xmxMB" && given.includes("reduceXmxMB"));
  return [{ targets: [forMaps ? map! : reduce!, forReducers ? reduce! : map!], values: numbers }];
}

function defaultsOf(id: string, job: Job): SampleDefaults {
  const { xmsMB } = job.map;
  return {
    id,
    splitMB: describeJob(job).detail.splitBytes / MB,
    sortMB: job.sortMB,
    reducers: job.reducers,
    ...(xmsMB === job.reduce.xmsMB && { xmsMB: xmsMB === XMS_AS_XMX ? "xmx" : xmsMB || null }),
  };
}

/** Runs in which no map finished cannot be samples, unless that leaves none and the error should say so. */
export function eachRun(profile: Profile): Profile[] {
  const usable = (profile?.runs ?? []).filter((run) => finishedTasks(run, "map").length > 0);
  return usable.length > 0 ? usable.map((run) => profileOf([run])) : [profile];
}

/** Runs from different clusters can share a job id. The second becomes `id#2`. */
export function distinctNames(ids: string[]): string[] {
  const counts = new Map<string, number>();
  return ids.map((id) => {
    counts.set(id, (counts.get(id) ?? 0) + 1);
    return counts.get(id) === 1 ? id : `${id}#${counts.get(id)}`;
  });
}

/** Rows get stored and shown, so they carry only the properties that the model reads, and never a file or a secret. */
export function shareable(settings: Settings): Settings {
  const kept = keepModelProperties(userLayers(settings).flat());
  const inForce = kept.filter(
    (record, at) => !kept.slice(0, at).some((early) => early.final && early.name === record.name),
  );
  const shown = Object.fromEntries(Object.entries(settings).filter(([key]) => key !== "conf" && key !== "properties"));
  return kept.length > 0 ? { ...shown, properties: Object.fromEntries(inForce.map((p) => [p.name, p.value])) } : shown;
}

/** A single value holds for every configuration. */
function inStep(lists: SweepPlan["dimensions"]): SweepPlan["dimensions"] {
  const length = Math.max(...lists.map(({ values }) => values.length));
  return lists.map(({ key, values }) => {
    if (values.length === length) return { key, values };
    if (values.length === 1) return { key, values: new Array<Value>(length).fill(values[0]!) };
    const problem = `${key} (${flagOf(key)}) has ${values.length} values, and another list has ${length}.`;
    throw new HeapcastError("invalid-setting", `${problem} With paired (--paired), give lists of one length.`);
  });
}

export function planSweep(profiles: readonly Profile[], settings: SweepSettings): SweepPlan {
  checkSweepSettings(settings);
  if (profiles.length === 0) throw new HeapcastError("invalid-setting", "A sweep needs at least one profile.");
  const { top, each, paired = false, ...rest } = settings;
  const overridden = rest.mapXmxMB !== undefined && rest.reduceXmxMB !== undefined;
  const keys = DIMENSIONS.filter(
    (key) => rest[key] !== undefined && !(key === "xmxMB" && (overridden || rest[key] === null)),
  );
  // Copies, since rows and columns are built from them after the call has returned.
  const lists = keys.map((key) => ({ key, values: ([] as Value[]).concat(rest[key] as Value | Value[]) }));
  const dimensions = paired ? inStep(lists) : lists;
  const shared: Settings = Object.fromEntries(
    Object.entries(rest).filter(([key, value]) => value !== undefined && !DIMENSIONS.includes(key as Dimension)),
  );
  const first: Settings = { ...shared, ...Object.fromEntries(dimensions.map(({ key, values }) => [key, values[0]])) };
  const prepared = (each ? profiles.flatMap(eachRun) : profiles).map((profile) => prepare(profile, first));

  const configurations = (paired ? dimensions.slice(0, 1) : dimensions).reduce(
    (count, { values }) => count * values.length,
    prepared.length,
  );
  if (configurations > MOST_CONFIGURATIONS) {
    throw new HeapcastError("too-large", "The sweep has over 100 billion configurations. Give shorter lists.");
  }
  const names = distinctNames(prepared.map(({ sample }) => sample.run.id));
  const assumptions = prepared.flatMap((one) => assumptionsOf(one, one.job.map.xmxMB + one.job.reduce.xmxMB > 0));
  return {
    grid: {
      jobs: prepared.map(({ job }) => packJob(job)),
      axes: dimensions.flatMap(({ key, values }) => gridAxis(key, values, keys)),
      paired,
    },
    configurations,
    top: top ?? null,
    samples: prepared.map(({ job }, index) => defaultsOf(names[index]!, job)),
    dimensions,
    shared: shareable(shared),
    assumptions: [...new Set(assumptions)],
  };
}
