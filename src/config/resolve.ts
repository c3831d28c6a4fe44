import type { PropertyRecord } from "../model/files.ts";
import type { HadoopVersion } from "../model/platform.ts";
import { HeapcastError } from "../util/errors.ts";
import { memoryFlags, readJvmOptions } from "./jvm-options.ts";
import { Layers } from "./layers.ts";
import { describeOrigin } from "./origin.ts";
import {
  CLUSTER,
  HIVE,
  JOB,
  MAP,
  NEW_API,
  OLD_API,
  OPERATOR,
  PIG,
  REDUCE,
  type Property,
  type TaskProperties,
} from "./properties.ts";
import type {
  CombinerKind,
  JobConfig,
  OperatorConfig,
  PigConfig,
  ReducerEstimator,
  Setting,
  TaskConfig,
} from "./types.ts";
import { BOOLEAN, BYTES, CLASS_NAME, FLOAT, INTEGER, parseSetting, type ValueType } from "./values.ts";

/**
 * A job's effective settings. Later layers win, unless an earlier record is final. The user's flags
 * may use either name of a property in any version.
 */
export function resolveConfig(records: readonly (readonly PropertyRecord[])[], hadoop: HadoopVersion): JobConfig {
  const layers = new Layers(records, hadoop);
  const integer = (property: Property): Setting<number> => required(layers, property, INTEGER);
  const float = (property: Property): Setting<number> => required(layers, property, FLOAT);
  const boolean = (property: Property): Setting<boolean> => required(layers, property, BOOLEAN);

  const newApi = usesNewApi(layers, JOB.newMapperApi, "mapper");
  const newReducerApi = usesNewApi(layers, JOB.newReducerApi, "reducer");
  const mapClasses = newApi.value ? NEW_API : OLD_API;
  const inputFormatClass = optional(layers, mapClasses.inputFormat, CLASS_NAME);
  const minAllocationMB = integer(CLUSTER.minAllocationMB);
  const fairScheduler = layers.text(CLUSTER.scheduler).value?.includes("FairScheduler");
  const masterOptions = layers.text(JOB.masterOptions);
  return {
    hadoop,
    sortMB: integer(JOB.sortMB),
    sortFactor: integer(JOB.sortFactor),
    spillPercent: float(JOB.spillPercent),
    recordPercent: float(JOB.recordPercent),
    minSpillsForCombine: integer(JOB.minSpillsForCombine),
    compressMapOutput: boolean(JOB.compressMapOutput),
    mapOutputCodec: required(layers, JOB.mapOutputCodec, CLASS_NAME),

    shuffleInputPercent: float(JOB.shuffleInputPercent),
    shuffleLimitPercent: float(JOB.shuffleLimitPercent),
    shuffleMergePercent: float(JOB.shuffleMergePercent),
    inMemoryMergeThreshold: integer(JOB.inMemoryMergeThreshold),
    reduceInputPercent: float(JOB.reduceInputPercent),
    reduceTotalBytes: optional(layers, JOB.reduceTotalBytes, INTEGER),
    parallelCopies: integer(JOB.parallelCopies),

    reducers: integer(JOB.reducers),
    requestedMaps: integer(JOB.requestedMaps),
    splitMinBytes: integer(JOB.splitMinBytes),
    splitMaxBytes: optional(layers, JOB.splitMaxBytes, INTEGER),
    blockBytes: required(layers, JOB.blockBytes, hadoop === 1 ? INTEGER : BYTES),
    localBlockBytes: integer(JOB.localBlockBytes),
    fileBufferBytes: integer(JOB.fileBufferBytes),
    newApi,
    combiner: resolveCombiner(layers),
    combinesInputFiles: { ...inputFormatClass, value: /Combine\w*InputFormat/.test(inputFormatClass.value ?? "") },
    mapperClass: optional(layers, mapClasses.mapper, CLASS_NAME),
    reducerClass: optional(layers, (newReducerApi.value ? NEW_API : OLD_API).reducer, CLASS_NAME),
    inputFormatClass,

    heapRatio: float(JOB.heapRatio),
    minAllocationMB,
    maxAllocationMB: integer(CLUSTER.maxAllocationMB),
    allocationStepMB: fairScheduler ? integer(CLUSTER.incrementMB) : minAllocationMB,
    physicalCheck: boolean(CLUSTER.physicalCheck),
    virtualCheck: boolean(CLUSTER.virtualCheck),
    virtualRatio: float(CLUSTER.virtualRatio),
    nodeManagerMB: nodeResource(layers, CLUSTER.nodeManagerMB),
    nodeVcores: nodeResource(layers, CLUSTER.nodeVcores),

    masterMB: integer(JOB.masterMB),
    masterXmxMB: readJvmOptions([{ ...masterOptions, value: masterOptions.value ?? "" }]).xmxMB,

    progressIntervalMs: integer(JOB.progressIntervalMs),
    operators: Object.fromEntries(
      Object.entries(OPERATOR).map(([key, property]) => [key, float(property)]),
    ) as OperatorConfig,
    pig: resolvePig(layers, inputFormatClass.value),
    hive: resolveEstimator(layers, HIVE),

    map: resolveTask(layers, MAP),
    reduce: resolveTask(layers, REDUCE),
    notes: [...layers.notes],
  };
}

