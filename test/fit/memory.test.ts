import { describe, expect, test } from "vitest";
import { configurationFile } from "../../bench/accuracy/corpus.ts";
import { filesOf, readRecords } from "../../bench/lab/records.ts";
import { configurationXml, jobProperties } from "../../bench/lab/spec.ts";
import { fitProfile } from "../../src/fit/runs.ts";
import { estimate, readProfile } from "../../src/index.ts";
import { sortProfile, sortRun } from "../fixtures/made-up.ts";
import { keyGroupSeen, nonFinite, taskSample } from "../fixtures/samples.ts";
import { file, fixtureFiles, textOf } from "../read/files.ts";

describe("skew", () => {
  const largestShare = (profile, reducers) => {
    const { reduce, totals } = estimate(profile, { input: "100x", reducers });
    return reduce.dataflow.inputRecords / totals.shuffleRecords;
  };

  test.each([0, 1])("reducer %i alone shows the hot key, beside what the maps made", (kept) => {
    const run = sortRun({ shares: [0.4, 0.2, 0.2, 0.2] });
    run.tasks = run.tasks.filter((task) => task.kind === "map" || task.id === `reduce_${kept}`);
    expect(fitProfile([run]).fits.hotKeyShare).toBeCloseTo(0.2, 1);
  });

  test("even partitions shrink with more reducers", () => {
    const even = sortProfile({ shares: [0.25, 0.25, 0.25, 0.25] });
    expect(even.fits).toMatchObject({ skew: 1, hotKeyShare: 0 });
    expect(largestShare(even, 100)).toBeCloseTo(0.01, 4);
  });

  test("a hot key does not", () => {
    // A fifth of the records have one key, and the rest are spread evenly.
    const hot = sortProfile({ shares: [0.2, 0.4, 0.2, 0.2] });
    expect(hot.fits.skew).toBeCloseTo(1.6);
    for (const reducers of [1, 4, 100, 10_000])
      expect(largestShare(hot, reducers)).toBeCloseTo(0.2 + 0.8 / reducers, 2);
  });

  test("real samples show a hot key where there is one", async () => {
    expect(largestShare(await taskSample("keygroup"), 1000)).toBeGreaterThan(0.05);
    expect(largestShare(await taskSample("terasort"), 1000)).toBeLessThan(0.005);
  });
});

describe.each(["jdk8-parallel", "jdk17-g1", "jdk17-serial"])("held data on %s", (platform) => {
  async function heldAt(app, ...splitsMB) {
    const profile = await taskSample(app, platform);
    return splitsMB.map((splitMB) => estimate(profile, { input: "10GB", splitMB, xmxMB: 4000 }).map.phases[0].heldMB);
  }

  test("of a mapper's table grows with the split, though more slowly", async () => {
    const [smallMB, largeMB] = await heldAt("table", 24, 384);
    expect(smallMB).toBeGreaterThan(20);
    expect(largeMB / smallMB).toBeGreaterThan(3);
    expect(largeMB / smallMB).toBeLessThan(16);
  });

  test("of side data is the same for any split", async () => {
    const [smallMB, largeMB] = await heldAt("sidejoin", 24, 384);
    expect(smallMB).toBeGreaterThan(40);
    expect(largeMB).toBe(smallMB);
  });

  test("of a mapper that keeps nothing leaves out the sort buffer", async () => {
    const [heldMB] = await heldAt("terasort", 64);
    expect(heldMB).toBeLessThan(10);
  });

  test("of a reducer that keeps a key's values is at least a risk, with any number of reducers", async () => {
    const profile = await taskSample("keygroup", platform);
    for (const reducers of [10, 1000])
      expect(estimate(profile, { input: "100x", reducers, xmxMB: 1000, containerMB: 4096 }).reduce.causes).toContain(
        "key-group-in-memory",
      );
  });
});

test("segments that a collection keeps after the shuffle are not taken for a key's values", async () => {
  const sorts = readRecords("tasks").filter((task) => task.set === "grid-sample" && task.splitMB === 64);
  const map = sorts.find((task) => task.kind === "map");
  const reducers = sorts.filter((task) => task.kind === "reduce");
  expect(reducers).toHaveLength(16);
  for (const reducer of reducers) {
    const configuration = configurationFile(configurationXml(jobProperties(reducer)));
    const { fits } = await readProfile([configuration, ...filesOf(map.id), ...filesOf(reducer.id)]);
    expect(fits.hotKeyHeld, reducer.id).toBe(0);
  }
});

test("a key's values that were seen held grow with the input, and more reducers do not divide them", async () => {
  const profile = await keyGroupSeen();
  const heldMB = (input, reducers) => estimate(profile, { input, reducers, xmxMB: 6000 }).reduce.phases.at(-1).heldMB;
  expect(heldMB("1x", 2)).toBeGreaterThanOrEqual(25);
  expect(heldMB("10x", 500)).toBe(heldMB("10x", 2));
  expect(heldMB("40x", 2) / heldMB("10x", 2)).toBeCloseTo(4, 1);
});

test.each(["table", "sidejoin"])(
  "the smallest heap of %s is near the one that a search of real runs found",
  async (app) => {
    const passed = readRecords("tasks").filter(
      (task) =>
        task.set === "bisect" &&
        task.app === app &&
        task.platform === "jdk8-parallel" &&
        task.kind === "map" &&
        task.outcome === "ok",
    );
    const { inputMB, splitMB, sortMB, reducers, xmxMB } = passed.reduce((a, b) => (b.xmxMB < a.xmxMB ? b : a));
    const { minHeapMB } = estimate(await taskSample(app), { input: `${inputMB}MB`, splitMB, sortMB, reducers }).map;
    expect(Math.abs(minHeapMB / xmxMB - 1)).toBeLessThan(0.2);
  },
);

test("jstat rows whose clocks run backwards give finite figures", async () => {
  const own = fixtureFiles("pilot/words-jdk8-parallel").filter(({ name }) => /_000002\/(?!gc\.log)/.test(name));
  const files = own.map((each) => {
    const [head, ...rows] = textOf(each)
      .trim()
      .split("\n")
      .map((line) => line.trim().split(/\s+/));
    if (!head.includes("YGCT")) return each;
    for (const [at, row] of rows.entries()) [row[0], row[head.indexOf("YGCT")]] = [1, rows.length - at];
    return file(each.name, `${[head, ...rows].map((cells) => cells.join(" ")).join("\n")}\n`);
  });
  const profile = await readProfile(files);
  expect(profile.runs[0].evidence).toContain("jstat");
  expect(nonFinite(profile)).toEqual([]);
});
