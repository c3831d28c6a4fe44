// What the vector code is given: the records that the kernel's scalar stages wrote, and the vertex's fields.
import type { Field, Tuning } from "../../assembly/abi/graph.ts";
import type { Jvm, Load } from "../../assembly/abi/records.ts";
import type { Fields } from "../../src/kernel/records.ts";

export interface Task {
  jvm: Fields<typeof Jvm>;
  load: Fields<typeof Load>;
  fields: Fields<typeof Field>;
  tuning: Fields<typeof Tuning>;
}

/** The low, the usual and the high one. */
export type Scenario = -1 | 0 | 1;
