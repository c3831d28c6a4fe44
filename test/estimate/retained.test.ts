// What programs retain, from real samples with frequent collections.
import { describe, expect, test } from "vitest";
import { filesOf, readRecords } from "../../bench/lab/records.ts";
import { estimate, evaluate, readProfile } from "../../src/index.ts";
import { profileOf, PROGRAM_RUNS, programSample, unmeasured } from "../fixtures/programs.ts";

const sampled = (program, sampleMB) => profileOf(programSample(program, sampleMB));
const heldMB = (task) => Math.max(...task.phases.map((phase) => phase.heldMB));
const monitored = (app, platform) =>
  readProfile(
    filesOf(
      readRecords("jobs").find((job) => job.set === "monitor-sample" && job.app === app && job.platform === platform)
        .id,
    ),
  );

describe.each(["jdk8-parallel", "jdk17-g1"])("under %s, stairs", (platform) => {
  test("show a key group, which more reducers do not divide", async () => {
    const profile = await monitored("keygroup", platform);
    const [few, many, larger] = [{ reducers: 2 }, { reducers: 200 }, { reducers: 2, input: "16x" }].map((settings) =>
      heldMB(estimate(profile, { input: "8x", xmxMB: 4000, ...settings }).reduce),
    );
    expect(few).toBeGreaterThan(50);
    expect(many).toBe(few);
    expect(larger / few).toBeCloseTo(2, 1);
  });

  test("tell a side table from an aggregation table, and both from a reducer that streams", async () => {
    const growth = (profile) => {
      const [small, large] = [32, 256].map((splitMB) => estimate(profile, { input: "8GB", splitMB, xmxMB: 4000 }));
      expect(heldMB(small.map)).toBeGreaterThan(20);
      expect(heldMB(small.reduce)).toBeLessThan(10);
      return heldMB(large.map) / heldMB(small.map);
    };
    expect(growth(await monitored("sidejoin", platform))).toBeLessThan(1.1);
    expect(growth(await monitored("table", platform))).toBeGreaterThan(3);
  });
});

describe("side data", () => {
  test.each([
    ["pig-replicated-join", "pages"],
    ["hive-map-join", "Stage-2.tar.gz"],
  ])("of %s follows its own size, and not the split", async (program, name) => {
    const profile = await sampled(program);
    const held = (settings) => heldMB(estimate(profile, { input: "64GB", splitMB: 64, ...settings }).map);
    expect(held({ splitMB: 1024 }) / held()).toBeLessThan(1.1);
    expect(held({ inputs: { [name]: "5x" } }) / held()).toBeGreaterThan(4);
    const { map } = estimate(profile, { input: "64GB", inputs: { [name]: "50x" } });
    expect(map).toMatchObject({ verdict: "fails", causes: expect.arrayContaining(["side-data-in-memory"]) });
  });
});

describe("capped memory", () => {
  test("Pig's bags fill their share of a roomy heap, and spill in a tight one", async () => {
    const profile = await sampled("pig-group-bags");
    const reducer = (reduceXmxMB, properties) =>
      estimate(profile, { input: "2TB", reducers: 100, reduceXmxMB, properties }).reduce;
    expect(reducer(4000).minHeapMB).toBeLessThan(64);
    expect(heldMB(reducer(4000)) / heldMB(reducer(1000))).toBeCloseTo(4, 0);
    expect(heldMB(reducer(4000, { "pig.cachedbag.memusage": "0.1" })) / heldMB(reducer(4000))).toBeCloseTo(0.5, 1);
  });

  test("a Parquet writer stops at its row group", async () => {
    const profile = await sampled("parquet-writer");
    const held = (splitMB, properties) =>
      heldMB(estimate(profile, { input: "1TB", splitMB, xmxMB: 2000, properties }).map);
    expect(held(4096)).toBe(held(1024));
    expect(held(4096, { "parquet.block.size": String(2 ** 28) }) / held(4096)).toBeCloseTo(2, 1);
  });

  test("Hive's aggregation table grows with the split, up to its share of the heap", async () => {
    const profile = await sampled("hive-aggregation");
    const held = (splitMB) => heldMB(estimate(profile, { input: "1TB", splitMB, xmxMB: 2000 }).map);
    expect(held(128)).toBeGreaterThan(2 * held(32));
    expect(held(16_384)).toBeLessThan(2000);
  });
});

