// What YARN's scheduler grants. `nodeMB` is what one NodeManager offers, or 0 where that is unknown.
import { or, roundDown, roundUp } from "../arithmetic";

/** The ApplicationMaster kills a job whose request no node can grant. */
export function isTooLarge(requestedMB: f64, maximumMB: f64, nodeMB: f64): bool {
  return requestedMB > min(maximumMB, or(nodeMB, Infinity));
}

/** SchedulerUtils.normalizeRequest rounds a request up to the minimum and the step. One that is too large stays as it is. */
export function grantedMB(requestedMB: f64, minimumMB: f64, maximumMB: f64, stepMB: f64, nodeMB: f64): f64 {
  if (isTooLarge(requestedMB, maximumMB, nodeMB)) return requestedMB;
  return min(maximumMB, roundUp(max(requestedMB, minimumMB), stepMB));
}

/** The largest container that it grants within `roomMB`; 0 if the room is under one step. */
export function grantedWithinMB(roomMB: f64, maximumMB: f64, stepMB: f64): f64 {
  return maximumMB <= roomMB ? maximumMB : roundDown(roomMB, stepMB);
}
