import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { describeJob } from "../../src/engines/mapreduce/job.ts";
import { prepare } from "../../src/engines/mapreduce/prepare.ts";
import { MB, pilotParallel, readTable } from "../fixtures/samples.ts";
import { ROOT } from "../node/scratch.ts";

const profile = await pilotParallel();
/** The JVMs were measured on a machine whose default heap starts at 378 MB. */
const NODE = { nodeMemoryMB: 378 * 64, nodeCores: 2 };

function geometry(settings, flags?) {
  const properties = flags && { "mapreduce.reduce.java.opts": flags };
  return describeJob(prepare(profile, { ...NODE, ...settings, properties }).job).reduce.geometry;
}

describe("HotSpot's rules", () => {
  test.each([
    ["serial", "unset", { youngMax: 333.3125, oldMax: 666.6875, survivorMax: 33.3125, maxMemory: 966.6875 }],
    ["parallel", "unset", { youngMax: 333, oldMax: 667, survivorMax: 15.5, maxMemory: 889, initialHeap: 378 }],
    ["parallel", "xmx", { edenMax: 250, survivorMax: 41.5, maxMemory: 958.5, initialHeap: 1000 }],
    ["cms", "unset", { youngMax: 166.375, oldMax: 833.625, maxMemory: 983.375 }],
    ["g1", "unset", { youngMax: 600, oldMax: 1000, maxMemory: 1000, region: 1 }],
  ])("size -Xmx1000m under %s with -Xms %s", (gc, xmsMB, sizesMB) => {
    const sizes = Object.fromEntries(Object.entries(sizesMB).map(([name, sizeMB]) => [name, sizeMB * MB]));
    expect(geometry({ gc, xmxMB: 1000, xmsMB })).toMatchObject(sizes);
  });

  test("round G1's regions down on JDK 8 and up on JDK 17", () => {
    expect([8, 17].map((jdk) => geometry({ gc: "g1", jdk, xmxMB: 5000 }).region / MB)).toEqual([1, 4]);
  });

  test("start a heap at a sixty-fourth of the node, and round it up to 2 MB", () => {
    expect(geometry({ xmxMB: 4000, nodeMemoryMB: 65_536 }).initialHeap).toBe(1024 * MB);
    expect(geometry({ xmxMB: 819, nodeMemoryMB: 65_536 })).toMatchObject({ heap: 820 * MB, initialHeap: 820 * MB });
  });

  test.each([
    ["-Xmn100m", { youngMax: 100 * MB, oldMax: 1100 * MB }],
    ["-XX:NewRatio=5", { youngMax: 200 * MB, oldMax: 1000 * MB }],
    ["-XX:+UseSerialGC -XX:SurvivorRatio=2", { edenMax: 200 * MB, survivorMax: 100 * MB }],
    ["-XX:+UseG1GC -XX:G1HeapRegionSize=8m", { region: 8 * MB }],
  ])("follow %s", (flags, sizes) => {
    expect(geometry({}, `-Xmx1200m ${flags}`)).toMatchObject(sizes);
  });
});

describe("measured JVMs", () => {
  const path = join(ROOT, "test/fixtures/jvm-geometry.tsv");

  test.each(readTable(path, "\t"))("JDK $jdk, $collector, -Xmx $xmx_mib, -Xms $xms", (row) => {
    const gc = row.collector.toLowerCase();
    const settings = { jdk: +row.jdk, gc, xmxMB: +row.xmx_mib, xmsMB: row.xms === "default" ? "unset" : "xmx" };
    expect(geometry(settings)).toMatchObject({
      heap: +row.max_heap_size,
      youngMax: +row.max_new_size,
      oldMax: +row.old_pool_max,
      maxMemory: +row.runtime_max_memory,
      initialHeap: +row.initial_heap_size,
      region: +row.g1_region_size,
      // G1's young pools have no maximum of their own.
      ...(gc !== "g1" && { edenMax: +row.eden_pool_max, survivorMax: +row.survivor_pool_max }),
    });
  });
});
