// Lays a user's settings over a sample, to give the job that the kernel estimates.
import { isChanged } from "../../config/origin.ts";
import type { JobConfig } from "../../config/types.ts";
import { LAST_JDK_WITH_CMS } from "../../constants/upstream.ts";
import { candidatePlatforms, defaultCollector, knownPlatform, type Platform } from "../../fit/platform.ts";
import { requireSample, resolveConfigs, type Sample } from "../../fit/sample.ts";
import type { Profile } from "../../fit/types.ts";
import type { Process } from "../../model/dag.ts";
import type { Settings } from "../../model/settings.ts";
import { TASK_KINDS, type TaskKind } from "../../model/tasks.ts";
import { HeapcastError } from "../../util/errors.ts";
import { MB } from "../../util/units.ts";
import { buildJob } from "./build.ts";
import { countBytes, jobInput, type JobInput } from "./input.ts";
import { changeJob, type MapReduceJob } from "./job.ts";
import { checksShown, heedFailures, listFailures, type Evidence } from "./failed-runs.ts";
import { fittedProgram, scaleSideData } from "./program.ts";
import { chooseReducers, configuredCount, type ReducerCount } from "./reducer-count.ts";
import { calibrate, type Calibration } from "./replay.ts";

/** A job ready for the kernel, with all that went into it. */
export interface Prepared {
  job: MapReduceJob;
  sample: Sample;
  settings: Settings;
  /** The sample's configuration, and the one asked for. */
  sampleConfig: JobConfig;
  targetConfig: JobConfig;
  known: ReturnType<typeof knownPlatform>;
  calibration: Calibration;
  /** The tasks among the runs that ran out of memory. */
  failures: Evidence[];
  platform: Platform;
  reducers: ReducerCount;
  onLocalFiles: boolean;
  sideScale: number;
}

/** What a job is given to do, which in a script depends on its other stages. */
export interface Load {
  input: JobInput;
  /** Its side data's size over the sample's. */
  sideScale: number;
  /** Hive compiled it for one reducer. */
  compiledReducer: boolean;
}

type Inputs = Omit<Prepared, "job" | "reducers" | "onLocalFiles" | "sideScale">;

export const processXms = (xmsMB: Exclude<Settings["xmsMB"], undefined>): Process["xmsMB"] =>
  xmsMB === "unset" ? null : xmsMB;

export const toSplitBytes = (splitMB: number): number => Math.round(splitMB * MB);

/** Another JDK or another node brings its own default collector, unless the sample's was not the default. */
function targetPlatform({ run }: Sample, sampled: Platform, config: JobConfig, settings: Settings): Platform {
  const machine = {
    jdk: settings.jdk ?? sampled.jdk,
    ramMB: settings.nodeMemoryMB ?? sampled.ramMB,
    cores: settings.nodeCores ?? sampled.cores,
  };
  const byDefault = config.map.collector.value !== null || sampled.collector === defaultCollector(sampled);
  // From JDK 9, Pig adds -XX:+UseParallelGC to options that name no collector.
  const byPig = run.engine === "pig" && sampled.collector === "parallel";
  return {
    ...machine,
    collector: settings.gc ?? (byDefault && !byPig ? defaultCollector(machine) : sampled.collector),
  };
}

function targetProcess(
  { settings, calibration, sampleConfig, targetConfig }: Inputs,
  kind: TaskKind,
): Partial<Process> {
  const { xmxMB, memoryMB } = targetConfig[kind];
  const heapChanged = isChanged(sampleConfig[kind].xmxMB, xmxMB);
  const containerPinned = isChanged(sampleConfig[kind].memoryMB, memoryMB) || memoryMB.final;
  return {
    ...calibration[kind].process,
    ...(heapChanged && xmxMB.value === null && { configuredXmxMB: null }),
    xmxMB: settings[`${kind}XmxMB`] ?? settings.xmxMB ?? (heapChanged ? xmxMB.value : null),
    containerMB: settings.containerMB ?? (containerPinned ? memoryMB.value : null),
    ...(settings.xmsMB !== undefined && { xmsMB: processXms(settings.xmsMB) }),
    ...(settings.gc && { collector: settings.gc }),
  };
}

