import { Collector, Combiner, XMS_AS_XMX } from "../../../assembly/layout.ts";
import type { JobConfig } from "../../config/types.ts";
import { TUNING } from "../../constants/fitted.ts";
import { flaggedCollector, gcThreads, type Platform } from "../../fit/platform.ts";
import type { Sample } from "../../fit/sample.ts";
import type { Growth } from "../../fit/types.ts";
import type { InputFiles, Job, TaskParams } from "../../kernel/job.ts";
import type { TaskKind } from "../../model/tasks.ts";
import {
  EXIT_WASTE,
  GARBAGE_NOISE_MB,
  garbageMB,
  RESERVED_MB,
  START_WASTE,
  startupCollects,
  startupMB,
  YARN_CHILD_MB,
} from "../../profile/priors.ts";
import { HeapcastError } from "../../util/errors.ts";
import { MB } from "../../util/units.ts";

/** Typical of Snappy and LZ4 on text. It changes bytes on disk and time, never memory. */
export const ASSUMED_COMPRESSION = 0.45;

const valueAt = (growth: Growth, bytes: number): number => growth.value * (bytes / growth.atBytes) ** growth.exponent;
const logCurve = (knots: [number, number][]): number[] => knots.map(([, keys]) => Math.log(keys));

function taskParams({ fits, run }: Sample, config: JobConfig, platform: Platform, kind: TaskKind): TaskParams {
  const [task, fit] = [config[kind], fits[kind]];
  const unrun: Growth = {
    atBytes: MB,
    value: garbageMB(kind, MB, MB / fits.shuffleRecordBytes),
    exponent: 1,
    basis: "prior",
  };
  const garbage = fit.garbage.value > 0 ? fit.garbage : unrun;
  const xmsMB = task.xmsMB.value;
  const sameRuntime = fit.garbageSeen && (run.platform.jdk ?? platform.jdk) > 8 === platform.jdk > 8;
  return {
    configuredXmxMB: task.xmxMB.value ?? 0,
    xmxMB: 0,
    xmsMB: xmsMB !== null && xmsMB === task.xmxMB.value ? XMS_AS_XMX : (xmsMB ?? 0),
    memoryMB: task.memoryMB.value ?? 0,
    containerMB: 0,
    slots: task.slots.value ?? 0,
    collector: Collector[flaggedCollector(task) ?? platform.collector],
    youngMB: task.youngMB.value ?? 0,
    newRatio: task.newRatio.value ?? 0,
    survivorRatio: task.survivorRatio.value ?? 0,
    regionMB: task.regionMB.value ?? 0,
    gcThreads: task.gcThreads.value ?? gcThreads(task.processors.value ?? platform.cores),
    ramMB: task.maxRamMB.value ?? platform.ramMB,
    startupMB: sameRuntime ? fit.startupMB : startupMB(platform.jdk, run.underYarn),
    startupCollects: Number(sameRuntime ? fit.startupCollects : startupCollects(platform.jdk, run.underYarn)),
    startWaste: START_WASTE[kind],
    exitWaste: EXIT_WASTE,
    frameworkMB: fit.frameworkMB,
    growthAtBytes: garbage.atBytes,
    garbageMB: garbage.value,
    garbageExponent: garbage.exponent,
    garbageDoubt: fit.garbageSeen ? Math.min(6, 1.2 + GARBAGE_NOISE_MB / garbage.value) : 2,
    pressureMB: fit.pressureMB,
    heldMB: valueAt(fit.held, garbage.atBytes),
    heldExponent: fit.held.exponent,
    heldHighMB: valueAt(fit.heldHigh, garbage.atBytes),
    heldHighExponent: fit.heldHigh.exponent,
    heldSpanMB: fit.heldSpanMB,
    extraMB: run.underYarn ? YARN_CHILD_MB : 0,
    reservedMB: RESERVED_MB,
    doubt: fit.garbageSeen ? 1 : fits.evidence === "totals" ? 2.5 : 2,
    startupSeconds: fit.startupSeconds,
    secondsPerMB: fit.secondsPerMB,
  };
}

