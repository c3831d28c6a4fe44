// The properties that size each of a job's JVMs.
import type { JvmRole } from "../model/tasks.ts";
import type { Layers } from "./layers.ts";
import { JOB, MAP, REDUCE, type Property } from "./properties.ts";

export const JVM_PROPERTIES: Record<JvmRole, { options: Property; memoryMB: Property }> = {
  map: MAP,
  reduce: REDUCE,
  am: { options: JOB.masterOptions, memoryMB: JOB.masterMB },
};

/** A task's own options replace mapred.child.java.opts, so they must carry its flags on. */
export function presentOptions({ layers }: { layers: Layers }, role: JvmRole): string | null {
  const own = layers.text(JVM_PROPERTIES[role].options).value;
  return (role === "am" ? own : (own ?? layers.text(JOB.childOptions).value))?.trim() || null;
}