function optional<T>(layers: Layers, property: Property, type: ValueType<T>): Setting<T | null> {
  return parseSetting(layers.text(property), type);
}

function required<T>(layers: Layers, property: Property, type: ValueType<T>): Setting<T> {
  const { value, ...rest } = optional(layers, property, type);
  if (value === null) throw new HeapcastError("invalid-setting", `${property.name} has no value. Set it with -D.`);
  return { value, ...rest };
}

/** Hadoop writes -1 for a size that is left to be worked out. */
function positive(layers: Layers, property: Property): Setting<number | null> {
  const setting = optional(layers, property, INTEGER);
  return setting.value !== null && setting.value > 0 ? setting : { ...setting, value: null, explicit: false };
}

function nodeResource(layers: Layers, property: Property): Setting<number | null> {
  const setting = positive(layers, property);
  return setting.explicit ? setting : { ...setting, value: null };
}

/** Job.submit() sets the flag, to true unless an old-API class is set. Without the flag, that rule is applied here. */
function usesNewApi(layers: Layers, flag: Property, role: "mapper" | "reducer"): Setting<boolean> {
  const stated = optional(layers, flag, BOOLEAN);
  if (stated.value !== null) return { ...stated, value: stated.value };
  const oldClass = layers.text(OLD_API[role]);
  return oldClass.value === null ? { ...stated, value: true } : { ...oldClass, value: false };
}

/** Hadoop looks for an old-API combiner first, whichever API the job uses. */
function resolveCombiner(layers: Layers): Setting<CombinerKind> {
  const oldApi = layers.text(OLD_API.combiner);
  if (oldApi.value?.trim()) return { ...oldApi, value: "old-api" };
  const newApi = layers.text(NEW_API.combiner);
  return { ...newApi, value: newApi.value?.trim() ? "new-api" : "none" };
}

function resolveEstimator(layers: Layers, { bytesPerReducer, maxReducers }: typeof HIVE): ReducerEstimator {
  return {
    bytesPerReducer: required(layers, bytesPerReducer, INTEGER),
    maxReducers: required(layers, maxReducers, INTEGER),
  };
}

/** JobControlCompiler turns pig.splitCombination=false into pig.noSplitCombination, which it also sets for some jobs. */
function resolvePig(layers: Layers, inputFormatClass: string | null): PigConfig {
  const wanted = required(layers, PIG.splitCombination, BOOLEAN);
  const refused = required(layers, PIG.noSplitCombination, BOOLEAN).value && wanted.origin.kind !== "flag";
  const given = optional(layers, PIG.defaultParallel, INTEGER);
  return {
    ...resolveEstimator(layers, PIG),
    combinesSplits: { ...wanted, value: wanted.value && !refused && !!inputFormatClass?.endsWith(".PigInputFormat") },
    combinedBytes: positive(layers, PIG.combinedBytes),
    defaultParallel: given.value === null ? optional(layers, PIG.recordedDefaultParallel, INTEGER) : given,
    requestedParallel: optional(layers, PIG.requestedParallel, INTEGER),
  };
}

function resolveTask(layers: Layers, task: TaskProperties): TaskConfig {
  const specific = layers.text(task.options);
  const shared = layers.text(JOB.childOptions);
  const options = [layers.text(task.adminOptions), specific.value === null ? shared : specific].map((setting) => ({
    ...setting,
    value: setting.value ?? "",
  }));
  const jvm = readJvmOptions(options);
  const hasXmx = (text: string | null): boolean => memoryFlags(text ?? "").some((flag) => flag.startsWith("-Xmx"));

  if (specific.value !== null && shared.explicit && hasXmx(shared.value) && !hasXmx(specific.value)) {
    layers.notes.add(
      `The -Xmx of ${describeOrigin(shared.origin)} is ignored, because ${describeOrigin(specific.origin)} replaces those options.`,
    );
  }
  if (layers.hadoop === 3 && jvm.xmxMB.value !== null && !options.some(({ value }) => hasXmx(value))) {
    layers.notes.add(
      `The -XX:MaxHeapSize of ${describeOrigin(jvm.xmxMB.origin)} is ignored: Hadoop 3 adds its own -Xmx after it.`,
    );
    jvm.xmxMB = readJvmOptions([]).xmxMB;
  }
  return {
    ...jvm,
    memoryMB: positive(layers, task.memoryMB),
    vcores: required(layers, task.vcores, INTEGER),
    slots: optional(layers, task.slots, INTEGER),
  };
}
