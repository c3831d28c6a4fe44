import { keepModelProperties } from "../config/index.ts";
import { listAssumptions } from "../engines/mapreduce/assumptions.ts";
import { settingAxis } from "../engines/mapreduce/axes.ts";
import { describeJob, toDag, type MapReduceJob } from "../engines/mapreduce/job.ts";
import { prepare } from "../engines/mapreduce/prepare.ts";
import { distinctNames, eachRun } from "../fit/runs.ts";
import { userLayers } from "../fit/sample.ts";
import type { Profile } from "../fit/types.ts";
import type { Grid } from "../kernel/grid.ts";
import { packDag } from "../kernel/pack.ts";
import { checkSweepSettings, flagOf, SWEEP_AXES } from "../model/setting-rules.ts";
import type { Settings, SweepSettings } from "../model/settings.ts";
import { TASK_KINDS } from "../model/tasks.ts";
import { HeapcastError } from "../util/errors.ts";
import { MB } from "../util/units.ts";

/** These take hours on every core. */
const MOST_CONFIGURATIONS = 1e11;
export type Dimension = (typeof SWEEP_AXES)[number];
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
export function computeStrides({ dimensions, grid }: SweepPlan): { strides: number[]; perSample: number } {
  if (grid.paired) return { strides: dimensions.map(() => 1), perSample: dimensions[0]?.values.length ?? 1 };
  const sizeFrom = (first: number): number =>
    dimensions.slice(first).reduce((size, { values }) => size * values.length, 1);
  return { strides: dimensions.map((_, place) => sizeFrom(place + 1)), perSample: sizeFrom(0) };
}

function sampleDefaults(id: string, job: MapReduceJob): SampleDefaults {
  const { xmsMB } = job.map.process;
  return {
    id,
    splitMB: describeJob(job).map.dataflow.splitBytes / MB,
    sortMB: job.map.output.sortMB,
    reducers: job.shuffle.partitions,
    ...(xmsMB === job.reduce.process.xmsMB && { xmsMB }),
  };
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
  const keys = SWEEP_AXES.filter(
    (key) => rest[key] !== undefined && !(key === "xmxMB" && (overridden || rest[key] === null)),
  );
  // Copies, since rows and columns are built from them after the call has returned.
  const lists = keys.map((key) => ({ key, values: ([] as Value[]).concat(rest[key] as Value | Value[]) }));
  const dimensions = paired ? inStep(lists) : lists;
  const shared: Settings = Object.fromEntries(
    Object.entries(rest).filter(([key, value]) => value !== undefined && !SWEEP_AXES.includes(key as Dimension)),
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
  const assumptions = prepared.flatMap((one) =>
    listAssumptions(
      one,
      TASK_KINDS.some((kind) => one.job[kind].process.xmxMB),
    ),
  );
  return {
    grid: {
      graphs: prepared.map(({ job }) => packDag(toDag(job))),
      vertices: TASK_KINDS.length,
      axes: dimensions.map(({ key, values }) => settingAxis(key, values, keys)),
      paired,
    },
    configurations,
    top: top ?? null,
    samples: prepared.map(({ job }, index) => sampleDefaults(names[index]!, job)),
    dimensions,
    shared: shareable(shared),
    assumptions: [...new Set(assumptions)],
  };
}
