// `estimate` and `diagnose` blame a physical kill on the same thing.
import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { fitProfile } from "../../src/fit/runs.ts";
import { estimate } from "../../src/index.ts";
import { example } from "../fixtures/samples.ts";
import { failed, first } from "./diagnosis.ts";

const KILL_CAUSES = ["heap-fills-container", "non-heap-exceeds-container"];
let profile;

/** The example, as if its tasks had taken so much native memory that every container here is killed. */
beforeAll(async () => {
  const { runs } = await example();
  for (const task of runs[0].tasks) task.peaks.rssMB += 40_000;
  profile = fitProfile(runs);
});

async function blame(xmxMB, containerMB, gc) {
  const properties = {
    "mapreduce.map.java.opts": `-Xmx${xmxMB}m`,
    "mapreduce.map.memory.mb": `${containerMB}`,
    "yarn.scheduler.minimum-allocation-mb": "128",
    "yarn.scheduler.maximum-allocation-mb": "32768",
    "yarn.nodemanager.resource.memory-mb": "32768",
  };
  const { map } = estimate(profile, { input: "1GB", properties, jdk: 8, gc });
  const kill = `${failed("map")}Container [pid=9] is running beyond physical memory limits.`;
  const finding = await first(kill, properties, { jdk: 8, gc });
  return { estimated: map.causes.filter((cause) => KILL_CAUSES.includes(cause)), diagnosed: finding.cause };
}

test.each([
  [7500, 8192, "heap-fills-container"],
  [4096, 8192, "non-heap-exceeds-container"],
])("a killed heap of %i MB in %i MB is %s", async (xmxMB, containerMB, cause) => {
  expect(await blame(xmxMB, containerMB, "parallel")).toEqual({ estimated: [cause], diagnosed: cause });
});

test("any killed heap gets one cause from both", async () => {
  const seen = [];
  const containers = fc
    .oneof(fc.integer({ min: 4, max: 16 }), fc.integer({ min: 17, max: 128 }))
    .map((steps) => 128 * steps);
  const percents = fc.integer({ min: 60, max: 105 });
  const collectors = fc.constantFrom("serial", "parallel", "g1");
  const property = fc.asyncProperty(containers, percents, collectors, async (containerMB, percent, gc) => {
    const { estimated, diagnosed } = await blame(Math.round((containerMB * percent) / 100), containerMB, gc);
    expect(estimated).toEqual([diagnosed]);
    seen.push(diagnosed);
  });
  await fc.assert(property, { seed: 11, numRuns: 100 });
  for (const cause of KILL_CAUSES) expect(seen.filter((each) => each === cause).length).toBeGreaterThan(20);
});
