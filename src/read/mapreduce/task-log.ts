// What a task's log entries say about its sort buffer, spills, shuffle and merges.
import { isCompressed, isSplittable } from "../../model/codecs.ts";
import type { TaskKind } from "../../model/tasks.ts";
import { readCounterLines } from "./counters.ts";
import { readOperators } from "./operators.ts";
import type { LogEntry, Syslog } from "./syslog.ts";
import type { TaskLog } from "./types.ts";

interface Found extends LogEntry {
  /** The pattern's group as a number. */
  number(group: number): number;
  groups: readonly (string | undefined)[];
}

type Rule = [pattern: RegExp, apply: (log: TaskLog, found: Found) => void];

const MAP_RULES: Rule[] = [
  // Processing split: hdfs://nn:8020/in/part-0:0+134217728
  [/^Processing split: /, readSplit],
  // Current split being processed hdfs://nn:8020/in/part-0:0+134217728
  [/^Current split being processed /, readRanges],
  // mapreduce.task.io.sort.mb: 100
  [
    /^(?:mapreduce\.task\.io\.sort\.mb:|io\.sort\.mb =) (\d+)/,
    (log, { number, timeMs }) => {
      log.sortMB = number(1);
      log.bufferMs = timeMs;
    },
  ],
  // soft limit at 83886080
  [/^(?:soft limit at|data buffer =) (\d+)/, (log, { number }) => (log.softLimitBytes = number(1))],
  // Spilling map output
  [
    /^Spilling map output/,
    (log, { timeMs }) => log.spills.push({ startMs: timeMs, endMs: null, records: null, dataBytes: null }),
  ],
  // bufstart = 0; bufend = 34174552; bufvoid = 104857600
  [
    /^bufstart = (\d+); bufend = (\d+); bufvoid = (\d+)/,
    (log, { number }) => setOnLastSpill(log, "dataBytes", ringDistance(number(1), number(2), number(3))),
  ],
  // From Hadoop 2 the length is in ints, four to a record, and counts only the first int of the last record.
  // kvstart = 26214396(104857584); kvend = 13786520(55146080); length = 12427877/6553600
  [
    /^kvstart = \d+\(\d+\); kvend = \d+\(\d+\); length = (\d+)\//,
    (log, { number }) => setOnLastSpill(log, "records", Math.floor((number(1) + 3) / 4)),
  ],
  // kvstart = 0; kvend = 262144; length = 327680
  [
    /^kvstart = (\d+); kvend = (\d+); length = (\d+)/,
    (log, { number }) => setOnLastSpill(log, "records", ringDistance(number(1), number(2), number(3))),
  ],
  // Finished spill 0
  [/^Finished spill \d/, finishSpill],
  // Record too large for in-memory buffer: 120000000 bytes
  [
    /^Record too large for in-memory buffer/,
    (log, { timeMs }) => log.spills.push({ startMs: timeMs, endMs: timeMs, records: 1, dataBytes: null }),
  ],
  // Starting flush of map output
  [/^Starting flush of map output/, (log, { timeMs }) => (log.flushMs ??= timeMs)],
  // Down to the last merge-pass, with 2 segments left of total size: 1204881 bytes
  [
    /^Down to the last merge-pass, with (\d+) segments left of total size: (\d+) bytes/,
    (log, { number, timeMs }) => log.partitionMerges.push({ timeMs, segments: number(1), bytes: number(2) }),
  ],
];

const REDUCE_RULES: Rule[] = [
  // MergerManager: memoryLimit=535035904, maxSingleShuffleLimit=133758976, mergeThreshold=353123712, ioSortFactor=10
  [
    /memoryLimit=(\d+), maxSingleShuffleLimit=(\d+)(?:, mergeThreshold=(\d+), ioSortFactor=(\d+))?/i,
    (log, { number, groups, timeMs }) => {
      log.shuffleMs = timeMs;
      log.shuffleLimits = {
        memoryLimitBytes: number(1),
        singleLimitBytes: number(2),
        mergeThresholdBytes: groups[3] ? number(3) : null,
        sortFactor: groups[4] ? number(4) : null,
      };
    },
  ],
  // fetcher#1 about to shuffle output of map attempt_… decomp: 1204883 len: 1204887 to MEMORY
  [/ decomp: (\d+) len: (\d+) to (MEMORY|DISK)/, addSegment],
  // What Hadoop 1 calls raw here is the compressed length.
  // Shuffling 1204883 bytes (1204887 raw bytes) into RAM from attempt_…
  [/^Shuffling (\d+) bytes \((\d+) raw bytes\) into (RAM|Local-FS)/, addSegment],
  // closeInMemoryFile -> map-output of size: 1204883, inMemoryMapOutputs.size() -> 1, …, usedMemory ->1204883
  [
    /usedMemory -> ?(\d+)/,
    (log, { number }) => (log.maxUsedMemoryBytes = Math.max(log.maxUsedMemoryBytes ?? 0, number(1))),
  ],
  // Initiating in-memory merge with 4 segments...
  [/^Initiating in-memory merge/, (log) => log.inMemoryMerges++],
  // OnDiskMerger: We have  10 map outputs on disk. Triggering merge...
  [/We have +\d+ map outputs on disk/, (log) => log.onDiskMerges++],
  // finalMerge called with 2 in-memory map-outputs and 0 on-disk map-outputs
  [/^finalMerge called|^In-memory merge complete/, (log, { timeMs }) => (log.finalMergeMs ??= timeMs)],
  // Passes before this line write to disk; the last one after it feeds reduce().
  // Merging 0 segments, 0 bytes from memory into reduce
  [/ bytes from memory into reduce/, (log, { timeMs }) => (log.reduceStartMs = timeMs)],
  // Down to the last merge-pass, with 1 segments left of total size: 2409760 bytes
  [/^Down to the last merge-pass/, (log, { timeMs }) => (log.reduceStartMs &&= timeMs)],
];

