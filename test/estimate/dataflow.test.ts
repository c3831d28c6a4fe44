import { describe, expect, test } from "vitest";
import { estimate, readListing } from "../../src/index.ts";
import { sortProfile } from "../fixtures/made-up.ts";
import { MB, pilotParallel } from "../fixtures/samples.ts";
import { file } from "../read/files.ts";

/** 4 maps of 128 MB, each emitting 1,280,000 records of 100 bytes. */
const sort = sortProfile();
const words = await pilotParallel();
const files = (count, sizeMB, suffix = "") =>
  Array.from({ length: count }, (_, index) => ({ path: `/data/part-${index}${suffix}`, bytes: sizeMB * MB }));

describe("splits", () => {
  const OLD_API = { "mapred.mapper.new-api": "false" };
  const [MIN, MAX] = ["min", "max"].map((end) => `mapreduce.input.fileinputformat.split.${end}size`);

  test.each([
    ["the sample's own input", {}, 4, 128],
    ["a size", { input: "36GB" }, 288, 128],
    ["a multiple of the sample", { input: "10x" }, 40, 128],
    ["a given split", { input: "1t", splitMB: 256 }, 4096, 256],
    ["a tail within the 10% slop", { input: "140MB" }, 1, 140],
    ["a tail beyond the slop", { input: "141MB" }, 2, 128],
    ["a maximum below the block", { properties: { [MAX]: `${32 * MB}` } }, 16, 32],
    ["a minimum above the block", { properties: { [MIN]: `${256 * MB}` } }, 2, 256],
    ["the old API's two maps", { input: "100MB", properties: OLD_API }, 2, 50],
    ["the old API, which has no maximum", { properties: { ...OLD_API, [MAX]: `${32 * MB}` } }, 4, 128],
    ["small files", { inputFiles: files(1000, 1) }, 1000, 1],
    ["files that are each cut apart", { inputFiles: files(3, 200) }, 6, 128],
    ["an empty file", { inputFiles: [...files(1, 10), ...files(1, 0)] }, 2, 10],
    ["gzip, which cannot be cut", { inputFiles: files(3, 1000, ".gz") }, 3, 1000],
    ["bzip2, which can", { inputFiles: files(3, 1024, ".bz2") }, 24, 128],
  ])("of %s", (_, settings, maps, largestMB) => {
    const { map } = estimate(sort, settings);
    expect([map.tasks, map.dataflow.inputBytes / MB]).toEqual([maps, largestMB]);
  });

  test("of a combining input format pack small files", () => {
    const format = "org.apache.hadoop.mapreduce.lib.input.CombineTextInputFormat";
    const properties = { "mapreduce.job.inputformat.class": format, [MAX]: `${100 * MB}` };
    expect(estimate(sort, { inputFiles: files(1000, 1), properties }).map.tasks).toBe(10);
  });

  test("of a listing follow its files", () => {
    const line = (sizeMB, name) => `-rw-r--r--   3 etl hadoop ${sizeMB * MB} 2024-01-01 00:00 /data/${name}\n`;
    const listing = file("ls.txt", line(300, "a.txt") + line(500, "b.gz") + line(1, "c.txt") + line(0, "_SUCCESS"));
    const { map, totals } = estimate(sort, { inputFiles: readListing(listing) });
    expect([map.tasks, map.dataflow.inputBytes / MB, totals.inputBytes / MB]).toEqual([5, 500, 801]);
  });
});

describe("spills", () => {
  // The first three were counted in real runs. Hadoop 1 spills at 262,144 records or 79,691,776 bytes.
  test.each([
    [3, 100, 1000, 82_566],
    [2, 1, 100, 7232],
    [3, 1, 8, 34_952],
    [1, 100, 100, 262_144],
    [1, 100, 1024, 77_824],
  ])("on Hadoop %i, %i MB of buffer hold records of %i bytes up to %i", (hadoop, sortMB, recordBytes, perSpill) => {
    const spills = (records) => estimate(sortProfile({ hadoop, records, recordBytes }), { sortMB }).map.spills;
    expect([perSpill, perSpill + 1, 5 * perSpill, 5 * perSpill + 1].map(spills)).toEqual([1, 2, 5, 6]);
  });

  test("come sooner with a lower spill percent", () => {
    const spills = (percent) => estimate(sort, { properties: { "io.sort.spill.percent": percent } }).map.spills;
    expect(["0.8", "0.5"].map(spills)).toEqual([2, 3]);
  });

  test("of a map that emits nothing are none", () => {
    expect(estimate(sortProfile({ records: 0 })).map).toMatchObject({ spills: 0, dataflow: { outputRecords: 0 } });
  });
});

