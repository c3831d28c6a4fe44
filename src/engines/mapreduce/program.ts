// What a job's code does, whatever its settings: from a sample's fits, or from priors where there is no sample.
import {
  ALLOCATION_NOISE_MB,
  ALLOCATION_SPREAD,
  EXIT_WASTE,
  FRAMEWORK_MB,
  MAX_ALLOCATION_SPREAD,
  PRESSURE_MB,
  RANGE_SCALE_COUNTERS,
  RANGE_SCALE_TOTALS,
  SECONDS_PER_MB,
  STARTUP_SECONDS,
  TYPICAL_RECORD_BYTES,
  UNSEEN_ALLOCATION_SPREAD,
  YARN_CHILD_MB,
} from "../../constants/judged.ts";
import { fitKeyCurve } from "../../fit/key-curve.ts";
import type { Sample } from "../../fit/sample.ts";
import { constant, type Edge, type KeyCurve, type PowerLaw, type Process, type Processor } from "../../model/dag.ts";
import type { TaskKind } from "../../model/tasks.ts";
import * as priors from "../../profile/priors.ts";
import { MB } from "../../util/units.ts";

export interface TaskProgram extends Pick<Process, "nativeMB" | "rangeScale"> {
  processor: Processor;
}

export interface Program extends Record<TaskKind, TaskProgram> {
  /** One map's output, before the combiner, and the records that the combiner leaves of so many. */
  records: PowerLaw;
  bytes: PowerLaw;
  combinerYield: KeyCurve | null;
  shuffle: Pick<Edge, "recordBytes" | "keys" | "hotKeyShare" | "hotKeyShareHigh">;
  /** Null unless the sample compressed its map output. */
  compressionRatio: number | null;
  outputPerGroup: number;
}

const perMB = (value: number): PowerLaw => ({ atBytes: MB, value, exponent: 1 });

/** Code that retains nothing. */
function priorProcessor(kind: TaskKind, jdk: number, underYarn: boolean, recordBytes: number): Processor {
  return {
    startupMB: priors.startupMB(jdk, underYarn),
    startupCollects: priors.startupCollects(jdk, underYarn),
    startWaste: priors.START_WASTE[kind],
    exitWaste: EXIT_WASTE,
    frameworkMB: FRAMEWORK_MB,
    allocated: perMB(priors.allocatedMB(kind, MB, MB / recordBytes)),
    allocatedSpread: UNSEEN_ALLOCATION_SPREAD,
    groupAllocationShare: 0,
    sampleGroups: 1,
    pressureMB: PRESSURE_MB,
    retained: constant(0),
    retainedHigh: constant(0),
    retainedSpanMB: null,
    hotKeyRetained: 0,
    hotKeyRetainedHigh: 0,
    startupSeconds: STARTUP_SECONDS,
    secondsPerMB: SECONDS_PER_MB,
  };
}

function fittedTask({ fits, run }: Sample, jdk: number, kind: TaskKind): TaskProgram {
  const fit = fits[kind];
  const prior = priorProcessor(kind, jdk, run.underYarn, fits.shuffleRecordBytes);
  const allocated = fit.garbage.value > 0 ? fit.garbage : prior.allocated;
  const sameRuntime = fit.garbageSeen && (run.platform.jdk ?? jdk) > 8 === jdk > 8;
  const processor: Processor = {
    ...prior,
    ...(sameRuntime && { startupMB: fit.startupMB, startupCollects: fit.startupCollects }),
    frameworkMB: fit.frameworkMB,
    allocated,
    ...(fit.garbageSeen && {
      allocatedSpread: Math.min(MAX_ALLOCATION_SPREAD, ALLOCATION_SPREAD + ALLOCATION_NOISE_MB / allocated.value),
    }),
    pressureMB: fit.pressureMB,
    retained: fit.held,
    retainedHigh: fit.heldHigh,
    retainedSpanMB: fit.heldSpanMB || null,
    ...(kind === "reduce" && {
      groupAllocationShare: fits.groupGarbageShare,
      sampleGroups: fits.reducerGroups,
      hotKeyRetained: fits.hotKeyHeld,
      hotKeyRetainedHigh: fits.hotKeyHeldHigh,
    }),
    startupSeconds: fit.startupSeconds,
    secondsPerMB: fit.secondsPerMB,
  };
  const rangeScale = fit.garbageSeen ? 1 : fits.evidence === "totals" ? RANGE_SCALE_TOTALS : RANGE_SCALE_COUNTERS;
  return { processor, nativeMB: run.underYarn ? YARN_CHILD_MB : 0, rangeScale };
}

/** A sample's program, as it would run on this JDK. */
export function fittedProgram(sample: Sample, jdk: number): Program {
  const { fits } = sample;
  const { hotKeyShare, hotKeyShareHigh } = fits;
  return {
    map: fittedTask(sample, jdk, "map"),
    reduce: fittedTask(sample, jdk, "reduce"),
    records: fits.mapOutputRecords,
    bytes: fits.mapOutputBytes,
    combinerYield: fits.combinerYield,
    shuffle: { recordBytes: fits.shuffleRecordBytes, keys: fits.keyGroups, hotKeyShare, hotKeyShareHigh },
    compressionRatio: fits.compressionRatio,
    outputPerGroup: fits.reduceOutputPerGroup,
  };
}

/** The identity mapper and reducer, on records whose keys are all distinct. */
export function identityProgram(jdk: number): Program {
  const task = (kind: TaskKind): TaskProgram => ({
    processor: priorProcessor(kind, jdk, true, TYPICAL_RECORD_BYTES),
    nativeMB: YARN_CHILD_MB,
    rangeScale: 1,
  });
  return {
    map: task("map"),
    reduce: task("reduce"),
    records: perMB(MB / TYPICAL_RECORD_BYTES),
    bytes: perMB(MB),
    combinerYield: null,
    shuffle: { recordBytes: TYPICAL_RECORD_BYTES, keys: fitKeyCurve([]).knots, hotKeyShare: 0, hotKeyShareHigh: 0 },
    compressionRatio: null,
    outputPerGroup: 1,
  };
}
