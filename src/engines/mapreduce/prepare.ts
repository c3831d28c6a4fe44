import { Collector, XMS_AS_XMX } from "../../../assembly/layout.ts";
import type { JobConfig, Setting } from "../../config/types.ts";
import { candidatePlatforms, defaultCollector, knownPlatform, type Platform } from "../../fit/platform.ts";
import { requireSample, resolveConfigs, type Sample } from "../../fit/sample.ts";
import type { Profile } from "../../fit/types.ts";
import type { Job, TaskParams } from "../../kernel/job.ts";
import type { Settings } from "../../model/settings.ts";
import { TASK_KINDS, type TaskKind } from "../../model/tasks.ts";
import { HeapcastError } from "../../util/errors.ts";
import { MB } from "../../util/units.ts";
import { calibrate, type Calibration } from "./calibrate.ts";
import { inputFiles } from "./input.ts";
import { buildJob } from "./job.ts";

/** A job ready for the kernel, with all that went into it. */
export interface Prepared {
  job: Job;
  sample: Sample;
  settings: Settings;
  /** The sample's configuration, and the one asked for. */
  sampleConfig: JobConfig;
  targetConfig: JobConfig;
  known: ReturnType<typeof knownPlatform>;
  calibration: Calibration;
  platform: Platform;
}

const LAST_JDK_WITH_CMS = 13;

export function changed<T>(own: Setting<T>, asked: Setting<T>): boolean {
  return own.value !== asked.value || own.origin !== asked.origin;
}

export function xmsParam(xmsMB: Exclude<Settings["xmsMB"], undefined>): number {
  return xmsMB === "xmx" ? XMS_AS_XMX : xmsMB === "unset" ? 0 : (xmsMB ?? 0);
}

/** Another JDK or another node brings its own default collector, unless the sample's was not the default. */
function askedPlatform(own: Platform, config: JobConfig, settings: Settings): Platform {
  const machine = {
    jdk: settings.jdk ?? own.jdk,
    ramMB: settings.nodeMemoryMB ?? own.ramMB,
    cores: settings.nodeCores ?? own.cores,
  };
  const byDefault = config.map.collector.value !== null || own.collector === defaultCollector(own);
  return { ...machine, collector: settings.gc ?? (byDefault ? defaultCollector(machine) : own.collector) };
}

function askedTask(prepared: Prepared, kind: TaskKind): TaskParams {
  const { job, settings, calibration } = prepared;
  const [own, asked] = [prepared.sampleConfig[kind], prepared.targetConfig[kind]];
  const task = { ...job[kind], ...calibration[kind] };
  if (changed(own.xmxMB, asked.xmxMB)) {
    if (asked.xmxMB.value === null) task.configuredXmxMB = 0;
    else task.xmxMB = asked.xmxMB.value;
  }
  if (changed(own.memoryMB, asked.memoryMB) || asked.memoryMB.final) task.containerMB = asked.memoryMB.value ?? 0;
  task.xmxMB = (kind === "map" ? settings.mapXmxMB : settings.reduceXmxMB) ?? settings.xmxMB ?? task.xmxMB;
  task.containerMB = settings.containerMB ?? task.containerMB;
  if (settings.xmsMB !== undefined) task.xmsMB = xmsParam(settings.xmsMB);
  if (settings.gc) task.collector = Collector[settings.gc];
  return task;
}

/** Lays the settings over a profile's sample. `config` replaces its whole configuration, as another run's does. */
export function prepare(profile: Profile, settings: Settings, config?: JobConfig): Prepared {
  const sample = requireSample(profile);
  const { run, fits } = sample;
  const configs = resolveConfigs(sample, settings, settings.hadoop ?? run.platform.hadoop ?? 3);
  const [own, asked] = [configs.own, config ?? configs.asked];
  const known = knownPlatform(run, own, settings);
  const calibration = calibrate(sample, own, candidatePlatforms(known));
  const platform = askedPlatform(calibration.platform, own, settings);
  const job = buildJob(sample, asked, platform, inputFiles(settings, fits.inputBytes, calibration.shape));
  const prepared = { job, sample, settings, sampleConfig: own, targetConfig: asked, known, calibration, platform };

  const splitKeys = ["splitMinBytes", "splitMaxBytes", "blockBytes", "requestedMaps"] as const;
  const sameSplits = splitKeys.every((key) => own[key].value === asked[key].value);
  job.splitBytes = settings.splitMB ? Math.round(settings.splitMB * MB) : sameSplits ? calibration.shape.splitBytes : 0;
  job.sortMB = settings.sortMB ?? job.sortMB;
  job.reducers = settings.reducers ?? job.reducers;
  job.nodeMB = settings.nodeMemoryMB ?? run.platform.machineMB ?? 0;
  if (calibration.virtualCheckOff && !changed(own.virtualCheck, asked.virtualCheck)) job.virtualCheck = 0;
  for (const kind of TASK_KINDS) job[kind] = askedTask(prepared, kind);
  if (platform.jdk > LAST_JDK_WITH_CMS && TASK_KINDS.some((kind) => job[kind].collector === Collector.cms)) {
    throw new HeapcastError("invalid-setting", `JDK ${platform.jdk} has no CMS. Give another --gc, or an older --jdk.`);
  }
  return prepared;
}