function targetSplitBytes({ settings, calibration, sampleConfig, targetConfig }: Inputs): number | null {
  if (settings.splitMB) return toSplitBytes(settings.splitMB);
  const keys = ["splitMinBytes", "splitMaxBytes", "blockBytes", "requestedMaps"] as const;
  return keys.every((key) => sampleConfig[key].value === targetConfig[key].value) ? calibration.shape.splitBytes : null;
}

function targetJob(inputs: Omit<Prepared, "job">, input: JobInput): MapReduceJob {
  const { sample, settings, calibration, sampleConfig, targetConfig, platform } = inputs;
  const config = { ...targetConfig, reducers: { ...targetConfig.reducers, value: inputs.reducers.count } };
  const program = fittedProgram(sample, platform.jdk);
  const job = buildJob(program, config, platform, { ...input, local: inputs.onLocalFiles });
  const unchecked = calibration.virtualCheckOff && !isChanged(sampleConfig.virtualCheck, targetConfig.virtualCheck);
  const checksKept = (["physicalCheck", "virtualCheck"] as const).every(
    (key) => !isChanged(sampleConfig[key], targetConfig[key]),
  );
  const changed = changeJob(job, {
    cluster: {
      nodeMB: settings.nodeMemoryMB ?? sample.run.platform.machineMB,
      ...(unchecked && { virtualCheck: false }),
      ...(checksKept && checksShown(inputs.failures)),
    },
    map: {
      input: { splitBytes: targetSplitBytes(inputs) },
      processor: calibration.map.processor,
      output: { sortMB: settings.sortMB ?? job.map.output.sortMB },
      process: targetProcess(inputs, "map"),
    },
    reduce: { processor: calibration.reduce.processor, process: targetProcess(inputs, "reduce") },
  });
  return scaleSideData(changed, inputs.sideScale);
}

/** The same sample and settings under another load. The sample is not calibrated again. */
export function prepareLoad(
  inputs: Inputs,
  { input, sideScale, compiledReducer }: Load,
  reducers = chooseReducers(inputs, countBytes(input), compiledReducer),
): Prepared {
  const { sample, sampleConfig, targetConfig } = inputs;
  const onHdfs = targetConfig.blockBytes.explicit && isChanged(sampleConfig.blockBytes, targetConfig.blockBytes);
  const loaded = { ...inputs, reducers, sideScale, onLocalFiles: !!sample.run.localInput && !onHdfs };
  return { ...loaded, job: targetJob(loaded, input) };
}

/**
 * One job, with `settings.input` as its whole input. `prepareWorkload` takes scripts and named sources. `config` replaces
 * the sample's whole configuration, as another run's does, and its number of reducers stands.
 */
export function prepare(profile: Profile, settings: Settings, config?: JobConfig): Prepared {
  const sample = requireSample(profile);
  const configs = resolveConfigs(sample, settings, settings.hadoop ?? sample.run.platform.hadoop ?? 3);
  const { sampleConfig } = configs;
  const known = knownPlatform(sample.run, sampleConfig, settings);
  const failures = listFailures(profile.runs, sample);
  const calibrated = calibrate(sample, sampleConfig, candidatePlatforms(known));
  const calibration = heedFailures(sample, calibrated, failures, sampleConfig.hadoop);
  const platform = targetPlatform(sample, calibration.platform, sampleConfig, settings);
  const targetConfig = config ?? configs.targetConfig;
  const inputs = { sample, settings, sampleConfig, targetConfig, known, calibration, failures, platform };
  const load = {
    input: jobInput(settings, sample.fits.inputBytes, calibration.shape),
    sideScale: 1,
    compiledReducer: false,
  };
  const prepared = prepareLoad(inputs, load, config && configuredCount(config.reducers));
  const { job } = prepared;
  if (platform.jdk > LAST_JDK_WITH_CMS && TASK_KINDS.some((kind) => job[kind].process.collector === "cms")) {
    const problem = `JDK ${platform.jdk} has no CMS. Give another --gc, or an older --jdk.`;
    throw new HeapcastError("invalid-setting", problem, { setting: "gc" });
  }
  return prepared;
}
