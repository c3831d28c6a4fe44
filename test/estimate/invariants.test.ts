import fc from "fast-check";
import { expect, test } from "vitest";
import { estimate, HeapcastError, readProfile } from "../../src/index.ts";
import { sortProfile } from "../fixtures/made-up.ts";
import { example, jobSample, nonFinite, pilotG1, pilotParallel, taskSample } from "../fixtures/samples.ts";
import { describeShared, sharedCases, sharedFile } from "../shared-files.ts";

const PROFILES = {
  words: await pilotParallel(),
  wordsG1: await pilotG1(),
  onYarn: await example(),
  history: await readProfile(jobSample("terasort").files.filter((file) => file.name.endsWith(".jhist"))),
  table: await taskSample("table"),
  keygroup: await taskSample("keygroup", "jdk17-g1"),
  silent: sortProfile({ records: 0 }),
};
const SEED = 20_140_519;

/** Even in its logarithm, with both ends. */
const size = (low, high) => fc.integer({ min: 0, max: 200 }).map((at) => Math.round(low * (high / low) ** (at / 200)));
const anySettings = fc.record(
  {
    input: size(1, 2 ** 30).map((sizeMB) => `${sizeMB}MB`),
    splitMB: size(1, 16_384),
    sortMB: size(1, 4000),
    reducers: size(1, 100_000).map((count) => count - 1),
    xmxMB: size(4, 262_144),
    xmsMB: fc.oneof(fc.constantFrom("unset", "xmx"), size(1, 4000)),
    containerMB: size(4, 65_536),
    hadoop: fc.constantFrom(1, 2, 3),
    jdk: fc.constantFrom(6, 8, 11, 17, 25),
    gc: fc.constantFrom("serial", "parallel", "g1", "cms"),
    nodeMemoryMB: size(256, 2 ** 20),
    nodeCores: size(1, 256),
  },
  { requiredKeys: [], noNullPrototype: true },
);
/** CMS went in JDK 14. */
const settings = anySettings.map((given) => (given.gc === "cms" ? { ...given, jdk: 8 } : given));

function expectSound(result) {
  expect(nonFinite(result)).toEqual([]);
  for (const task of [result.map, result.reduce].filter(Boolean)) {
    const disordered = Object.entries(task.range).filter(
      ([key, [low, high]]) => !(0 <= low && low <= task[key] && task[key] <= high),
    );
    expect(disordered).toEqual([]);
    // The JVM rounds a heap up to 2 MB, or to one of G1's regions.
    expect(task.range.heapMB[1]).toBeLessThanOrEqual(task.xmxMB + 32);
    expect(task.heapMB).toBeLessThanOrEqual(task.oldMB + task.youngMB + 1);
    expect(task.heapMB).toBeGreaterThanOrEqual(Math.max(task.oldMB, task.youngMB));
    expect(Math.max(...task.phases.map((phase) => phase.heapMB))).toBe(task.heapMB);
    expect([task.causes.length === 0, task.symptom === null]).toEqual(Array(2).fill(task.verdict === "fits"));
    if (task.verdict !== "fails") expect(task.rssMB).toBeLessThanOrEqual(task.vmemMB);
  }
}

test.each(Object.keys(PROFILES))("%s has finite figures inside their ranges under any settings", (name) => {
  const property = fc.property(settings, (settings) => expectSound(estimate(PROFILES[name], settings)));
  fc.assert(property, { seed: SEED, numRuns: name === "history" ? 40 : 120 });
});

test("a larger sort buffer never spills more or needs less heap", () => {
  const property = fc.property(settings, size(50, 2000), size(1, 1000), (settings, sortMB, moreMB) => {
    const [small, large] = [sortMB, sortMB + moreMB].map(
      (sortMB) => estimate(PROFILES.words, { ...settings, reducers: 8, sortMB }).map,
    );
    expect(large.spills).toBeLessThanOrEqual(small.spills);
    expect(large.minHeapMB).toBeGreaterThanOrEqual(small.minHeapMB);
  });
  fc.assert(property, { seed: SEED, numRuns: 60 });
});

test("more input in splits of the same size gives more maps, each as before, and the worst of them may lie higher", () => {
  const [small, large] = ["1GB", "1TB"].map((input) => estimate(PROFILES.words, { input }).map);
  expect(large).toEqual({ ...small, tasks: 1024 * small.tasks, range: large.range });
  expect(large.range.heapMB[0]).toBe(small.range.heapMB[0]);
  expect(large.range.heapMB[1]).toBeGreaterThan(small.range.heapMB[1]);
});

test("an estimate changes neither its profile nor the next estimate", () => {
  const before = structuredClone(PROFILES.onYarn);
  const first = estimate(PROFILES.onYarn, { input: "36GB" });
  estimate(PROFILES.keygroup, { input: "1TB", gc: "serial", reducers: 0 });
  expect(estimate(PROFILES.onYarn, { input: "36GB" })).toEqual(first);
  expect(PROFILES.onYarn).toEqual(before);
});

describeShared("other clusters' files", () => {
  test.each(sharedCases(/^(jhist|history-v1|rumen|task-log)\/(?!.*\.xml$)/))(
    "%s estimates soundly or is refused",
    async (name) => {
      const outcome = await readProfile([sharedFile(name)])
        .then((profile) => [{}, { input: "1TB", reducers: 20 }].map((settings) => estimate(profile, settings)))
        .catch((error) => error);
      if (Array.isArray(outcome)) outcome.forEach(expectSound);
      else expect(outcome).toBeInstanceOf(HeapcastError);
    },
  );

  const succeeded = sharedCases(/\.jhist$/).filter(
    ([, expected]) => expected.status === "SUCCEEDED" && expected.succeededMaps > 0,
  );

  test.each(succeeded)("%s, which succeeded, is not said to fail", async (name) => {
    const { map, reduce } = estimate(await readProfile([sharedFile(name)]));
    expect([map.verdict, reduce?.verdict], [map.causes, reduce?.causes].join()).not.toContain("fails");
  });
});
