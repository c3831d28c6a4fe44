import { describe, expect, it } from "vitest";
import { classifyFailure } from "../../src/read/failures/failure.ts";
import { readRuns } from "../../src/read/index.ts";
import { file, MIDNIGHT, syslog } from "./files.ts";

const MAP_DONE = "Task: Task 'attempt_1_0001_m_000003_0' done.";
const REDUCE_DONE = "Task: Task 'attempt_1_0001_r_000000_0' done.";
const at = (second: number) => MIDNIGHT + second * 1000;
const read = (text: string) => readRuns([file("syslog", text)]);
const attemptIn = (text: string) => read(text).runs[0].attempts[0];

describe("a map's log", () => {
  it("gives Hadoop 1's spills, with the unannounced last one", () => {
    const text = syslog(
      "MapTask: io.sort.mb = 100",
      "MapTask: data buffer = 79691776/99614720",
      "MapTask: record buffer = 262144/327680",
      "MapTask: Spilling map output: record full = true",
      "MapTask: bufstart = 99614000; bufend = 280; bufvoid = 99614720",
      "MapTask: kvstart = 262144; kvend = 196607; length = 327680",
      "MapTask: Finished spill 0",
      "MapTask: Starting flush of map output",
      "MapTask: Finished spill 1",
      MAP_DONE,
    ).replaceAll("[main] ", "");
    expect(read(text).runs[0].hadoop.value).toBe(1);
    expect(attemptIn(text).log).toMatchObject({
      sortMB: 100,
      softLimitBytes: 79_691_776,
      finishedSpills: 2,
      spills: [
        { startMs: at(3), endMs: at(6), records: 262_143, dataBytes: 1000 },
        { startMs: at(7), endMs: at(8), records: null },
      ],
    });
  });

  it.each([
    ["hdfs://nn:8020/in/a b.txt:134217728+1000", 1000, false],
    ["s3a://bucket/a.gz:0+77", 77, true],
    ["Paths:/in/a:0+10,/in/b.lz4:0+20Locations:host:;", 30, true],
    ["/in/b.bz2:0+20", 20, false],
    ["Number of splits :1\nTotal Length = 42", 42, null],
    ["org.example.Split@1b2c", null, null],
  ])("reads the split %s", (split, splitBytes, unsplittable) => {
    const { log } = attemptIn(syslog(`MapTask: Processing split: ${split}`));
    expect(log).toMatchObject({ splitBytes, unsplittable });
  });

  it("keeps Hadoop's counters and not the user's of the same name", () => {
    const counters = [
      "File System Counters\n\t\tS3A: Number of bytes read=5",
      "Map-Reduce Framework\n\t\tShuffled Maps =2",
      "Mine\n\t\tMap input records=9\n\t\tBytes Read=9",
      "File Input Format Counters \n\t\tBytes Read=4",
    ];
    const text = syslog(MAP_DONE, `Task: Final Counters for x: Counters: 5\n\t${counters.join("\n\t")}`);
    expect(attemptIn(text).counters).toEqual({ S3A_BYTES_READ: 5, SHUFFLED_MAPS: 2, BYTES_READ: 4 });
  });

  it("warns when the final counters are fewer than announced", () => {
    const text = syslog(
      MAP_DONE,
      "Task: Final Counters for x: Counters: 2\n\tMap-Reduce Framework\n\t\tSpilled Records=1",
    );
    expect(read(text).warnings).toEqual([expect.stringContaining("cut short")]);
  });

  it("takes no number from a line that is cut short", () => {
    const text = syslog("MapTask: mapreduce.task.io.sort.mb: 100", "MapTask: soft limit at 83886080").slice(0, -4);
    expect(attemptIn(text)).toMatchObject({ status: null, log: { sortMB: 100, softLimitBytes: null } });
    expect(read(text).warnings[0]).toContain("cut short");
  });

  it.each([
    "24/01/01 00:00:00 INFO mapred.MapTask: io.sort.mb = 7",
    "2024-01-01 00:00:00,000 INFO org.apache.hadoop.mapred.MapTask (main): io.sort.mb = 7",
  ])("reads the layout of %s", (line) => {
    expect(attemptIn(`${line}\n`).log).toMatchObject({ sortMB: 7, bufferMs: MIDNIGHT });
  });
});

