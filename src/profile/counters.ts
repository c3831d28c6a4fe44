import type { TaskKind } from "../model/tasks.ts";
import type { Counters } from "../read/types.ts";

/** Records that a task's combiner runs removed. Both counters sum over all runs, so their difference does too. */
export function combinedAway(counters: Counters): number {
  return (counters.COMBINE_INPUT_RECORDS ?? 0) - (counters.COMBINE_OUTPUT_RECORDS ?? 0);
}

/** What a map read: the input format's count, or else the file systems' other than the local disk, which spills use. */
export function bytesRead(counters: Counters): number | null {
  if (counters.BYTES_READ) return counters.BYTES_READ;
  const names = Object.keys(counters).filter((name) => name.endsWith("_BYTES_READ") && name !== "FILE_BYTES_READ");
  // The split's own description is read from the same file system.
  const bytes = names.reduce((sum, name) => sum + counters[name]!, 0) - (counters.SPLIT_RAW_BYTES ?? 0);
  return bytes > 0 ? bytes : null;
}

/**
 * Pig's and Hive's input formats count no bytes, so on the local file system only its own counter shows a map's input,
 * with the spills that the merge read back. Null for a map that made its records up.
 */
export function localBytesRead(counters: Counters): number | null {
  const { MAP_INPUT_RECORDS: records = 0, MAP_OUTPUT_RECORDS: output = 0, SPILLED_RECORDS: spilled = 0 } = counters;
  if (Object.keys(counters).some((name) => /^(?!FILE_)\w+_BYTES_READ$/.test(name))) return null;
  const passes = spilled / Math.max(1, output - combinedAway(counters));
  const bytes =
    (counters.FILE_BYTES_READ ?? 0) - Math.max(0, passes - 1) * (counters.MAP_OUTPUT_MATERIALIZED_BYTES ?? 0);
  return records > 1 && bytes >= records ? Math.round(bytes) : null;
}

/** What a task wrote: the output format's count, or else the file systems', with the local disk only if it is the only one. */
export function bytesWritten(counters: Counters): number {
  const names = Object.keys(counters).filter(
    (name) => name.endsWith("_BYTES_WRITTEN") && name !== "FILE_BYTES_WRITTEN",
  );
  return (
    counters.BYTES_WRITTEN ||
    names.reduce((sum, name) => sum + counters[name]!, 0) ||
    (counters.FILE_BYTES_WRITTEN ?? 0)
  );
}

/** The container of one kind of task, from a job's totals: megabyte-milliseconds over milliseconds. */
export function reservedMB(counters: Counters, kind: TaskKind): number | null {
  const plural = `${kind.toUpperCase()}S`;
  const sizeMB = Math.round(counters[`MB_MILLIS_${plural}`]! / counters[`MILLIS_${plural}`]!);
  return sizeMB > 0 && sizeMB < Infinity ? sizeMB : null;
}