const COMMON_RULES: Rule[] = [
  // New Final Path: FS hdfs://nn:8020/tmp/hive/…/_tmp.-mr-10002/000000_0
  [/^New Final Path: FS (\S+)/, (log, { groups }) => log.outputFiles.push(groups[1]!)],
  // Got brand-new compressor [.snappy]
  [/^Got brand-new compressor \[\.(\w+)\]/, (log, { groups }) => (log.codec = groups[1] ?? null)],
  // Got brand-new decompressor [.gz]
  [/^Got brand-new decompressor \[\.(\w+)\]/, (log, { groups }) => (log.codec ??= groups[1] ?? null)],
  // Final Counters for attempt_…: Counters: 28
  [/^Final Counters for /, (log, { more }) => (log.counters = readCounterLines(more))],
];

/** Reads one attempt's log files (`syslog`, `syslog.shuffle`, rolled parts) as one, in the order of their clocks. */
export function buildTaskLog(files: readonly Syslog[], kind: TaskKind): TaskLog {
  const times = files.flatMap((file) => [file.firstMs, file.lastMs]).filter((time) => time !== null);
  times.sort((a, b) => a - b);
  const log = emptyTaskLog(times[0] ?? null, times.at(-1) ?? null);
  const entries = files.flatMap((file) => file.entries);
  log.yarnChild = entries.some((entry) => entry.logger === "YarnChild" && entry.message.startsWith("Executing"));
  if (files.length > 1) entries.sort((a, b) => (a.timeMs ?? 0) - (b.timeMs ?? 0));

  const rules = [...(kind === "map" ? MAP_RULES : REDUCE_RULES), ...COMMON_RULES];
  for (const entry of entries) {
    for (const [pattern, apply] of rules) {
      const groups = pattern.exec(entry.message);
      if (!groups) continue;
      apply(log, { ...entry, groups, number: (group) => Number(groups[group]) });
      break;
    }
  }
  return { ...log, ...readOperators(entries) };
}

function readRanges(log: TaskLog, { message }: Found): void {
  for (const piece of message.split(/[ ,]/)) {
    const [, path, start, bytes] = /^(?:Paths:)?(.+):(\d{1,19})\+(\d{1,19})/.exec(piece) ?? [];
    if (path) log.splitRanges.push({ path, start: Number(start), bytes: Number(bytes) });
  }
}

/** A file split prints as `path:start+length`, a combined one as a list of those, and Pig's with a total below. */
function readSplit(log: TaskLog, found: Found): void {
  const { message, more } = found;
  readRanges(log, found);
  log.splitMs ??= found.timeMs;
  for (const range of message.matchAll(/:\d{1,19}\+(\d{1,19})/g)) {
    log.splitBytes = (log.splitBytes ?? 0) + Number(range[1]);
    const pathEnd = message.slice(Math.max(0, range.index - 16), range.index);
    log.unsplittable ||= !isSplittable(pathEnd);
    log.compressed ||= isCompressed(pathEnd);
  }
  const total = /^Total Length = (\d{1,19})/.exec(more[0] ?? "");
  if (total) log.splitBytes = Number(total[1]);
}

/** Hadoop 1 does not announce the spill that its flush writes. */
function finishSpill(log: TaskLog, { timeMs }: Found): void {
  log.finishedSpills++;
  const last = log.spills.at(-1);
  if (last?.endMs === null) {
    last.endMs = timeMs;
    return;
  }
  const startMs = log.flushMs === null ? null : Math.max(log.flushMs, last?.endMs ?? 0);
  log.spills.push({ startMs, endMs: timeMs, records: null, dataBytes: null });
}

function setOnLastSpill(log: TaskLog, field: "records" | "dataBytes", value: number): void {
  const spill = log.spills.at(-1);
  if (spill) spill[field] = value;
}

const ringDistance = (start: number, end: number, size: number): number => (end >= start ? 0 : size) + end - start;

function addSegment(log: TaskLog, { number, groups, timeMs }: Found): void {
  const destination = groups[3] === "MEMORY" || groups[3] === "RAM" ? "memory" : "disk";
  log.segments.push({ timeMs, rawBytes: number(1), compressedBytes: number(2), destination });
}

function emptyTaskLog(firstMs: number | null, lastMs: number | null): TaskLog {
  return {
    firstMs,
    lastMs,
    yarnChild: false,
    splitBytes: null,
    splitRanges: [],
    outputFiles: [],
    unsplittable: null,
    compressed: false,
    sortMB: null,
    softLimitBytes: null,
    bufferMs: null,
    spills: [],
    finishedSpills: 0,
    flushMs: null,
    partitionMerges: [],
    shuffleLimits: null,
    shuffleMs: null,
    segments: [],
    maxUsedMemoryBytes: null,
    inMemoryMerges: 0,
    onDiskMerges: 0,
    finalMergeMs: null,
    reduceStartMs: null,
    codec: null,
    operators: {},
    readyMs: null,
    splitMs: null,
    counters: {},
  };
}
