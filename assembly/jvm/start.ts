// All that is fixed once a task's JVM has started: its container, its heap's geometry and its shuffle limits.
import { get, MB, or, param, percentOf, taskParam } from "../job";
import { Jvm, set } from "../lanes";
import { Cause, Collector, Geometry, Param, REDUCE_AT, TaskParam, XMS_AS_XMX } from "../layout";
import { grantedMB, heapMB, isTooLarge, requestMB } from "./container";
import { computeGeometry, youngCapMB } from "./geometry";

const INT_MAX: f64 = 2147483647;
/** G1 needs a few free regions to allocate in and to copy into. */
const G1_SPARE_REGIONS: f64 = 4;

export const GEOMETRY = memory.data(Geometry.COUNT * 8, 8);

function sizeMB(name: Geometry): f64 {
  return get(GEOMETRY, name) / MB;
}

function isFraction(name: Param): bool {
  return param(name) >= 0 && param(name) <= 1;
}

/** MergeManagerImpl's limits, or Hadoop 1's ShuffleRamManager's. Returns whether it accepts them. */
function setShuffleLimits(record: usize): bool {
  const first = param(Param.hadoop) == 1;
  const maxMemory = get(GEOMETRY, Geometry.maxMemory);
  const available = or(param(Param.reduceTotalBytes), first ? min(INT_MAX, maxMemory) : maxMemory);
  const limit = percentOf(available, param(Param.shuffleInputPercent));
  const single = min(INT_MAX, percentOf(limit, first ? 0.25 : param(Param.shuffleLimitPercent)));
  const threshold = percentOf(limit, param(Param.shuffleMergePercent));
  const keepPercent = param(Param.reduceInputPercent);
  set(record, Jvm.shuffleLimitMB, limit / MB);
  set(record, Jvm.singleLimitMB, single / MB);
  set(record, Jvm.mergeThresholdMB, threshold / MB);
  set(
    record,
    Jvm.keepMB,
    (first ? min(INT_MAX, percentOf(maxMemory, keepPercent)) : percentOf(limit, keepPercent)) / MB,
  );
  if (!isFraction(Param.shuffleInputPercent) || !isFraction(Param.reduceInputPercent)) return false;
  return first || (isFraction(Param.shuffleLimitPercent) && single < threshold);
}

function setSpaces(record: usize, task: i32, xmsMB: f64): void {
  const g1 = taskParam(task, TaskParam.collector) == <f64>Collector.g1;
  const youngMB = taskParam(task, TaskParam.youngMB);
  const newRatio = taskParam(task, TaskParam.newRatio);
  set(record, Jvm.heapMB, sizeMB(Geometry.heap));
  set(record, Jvm.initialMB, sizeMB(Geometry.initialHeap));
  set(record, Jvm.floorMB, min(sizeMB(Geometry.heap), or(xmsMB, 8)));
  set(record, Jvm.youngMaxMB, sizeMB(Geometry.youngMax));
  set(record, Jvm.oldMaxMB, sizeMB(Geometry.oldMax));
  set(record, Jvm.edenMB, sizeMB(Geometry.initialEden));
  set(record, Jvm.survivorMB, sizeMB(Geometry.initialSurvivor));
  set(record, Jvm.oldMB, sizeMB(Geometry.initialOld));
  set(record, Jvm.regionMB, sizeMB(Geometry.region));
  set(record, Jvm.youngPerOld, g1 || youngMB != 0 ? 0 : 1 / or(newRatio, 2));
  set(record, Jvm.youngBaseMB, or(youngMB, G1_SPARE_REGIONS * sizeMB(Geometry.region)));
  set(record, Jvm.youngCapMB, youngMB != 0 ? Infinity : youngCapMB(task));
  set(record, Jvm.fixedYoung, youngMB != 0 || newRatio != 0 ? 1 : 0);
}

/** Hadoop 1 has slots instead of containers. Returns whether the request can be granted. */
function setContainer(record: usize, task: i32): bool {
  const yarn = param(Param.hadoop) > 1;
  const requestedMB = requestMB(task);
  const containerMB = yarn ? grantedMB(requestedMB) : 0;
  set(record, Jvm.containerMB, containerMB);
  set(record, Jvm.physicalLimitMB, param(Param.physicalCheck) != 0 ? containerMB : Infinity);
  set(record, Jvm.virtualLimitMB, param(Param.virtualCheck) != 0 ? containerMB * param(Param.virtualRatio) : Infinity);
  set(
    record,
    Jvm.tasksPerNode,
    or(taskParam(task, TaskParam.slots), yarn ? floor(param(Param.nodeManagerMB) / containerMB) : 1),
  );
  return !yarn || !isTooLarge(requestedMB);
}

export function writeJvm(record: usize, task: i32): void {
  const xmxMB = heapMB(task);
  const askedMB = taskParam(task, TaskParam.xmsMB);
  const xmsMB = askedMB == <f64>XMS_AS_XMX ? xmxMB : askedMB;
  computeGeometry(GEOMETRY, task, xmxMB, xmsMB);
  set(record, Jvm.xmxMB, xmxMB);
  setSpaces(record, task, xmsMB);
  const shuffleValid = setShuffleLimits(record);
  // HotSpot does not start with -Xms above -Xmx.
  const invalid = xmsMB > xmxMB || (task == REDUCE_AT && !shuffleValid);
  const granted = setContainer(record, task);
  const refused: i32 = (invalid ? 1 << Cause.invalidSetting : 0) | (granted ? 0 : 1 << Cause.requestAboveMaximum);
  set(record, Jvm.refused, refused);
}
