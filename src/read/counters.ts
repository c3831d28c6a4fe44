import type { Counters } from "./types.ts";

/** The groups that Hadoop itself counts in, by their class names in 2.x and in 0.23 and before. */
const HADOOP_GROUP =
  /^(?:FileSystemCounters|org\.apache\.hadoop\.mapred(?:uce)?\.(?:lib\.(?:in|out)put\.)?(?:Task|Job|JobInProgress|FileSystem|File(?:In|Out)putFormat)\$?Counter)$/;

export function isHadoopCounter(group: string, name: string): boolean {
  return HADOOP_GROUP.test(group) && /^[A-Z][A-Z0-9_]*$/.test(name);
}

const TASK_COUNTERS = new Map([
  ["Map input records", "MAP_INPUT_RECORDS"],
  ["Map input bytes", "MAP_INPUT_BYTES"],
  ["Map output records", "MAP_OUTPUT_RECORDS"],
  ["Map output bytes", "MAP_OUTPUT_BYTES"],
  ["Map output materialized bytes", "MAP_OUTPUT_MATERIALIZED_BYTES"],
  ["Map skipped records", "MAP_SKIPPED_RECORDS"],
  ["Input split bytes", "SPLIT_RAW_BYTES"],
  ["Combine input records", "COMBINE_INPUT_RECORDS"],
  ["Combine output records", "COMBINE_OUTPUT_RECORDS"],
  ["Reduce input groups", "REDUCE_INPUT_GROUPS"],
  ["Reduce shuffle bytes", "REDUCE_SHUFFLE_BYTES"],
  ["Reduce input records", "REDUCE_INPUT_RECORDS"],
  ["Reduce output records", "REDUCE_OUTPUT_RECORDS"],
  ["Reduce skipped records", "REDUCE_SKIPPED_RECORDS"],
  ["Reduce skipped groups", "REDUCE_SKIPPED_GROUPS"],
  ["Spilled Records", "SPILLED_RECORDS"],
  ["Shuffled Maps", "SHUFFLED_MAPS"],
  ["Failed Shuffles", "FAILED_SHUFFLE"],
  ["Merged Map outputs", "MERGED_MAP_OUTPUTS"],
  ["GC time elapsed (ms)", "GC_TIME_MILLIS"],
  ["CPU time spent (ms)", "CPU_MILLISECONDS"],
  ["Physical memory (bytes) snapshot", "PHYSICAL_MEMORY_BYTES"],
  ["Virtual memory (bytes) snapshot", "VIRTUAL_MEMORY_BYTES"],
  ["Total committed heap usage (bytes)", "COMMITTED_HEAP_BYTES"],
  ["Peak Map Physical memory (bytes)", "MAP_PHYSICAL_MEMORY_BYTES_MAX"],
  ["Peak Map Virtual memory (bytes)", "MAP_VIRTUAL_MEMORY_BYTES_MAX"],
  ["Peak Reduce Physical memory (bytes)", "REDUCE_PHYSICAL_MEMORY_BYTES_MAX"],
  ["Peak Reduce Virtual memory (bytes)", "REDUCE_VIRTUAL_MEMORY_BYTES_MAX"],
]);

const FILE_SYSTEM_COUNTERS = new Map([
  ["bytes read", "BYTES_READ"],
  ["bytes written", "BYTES_WRITTEN"],
  ["read operations", "READ_OPS"],
  ["large read operations", "LARGE_READ_OPS"],
  ["write operations", "WRITE_OPS"],
  ["bytes read erasure-coded", "BYTES_READ_EC"],
]);

function enumName(group: string, label: string): string | undefined {
  switch (group) {
    case "Map-Reduce Framework":
      return TASK_COUNTERS.get(label);
    case "File Input Format Counters":
      return label === "Bytes Read" ? "BYTES_READ" : undefined;
    case "File Output Format Counters":
      return label === "Bytes Written" ? "BYTES_WRITTEN" : undefined;
    case "File System Counters": {
      const [, scheme, what = ""] = /^([A-Z][A-Z0-9]*): Number of (.+)$/.exec(label) ?? [];
      const name = FILE_SYSTEM_COUNTERS.get(what);
      return name && `${scheme}_${name}`;
    }
  }
}

/** Reads counters as Hadoop prints them: a group's display name, then `Display name=value` lines. */
export function readCounterLines(lines: readonly string[]): Counters {
  const counters: Counters = {};
  let group = "";
  for (const line of lines.map((each) => each.trim()).filter(Boolean)) {
    const match = /^([^=]*)=(-?\d{1,19})$/.exec(line);
    if (!match) {
      group = line;
      continue;
    }
    const name = enumName(group, (match[1] ?? "").trim());
    if (name) counters[name] = Number(match[2]);
  }
  return counters;
}

/** Totals as Hadoop forms them: sums, except that a `*_MAX` counter is the largest. */
export function sumCounters(all: Iterable<Counters>): Counters {
  const totals: Counters = {};
  for (const counters of all) {
    for (const [name, value] of Object.entries(counters)) {
      const total = totals[name] ?? 0;
      totals[name] = name.endsWith("_MAX") ? Math.max(total, value) : total + value;
    }
  }
  return totals;
}
