// Estimates against what real tasks did.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { estimate, readProfile, sweep } from "../../src/index.ts";
import { jobSample, PAPER_SETTINGS, pilotG1, pilotParallel, readTable } from "../fixtures/samples.ts";
import { ROOT } from "../node/scratch.ts";

const PILOTS = { "words-jdk8-parallel": await pilotParallel(), "words-jdk17-g1": await pilotG1() };
const RUNS = readTable(join(ROOT, "test/fixtures/pilot/measured.csv"));

function estimateRun(run) {
  const sizes = { splitMB: +run.splitMB, sortMB: +run.sortMB, reducers: +run.reducers, xmxMB: +run.xmxMB };
  // These tasks ran in no container.
  const properties = { "yarn.nodemanager.pmem-check-enabled": "false", "yarn.nodemanager.vmem-check-enabled": "false" };
  return estimate(PILOTS[run.sample], { input: "2GB", ...sizes, xmsMB: run.xms, properties }).map;
}

describe("the pilot's maps", () => {
  const succeeded = RUNS.filter((run) => run.outcome === "ok");

  test.each(succeeded)("$sample spills $spills times at split $splitMB, sort $sortMB, -Xmx $xmxMB $xms", (run) => {
    const map = estimateRun(run);
    expect(map.spills).toBe(+run.spills);
    expect(map.verdict).not.toBe("fails");
  });

  test("fail where the real one ran out of memory", () => {
    expect(RUNS.filter((run) => run.outcome !== "ok").map(estimateRun)).toMatchObject([
      { verdict: "fails", symptom: "heap-error", causes: ["sort-buffer-exceeds-heap"] },
    ]);
  });

  test.each([
    ["words-jdk8-parallel", 312],
    ["words-jdk17-g1", 212],
  ])("of %s need about %i MB of heap for a 200 MB buffer", (sample, measuredMB) => {
    const { minHeapMB } = estimate(PILOTS[sample], { sortMB: 200 }).map;
    expect(Math.abs(minHeapMB / measuredMB - 1)).toBeLessThan(0.08);
  });
});

test("the maps of 12 of the paper's 192 configurations fail, for their sort buffer", () => {
  const result = sweep(PILOTS["words-jdk8-parallel"], PAPER_SETTINGS);
  const failed = [...result.rows()].filter((row) => row.map.verdict === "fails");
  expect([result.configurations, failed.length]).toEqual([192, 12]);
  for (const row of failed) {
    expect(row).toMatchObject({ sortMB: 800, xmxMB: 1000, map: { symptom: "heap-error" } });
    expect(row.map.causes).toContain("sort-buffer-exceeds-heap");
  }
});

test.each(["wordcount", "index", "aggregate", "edges", "terasort"])(
  "%s's own dataflow is its counters",
  async (app) => {
    const profile = await readProfile(jobSample(app).files);
    const [run] = profile.runs;
    const { map, reduce, totals } = estimate(profile);
    const maps = run.tasks.filter((task) => task.kind === "map");
    const near = (estimated, real) => expect(Math.abs(estimated / real - 1)).toBeLessThan(0.02);
    expect([map.tasks, reduce.tasks]).toEqual([run.maps, run.reduces]);
    expect(map.spills).toBe(Math.max(...maps.map((task) => task.spillRecords.length)));
    near(totals.mapOutputRecords, run.counters.MAP_OUTPUT_RECORDS);
    near(totals.mapOutputBytes, run.counters.MAP_OUTPUT_BYTES);
    near(totals.shuffleBytes, run.counters.REDUCE_SHUFFLE_BYTES);
    near(map.dataflow.spilledRecords, Math.max(...maps.map((task) => task.counters.SPILLED_RECORDS)));
    const limitMB = run.tasks.find((task) => task.kind === "reduce").shuffleLimitMB;
    expect(reduce.dataflow.memoryLimitBytes).toBe(limitMB * 2 ** 20);
    expect([map.verdict, reduce.verdict]).not.toContain("fails");
  },
);