describe("a reducer's log", () => {
  it("gives the shuffle and the merges", () => {
    const { id, log } = attemptIn(
      syslog(
        "MergeManagerImpl: MergerManager: memoryLimit=700, maxSingleShuffleLimit=175, mergeThreshold=462, ioSortFactor=10",
        "Fetcher: fetcher#1 about to shuffle output of map attempt_1_0001_m_000000_0 decomp: 200 len: 90 to DISK",
        "MergeManagerImpl: closeInMemoryFile -> map-output of size: 9, commitMemory -> 0, usedMemory ->500",
        "MergeManagerImpl: Initiating in-memory merge with 3 segments...",
        "Merger: Down to the last merge-pass, with 3 segments left of total size: 480 bytes",
        "MergeManagerImpl: OnDiskMerger: We have  19 map outputs on disk. Triggering merge...",
        "MergeManagerImpl: finalMerge called with 0 in-memory map-outputs and 2 on-disk map-outputs",
        "MergeManagerImpl: Merging 0 segments, 0 bytes from memory into reduce",
        "Merger: Down to the last merge-pass, with 2 segments left of total size: 680 bytes",
        REDUCE_DONE,
      ),
    );
    expect(id).toBe("attempt_1_0001_r_000000_0");
    expect(log).toMatchObject({
      shuffleLimits: { memoryLimitBytes: 700, singleLimitBytes: 175, mergeThresholdBytes: 462, sortFactor: 10 },
      segments: [{ timeMs: at(1), rawBytes: 200, compressedBytes: 90, destination: "disk" }],
      maxUsedMemoryBytes: 500,
      inMemoryMerges: 1,
      onDiskMerges: 1,
      partitionMerges: [],
      finalMergeMs: at(6),
      reduceStartMs: at(8),
    });
  });

  it("gives Hadoop 1's limits and segments", () => {
    const { log } = attemptIn(
      syslog(
        "ReduceTask: ShuffleRamManager: MemoryLimit=700, MaxSingleShuffleLimit=175",
        "ReduceTask: Shuffling 100 bytes (40 raw bytes) into RAM from attempt_1_0001_m_000000_0",
      ),
    );
    expect(log.shuffleLimits).toMatchObject({ memoryLimitBytes: 700, mergeThresholdBytes: null });
    expect(log.segments).toMatchObject([{ rawBytes: 100, compressedBytes: 40, destination: "memory" }]);
  });
});

describe("failures", () => {
  const HEAP = "java.lang.OutOfMemoryError: Java heap space";

  it.each([
    [`${HEAP}\n\tat MapTask$MapOutputBuffer.init(\n\tat MapTask.runNewMapper(`, "heap-error", "sort-buffer"],
    [`Shuffle$ShuffleError: error in shuffle in fetcher#3\nCaused by: ${HEAP}`, "heap-error", "shuffle"],
    [`${HEAP}\n\tat Reducer.run(\n\tat MapOutputBuffer.sortAndSpill(`, "heap-error", "spill"],
    ["Error: GC overhead limit exceeded", "gc-overhead", null],
    ["is running beyond physical memory limits. 2.2 GB of 2.1 GB virtual memory used", "physical-kill", null],
    ["is running 1234B beyond the 'VIRTUAL' memory limit.", "virtual-kill", null],
    ["OutOfMemoryError: unable to create new native thread\n\tat ReduceTask.runOldReducer(", "other", "reduce"],
  ])("classifies %j", (text, kind, phase) => expect(classifyFailure(text)).toEqual({ kind, phase }));

  it("takes the phase from the log's progress where the stack does not show it, and keeps no text", () => {
    const attempt = attemptIn(
      syslog("MapTask: mapreduce.task.io.sort.mb: 100", `YarnChild: Error running child : ${HEAP}\n-Dpassword=hunter2`),
    );
    expect(attempt).toMatchObject({ status: "FAILED", failure: { kind: "heap-error", phase: "map" } });
    expect(JSON.stringify(attempt)).not.toContain("hunter2");
  });

  it("reads an uncaught error in stderr", () => {
    const { runs } = readRuns([
      file("t/syslog", syslog("MapTask: Processing split: /a:0+1")),
      file("t/stderr", `Exception in thread "main" ${HEAP}\n\tat MapTask$MapOutputBuffer.init(\n`),
    ]);
    expect(runs[0].attempts[0].failure).toEqual({ kind: "heap-error", phase: "sort-buffer" });
  });
});