/** Values that no version of Hadoop can compute with, as against those that it refuses with a message of its own. */
function checkUsable(config: JobConfig): void {
  const floors = {
    sortMB: 1,
    sortFactor: 2,
    reducers: 0,
    heapRatio: 0.01,
    blockBytes: 1,
    allocationStepMB: 1,
    maxAllocationMB: 1,
  };
  const given = Object.entries(floors).map(([key, floor]) => ({ ...config[key as keyof typeof floors], floor }));
  for (const { value, origin, floor } of [
    ...given,
    { ...config.map.xmxMB, floor: 2 },
    { ...config.reduce.xmxMB, floor: 2 },
  ]) {
    if (value === null || value >= floor) continue;
    throw new HeapcastError("invalid-setting", `${origin} is ${value}, which cannot work. Make it at least ${floor}.`);
  }
}

/** The kernel's view of an application under one configuration, on one platform. */
export function buildJob(sample: Sample, config: JobConfig, platform: Platform, files: InputFiles[]): Job {
  checkUsable(config);
  const { fits } = sample;
  const atBytes = fits.mapOutputRecords.atBytes;
  const combines = fits.combinerYield !== null;
  return {
    files,
    splitBytes: 0,
    splitMinBytes: config.splitMinBytes.value,
    splitMaxBytes: config.splitMaxBytes.value ?? 0,
    blockBytes: config.blockBytes.value,
    requestedMaps: config.requestedMaps.value,
    newApi: Number(config.newApi.value),
    combinesFiles: Number(config.combinesInputFiles.value),
    hadoop: config.hadoop,
    sortMB: config.sortMB.value,
    sortFactor: config.sortFactor.value,
    spillPercent: config.spillPercent.value,
    recordPercent: config.recordPercent.value,
    minSpillsForCombine: config.minSpillsForCombine.value,
    combiner: !combines ? Combiner.none : config.combiner.value === "old-api" ? Combiner.oldApi : Combiner.newApi,
    growthAtBytes: atBytes,
    outputRecords: fits.mapOutputRecords.value,
    outputRecordsExponent: fits.mapOutputRecords.exponent,
    outputBytes: valueAt(fits.mapOutputBytes, atBytes),
    outputBytesExponent: fits.mapOutputBytes.exponent,
    shuffleRecordBytes: fits.shuffleRecordBytes,
    compressionRatio: config.compressMapOutput.value ? (fits.compressionRatio ?? ASSUMED_COMPRESSION) : 1,
    reducers: config.reducers.value,
    hotKeyShare: fits.hotKeyShare,
    hotKeyShareHigh: fits.hotKeyShareHigh,
    hotKeyHeld: fits.hotKeyHeld,
    hotKeyHeldHigh: fits.hotKeyHeldHigh,
    reduceOutputPerGroup: fits.reduceOutputPerGroup,
    groupGarbageShare: fits.groupGarbageShare,
    sampleGroups: fits.reducerGroups,
    jdk: platform.jdk,
    shuffleInputPercent: config.shuffleInputPercent.value,
    shuffleLimitPercent: config.shuffleLimitPercent.value,
    shuffleMergePercent: config.shuffleMergePercent.value,
    reduceInputPercent: config.reduceInputPercent.value,
    reduceTotalBytes: config.reduceTotalBytes.value ?? 0,
    inMemoryMergeThreshold: config.inMemoryMergeThreshold.value,
    heapRatio: config.heapRatio.value,
    minAllocationMB: config.minAllocationMB.value,
    maxAllocationMB: config.maxAllocationMB.value,
    allocationStepMB: config.allocationStepMB.value,
    physicalCheck: Number(config.physicalCheck.value),
    virtualCheck: Number(config.virtualCheck.value),
    virtualRatio: config.virtualRatio.value,
    nodeManagerMB: config.nodeManagerMB.value ?? 0,
    nodeMB: 0,
    map: taskParams(sample, config, platform, "map"),
    reduce: taskParams(sample, config, platform, "reduce"),
    tuning: TUNING,
    combinerCurve: logCurve(fits.combinerYield ?? fits.keyGroups),
    keyCurve: logCurve(fits.keyGroups),
  };
}