describe("a map's merge", () => {
  const PER_SPILL = 7232;

  // 23 spills merge as 5, 10 and 10, so 15 spills' worth is written once more.
  test.each([
    [1, 0, 1],
    [2, 1, 4],
    [10, 1, 20],
    [11, 2, 24],
    [23, 3, 61],
  ])("of %i spills takes %i passes and writes %i spills' worth", (spills, mergePasses, written) => {
    const { dataflow } = estimate(sortProfile({ records: spills * PER_SPILL }), { sortMB: 1 }).map;
    expect(dataflow).toMatchObject({ mergePasses, spilledRecords: written * PER_SPILL });
  });

  test("frames each record and ends each partition", () => {
    expect(estimate(sort, { reducers: 7 }).map.dataflow.materializedBytes).toBe(1_280_000 * 102 + 7 * 6);
  });

  test("combines again only from the third spill", () => {
    const kept = (minimum) => estimate(words, { properties: { "mapreduce.map.combine.minspills": minimum } }).map;
    expect(kept("3").spills).toBe(3);
    expect(kept("3").dataflow.materializedRecords).toBeLessThan(0.9 * kept("4").dataflow.materializedRecords);
  });

  test("leaves less to shuffle from larger splits where there is a combiner, and only there", () => {
    const shuffled = (profile, splitMB) => estimate(profile, { input: "8GB", splitMB }).totals.shuffleRecords;
    expect(shuffled(words, 512)).toBeLessThan(0.9 * shuffled(words, 64));
    expect(shuffled(sort, 512)).toBe(shuffled(sort, 64));
  });
});

describe("the shuffle", () => {
  // Under Serial, -Xmx400m gives a limit of 283,829,856 bytes, 70,957,464 for one segment and a merge at 187,327,712.
  const flow = (settings) => estimate(sort, { gc: "serial", xmxMB: 400, ...settings }).reduce.dataflow;
  const MAP_BYTES = 1_280_000 * 102;

  test("has the limit that Hadoop logs", () => {
    expect(flow({}).memoryLimitBytes).toBe(283_829_856);
  });

  test("goes to disk only for segments over a quarter of the limit", () => {
    expect(flow({ reducers: 1 })).toMatchObject({ segmentBytes: MAP_BYTES, shuffleTo: "disk", inMemoryMerges: 0 });
    expect(flow({ reducers: 2 })).toMatchObject({ segmentBytes: MAP_BYTES / 2, shuffleTo: "memory" });
    const properties = { "mapreduce.reduce.shuffle.memory.limit.percent": "0.2" };
    expect(flow({ reducers: 2, properties }).shuffleTo).toBe("disk");
  });

  test("merges in memory at each threshold's worth, and on disk from 19 files", () => {
    expect(flow({ input: `${30 * 128}MB`, reducers: 2 })).toMatchObject({ inMemoryMerges: 10, onDiskMerges: 0 });
    expect([18, 19, 28].map((maps) => flow({ input: `${maps * 128}MB`, reducers: 1 }).onDiskMerges)).toEqual([0, 1, 2]);
  });

  test("is capped at 2 GB, and merges at 1000 segments, only on Hadoop 1", () => {
    const [first, third] = [1, 3].map((hadoop) => flow({ hadoop, xmxMB: 6000, input: "500GB", reducers: 1000 }));
    expect(first.memoryLimitBytes / 2 ** 31).toBeCloseTo(0.7, 5);
    expect(third.memoryLimitBytes).toBeGreaterThan(2 ** 31);
    expect([first.inMemoryMerges, third.inMemoryMerges]).toEqual([4, 0]);
  });

  test("takes the same heap when it is compressed", () => {
    const [plain, packed] = ["false", "true"].map(
      (value) =>
        estimate(sort, { input: "8GB", reducers: 8, properties: { "mapred.compress.map.output": value } }).reduce,
    );
    expect(packed.dataflow.shuffleBytes).toBeLessThan(plain.dataflow.shuffleBytes);
    expect([packed.dataflow.segmentBytes, packed.heapMB]).toEqual([plain.dataflow.segmentBytes, plain.heapMB]);
  });

  test("stays in the heap during reduce only if asked to", () => {
    const buffered = (percent) => {
      const properties = { "mapreduce.reduce.input.buffer.percent": percent };
      return estimate(sort, { xmxMB: 2000, reducers: 4, properties }).reduce.phases.at(-1).bufferMB;
    };
    expect(["0", "1"].map(buffered)).toEqual([0, Math.round(MAP_BYTES / MB)]);
  });
});

test("a map-only job has no reducer, buffer, spill or merge", () => {
  const { map, reduce, totals, effective } = estimate(words, { input: "1GB", reducers: 0, sortMB: 3000 });
  expect(reduce).toBeNull();
  expect(map).toMatchObject({ spills: 0, phases: [{ name: "map", bufferMB: 0 }], dataflow: { mergePasses: 0 } });
  expect(map.minHeapMB).toBeLessThan(100);
  expect(map.causes).not.toContain("sort-buffer-over-limit");
  expect(totals).toMatchObject({ spills: 0, shuffleBytes: 0 });
  expect(effective).not.toHaveProperty("reduceXmxMB");
});