describe("a child process", () => {
  test("that tallies grows with the split, outside the heap", async () => {
    const profile = await sampled("streaming-dict");
    const map = (splitMB) => estimate(profile, { input: "8GB", splitMB, xmxMB: 300, containerMB: 640 }).map;
    expect(map(32).verdict).toBe("fits");
    expect(map(2048)).toMatchObject({
      verdict: "fails",
      symptom: "physical-kill",
      causes: ["non-heap-exceeds-container"],
    });
    expect(map(2048).minHeapMB).toBe(map(32).minHeapMB);
  });

  test("is not blamed for the heap that its JVM gave back before its last reading", async () => {
    const sample = PROGRAM_RUNS.find(
      ({ set, program, platform }) => set === "sample" && program === "streaming-dict" && platform.endsWith("hdfs"),
    );
    const { child } = estimate(await profileOf(sample)).map;
    expect(Math.abs(child.rssMB - sample.stages[0].map.childRssMB)).toBeLessThan(10);
  });

  test("that no counter watched never fits, however large the container", async () => {
    const profile = await sampled("streaming-stateless");
    const settings = { input: "1GB", xmxMB: 400, containerMB: 8192 };
    expect(estimate(profile, settings).verdict).toBe("fits");
    expect(estimate(unmeasured(profile), settings).verdict).toBe("at-risk");
  });
});

test("a range widens with each task's load", async () => {
  const profile = await sampled("example-terasort");
  const width = (splitMB) => {
    const { range } = estimate(profile, {
      input: `${2 * splitMB}MB`,
      splitMB,
      sortMB: 50,
      xmxMB: 4000,
      xmsMB: "xmx",
    }).map;
    return range.minHeapMB[1] - range.minHeapMB[0];
  };
  expect(width(1024)).toBeGreaterThan(width(8));
});

test("Pig's collector stays Parallel on a later JDK", async () => {
  const { effective } = estimate(await sampled("pig-group-bags"), { jdk: 17 });
  expect(effective.gc.value).toBe("parallel");
});

const SAMPLES = readRecords("jobs").filter(({ set, platform }) => set === "sample" && !platform.includes("g1"));

test.each(SAMPLES)("the sample $id reproduces itself", async ({ id }) => {
  const profile = await readProfile(filesOf(id));
  const own = estimate(profile);
  for (const { task, estimated, real } of evaluate({ samples: [profile], measured: [profile] }).pairs) {
    expect(Math.abs(estimated.rssMB / real.rssMB - 1)).toBeLessThan(0.2);
    expect(real.rssMB).toBeGreaterThanOrEqual(own[task].range.rssMB[0]);
    expect(real.rssMB).toBeLessThanOrEqual(own[task].range.rssMB[1]);
  }
});

test("stairs that are as high in every reducer are still a key's group if they come and go", async () => {
  const { reduce } = estimate(await monitored("adjacency", "jdk17-g1"), { input: "1000x", reducers: 1000, xmxMB: 400 });
  expect(reduce).toMatchObject({ causes: ["key-group-in-memory"] });
});

test("a history alone gives a Hive map's input, and allows for its table and its side data", async () => {
  const history = (program) =>
    readProfile(filesOf(programSample(program).id).filter(({ name }) => /\.(jhist|xml)$/.test(name)));
  const [aggregates, joins] = await Promise.all(["hive-aggregation", "hive-map-join"].map(history));
  expect(aggregates.fits.inputBytes / 2 ** 24).toBeCloseTo(1, 1);
  expect(estimate(aggregates, { input: "1GB", splitMB: 256, xmxMB: 512 }).map.causes).toContain(
    "map-aggregation-in-memory",
  );
  expect(estimate(joins, { inputs: { "Stage-2.tar.gz": "50x" } }).map.causes).toContain("side-data-in-memory");
});
