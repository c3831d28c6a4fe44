// What a GC log or jstat says of one JVM. `null` means that it does not say.
import type { Collector } from "../../model/platform.ts";

export type GcKind = "young" | "mixed" | "full" | "remark" | "cleanup";

export interface GcLog {
  collector: Collector | null;
  jdk: number | null;
  initialHeapBytes: number | null;
  maxHeapBytes: number | null;
  regionBytes: number | null;
  machineMemoryBytes: number | null;
  cpus: number | null;
  /** The memory and collector flags of JDK 8's `CommandLine flags` line, as `-XX:…` words. */
  flags: string[];
  events: GcEvent[];
  exit: HeapSummary | null;
}

/** One pause that printed the whole heap's size. Under G1, old includes humongous and archive regions. */
export interface GcEvent {
  kind: GcKind;
  /** When the pause began, as is `wallMs`. */
  uptimeSeconds: number | null;
  /** The local clock, read as if it were UTC, like a TaskLog's times. */
  wallMs: number | null;
  cause: string | null;
  pauseSeconds: number | null;
  heapBeforeBytes: number;
  heapAfterBytes: number;
  heapCapacityBytes: number | null;
  youngBeforeBytes: number | null;
  youngAfterBytes: number | null;
  /** Eden and one survivor space; under G1, the next eden and the survivors now in use. */
  youngCapacityBytes: number | null;
  oldBeforeBytes: number | null;
  oldAfterBytes: number | null;
  /** After the pause: the eden that fills next. */
  edenCapacityBytes: number | null;
  survivorAfterBytes: number | null;
  humongousBeforeBytes: number | null;
  humongousAfterBytes: number | null;
}

/** The `Heap` block that the JVM prints as it exits. */
export interface HeapSummary {
  uptimeSeconds: number | null;
  youngUsedBytes: number | null;
  youngCapacityBytes: number | null;
  edenUsedBytes: number | null;
  edenCapacityBytes: number | null;
  oldUsedBytes: number | null;
  oldCapacityBytes: number | null;
  heapUsedBytes: number;
  heapCapacityBytes: number;
  /** The permanent generation before JDK 8. */
  metaspaceUsedBytes: number | null;
  metaspaceCommittedBytes: number | null;
}

export interface Jstat {
  rows: JstatRow[];
}

export interface JstatRow {
  /** The `Timestamp` column of `jstat -t`. */
  uptimeSeconds: number | null;
  edenUsedBytes: number;
  edenCapacityBytes: number;
  /** Both survivor spaces together. */
  survivorUsedBytes: number;
  survivorCapacityBytes: number;
  oldUsedBytes: number;
  oldCapacityBytes: number;
  /** The permanent generation before JDK 8. */
  metaspaceUsedBytes: number | null;
  metaspaceCapacityBytes: number | null;
  youngCollections: number | null;
  youngSeconds: number | null;
  fullCollections: number | null;
  fullSeconds: number | null;
}
