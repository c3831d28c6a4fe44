// Heaps and containers, each from the other.
import { or, param, taskParam } from "../job";
import { Param, TaskParam } from "../layout";
import { up } from "./geometry";

const DEFAULT_CONTAINER_MB: f64 = 1024;

function configuredRequestMB(task: i32): f64 {
  return or(taskParam(task, TaskParam.containerMB), taskParam(task, TaskParam.memoryMB));
}

/** With no -Xmx, Hadoop 3 appends its share of the requested container. Before that, HotSpot takes a quarter of RAM. */
function configuredHeapMB(task: i32): f64 {
  const sharedMB = ceil(<f64>(<f32>or(configuredRequestMB(task), DEFAULT_CONTAINER_MB) * <f32>param(Param.heapRatio)));
  const defaultMB = param(Param.hadoop) == 3 ? sharedMB : floor(taskParam(task, TaskParam.ramMB) / 4);
  return or(taskParam(task, TaskParam.configuredXmxMB), defaultMB);
}

export function heapMB(task: i32): f64 {
  return or(taskParam(task, TaskParam.xmxMB), configuredHeapMB(task));
}

/** JobConf.getMemoryRequired: an unset container is the heap over the ratio. A changed heap is treated alike. */
export function requestMB(task: i32): f64 {
  const configuredMB = configuredRequestMB(task);
  const derives =
    heapMB(task) != configuredHeapMB(task) || (configuredMB == 0 && taskParam(task, TaskParam.configuredXmxMB) != 0);
  if (!derives || taskParam(task, TaskParam.containerMB) != 0) return or(configuredMB, DEFAULT_CONTAINER_MB);
  return ceil(<f64>(<f32>heapMB(task) / <f32>param(Param.heapRatio)));
}

/** The ApplicationMaster kills a job whose request no node can grant. */
export function isTooLarge(requestedMB: f64): bool {
  return requestedMB > min(param(Param.maxAllocationMB), or(param(Param.nodeManagerMB), Infinity));
}

/** The scheduler rounds a request up to its minimum and its step. */
export function grantedMB(requestedMB: f64): f64 {
  if (isTooLarge(requestedMB)) return requestedMB;
  const roundedMB = up(max(requestedMB, param(Param.minAllocationMB)), param(Param.allocationStepMB));
  return min(param(Param.maxAllocationMB), roundedMB);
}
