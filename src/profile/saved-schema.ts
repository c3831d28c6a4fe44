// Formats 1 and 2 of the saved profile, which differ only in what is derived. The compiler holds each schema to the type that it is declared with.
import * as v from "valibot";
import type { PropertyRecord } from "../model/files.ts";
import type { Operators } from "../model/operators.ts";
import type { Collector } from "../model/platform.ts";
import type { EvidenceKind, FailureKind, FailurePhase, Status } from "../read/types.ts";
import type { Engine, HeapEvidence, Lineage, PhaseProfile, RunProfile, Stairs, TaskProfile } from "./types.ts";

type Schema<T> = v.GenericSchema<unknown, T>;

/** JSON can spell an infinity, as 1e999. */
const finite = v.pipe(v.number(), v.finite());
const size = v.pipe(finite, v.minValue(0));
const maybeSize = v.nullable(size);
const maybeNumber = v.nullable(finite);
const maybeFlag = v.nullable(v.boolean());
/** One of a set of names that a later release may add to, so any text passes. */
const openEnum = <T extends string>(): Schema<T> => v.custom<T>((value) => typeof value === "string");
const counters = v.record(v.string(), finite);
const spread = v.nullable(v.object({ minMB: size, meanMB: size, maxMB: size }));

const property: Schema<PropertyRecord> = v.object({
  name: v.string(),
  value: v.string(),
  origin: v.string(),
  final: v.optional(v.boolean()),
  source: v.optional(v.string()),
});

const phase: Schema<PhaseProfile> = v.object({
  name: openEnum<PhaseProfile["name"]>(),
  heap: spread,
  rss: spread,
  seconds: maybeSize,
  inputRecords: maybeNumber,
  inputBytes: maybeNumber,
  outputRecords: maybeNumber,
  outputBytes: maybeNumber,
});

const stairs: Schema<Stairs> = v.object({
  workMB: size,
  setupMB: size,
  riseMB: size,
  reachedMB: size,
  lateRiseMB: size,
  largestMB: size,
  largestSpanMB: size,
  resolutionMB: size,
});

const operators: Schema<Operators> = v.object({
  hashAggregation: v.optional(v.picklist(["rows", "vectors"])),
  mapJoin: v.optional(v.boolean()),
  partialAggregation: v.optional(v.boolean()),
  bags: v.optional(v.boolean()),
  writers: v.optional(v.object({ format: v.picklist(["orc", "parquet"]), open: size })),
  child: v.optional(v.string()),
});

const heap: Schema<HeapEvidence> = v.object({
  collector: v.nullable(openEnum<Collector>()),
  collections: size,
  metaspaceCollected: maybeFlag,
  allocatedMB: size,
  frameworkMB: size,
  passingMB: size,
  longestGapMB: size,
  initialMB: maybeSize,
  maxMB: maybeSize,
  regionMB: maybeSize,
  startupMB: maybeSize,
  heldMB: maybeSize,
  heldReachedMB: maybeSize,
  lastSeenMB: maybeSize,
  pressureMB: maybeSize,
  stairs: v.optional(stairs),
  metaspaceAtMB: v.optional(size),
});

const task: Schema<TaskProfile> = v.object({
  id: v.string(),
  kind: v.picklist(["map", "reduce"]),
  status: v.nullable(openEnum<Status>()),
  failure: v.nullable(v.object({ kind: openEnum<FailureKind>(), phase: v.nullable(openEnum<FailurePhase>()) })),
  counters,
  seconds: maybeSize,
  inputBytes: maybeSize,
  sortMB: maybeSize,
  shuffleLimitMB: maybeSize,
  shufflePeakMB: maybeSize,
  segments: maybeSize,
  spillRecords: v.nullable(v.array(maybeSize)),
  peaks: v.object({ oldMB: maybeSize, youngMB: maybeSize, heapMB: maybeSize, rssMB: maybeSize, vmemMB: maybeSize }),
  phases: v.array(phase),
  heap: v.nullable(heap),
});

const names = v.array(v.string());
const dataset = { name: v.string(), pathHash: v.string(), temporary: v.boolean() };

const lineage: Schema<Lineage> = v.object({
  scriptId: v.string(),
  stage: v.nullable(v.string()),
  features: names,
  reads: v.array(v.object({ ...dataset, bytes: maybeSize })),
  writes: v.array(v.object(dataset)),
  parents: names,
  workflow: names,
});

const run: Schema<RunProfile> = v.object({
  id: v.string(),
  name: v.nullable(v.string()),
  status: v.nullable(openEnum<Status>()),
  maps: size,
  reduces: size,
  counters,
  evidence: v.array(openEnum<EvidenceKind>()),
  properties: v.array(property),
  siteProperties: v.array(property),
  platform: v.object({
    hadoop: v.nullable(v.picklist([1, 2, 3])),
    compressedInput: maybeFlag,
    splittableCodec: v.optional(v.boolean()),
    jdk: maybeSize,
    cpus: maybeSize,
    machineMB: maybeSize,
  }),
  underYarn: v.boolean(),
  operators: v.optional(v.object({ map: operators, reduce: operators })),
  tasks: v.array(task),
  engine: v.nullish(openEnum<Engine>()),
  sideFiles: v.optional(v.array(v.object({ name: v.string(), bytes: maybeSize, pathHash: v.string() }))),
  localInput: v.optional(v.boolean()),
  lineage: v.optional(lineage),
});

export const SAVED_PROFILE = v.object({
  formatVersion: v.picklist([1, 2]),
  runs: v.array(run),
  warnings: v.array(v.string()),
});
