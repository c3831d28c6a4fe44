import { expect, test } from "vitest";
import { relativeError } from "../../src/estimate/evaluate.ts";
import { fitProfile } from "../../src/fit/runs.ts";
import { estimate, evaluate, readProfile } from "../../src/index.ts";
import { jobSample } from "../fixtures/samples.ts";
import { errorOf } from "../read/files.ts";

const FIGURES = ["oldMB", "youngMB", "heapMB", "rssMB"];
const [parallelJob, g1Job] = [jobSample("wordcount"), jobSample("wordcount", "jdk17-g1")];
const [parallel, g1] = [await readProfile(parallelJob.files), await readProfile(g1Job.files)];

test("the error is the paper's: relative to the real figure, and 100% where that is 0", () => {
  const pairs = [
    { estimated: 110, real: 100 },
    { estimated: 140, real: 200 },
  ];
  expect(relativeError(pairs)).toEqual({
    pairs: 2,
    meanPercent: expect.closeTo(20),
    deviationPercent: expect.closeTo(10),
  });
  expect(relativeError([{ estimated: 5, real: 0 }]).meanPercent).toBe(100);
  expect(relativeError([])).toBeNull();
});

test("a run against itself has its own estimate, beside the peaks that the lab measured", () => {
  const { pairs } = evaluate({ samples: [parallel], measured: [parallel] });
  expect(pairs.map((pair) => pair.task)).toEqual(["map", "reduce"]);
  for (const { task, estimated, real, verdict } of pairs) {
    expect(estimate(parallel)[task]).toMatchObject({ ...estimated, verdict });
    for (const figure of ["heapMB", "rssMB"]) {
      const measuredMB = Math.max(...parallelJob.record[task].map((one) => one[figure]));
      expect(Math.abs(real[figure] / measuredMB - 1)).toBeLessThan(0.05);
    }
  }
});

test("every sample meets every measured run, and the errors are the mean over the pairs", () => {
  const result = evaluate({ samples: [parallel, g1], measured: [g1, parallel, g1] });
  expect(new Set(result.pairs.map(({ sample, measured, task }) => `${sample} ${measured} ${task}`)).size).toBe(12);
  const maps = result.pairs.filter((pair) => pair.task === "map");
  for (const figure of FIGURES) {
    const sum = maps.reduce(
      (sum, { estimated, real }) => sum + Math.abs(estimated[figure] - real[figure]) / real[figure],
      0,
    );
    expect(result.map[figure]).toMatchObject({ pairs: 6, meanPercent: expect.closeTo((100 * sum) / 6) });
  }
});

test("an estimate takes the measured run's settings and platform", () => {
  const [map] = evaluate({ samples: [parallel], measured: [g1] }).pairs;
  const { effective } = estimate(g1);
  const platform = {
    jdk: 17,
    gc: "g1",
    nodeMemoryMB: effective.nodeMemoryMB.value,
    nodeCores: g1.runs[0].platform.cpus,
  };
  const { xmxMB, xms: xmsMB, sortMB } = g1Job.record;
  expect(estimate(parallel, { ...platform, xmxMB, xmsMB, sortMB }).map).toMatchObject(map.estimated);
});

test("an estimate takes none of the measured run's memory", () => {
  const runs = structuredClone(g1.runs);
  for (const { peaks, heap } of runs[0].tasks) {
    for (const figure of FIGURES) peaks[figure] *= 3;
    heap.allocatedMB *= 3;
  }
  const [honest, inflated] = [g1, fitProfile(runs)].map(
    (run) => evaluate({ samples: [parallel], measured: [run] }).pairs,
  );
  expect(inflated.map((pair) => pair.estimated)).toEqual(honest.map((pair) => pair.estimated));
  expect(inflated[0].real.rssMB).toBeGreaterThan(2 * honest[0].real.rssMB);
});

test("a measured run without GC logs scores only RSS", async () => {
  const history = await readProfile(parallelJob.files.filter((file) => !file.name.includes("container_")));
  const { map, pairs } = evaluate({ samples: [parallel], measured: [history] });
  expect(map).toMatchObject({ oldMB: null, youngMB: null, heapMB: null, rssMB: { pairs: 1 } });
  expect(pairs[0].real).toMatchObject({ heapMB: null, rssMB: expect.any(Number) });
});

test("each makes a sample of every run, and measured runs always count one by one", () => {
  const both = fitProfile([...parallel.runs, ...g1.runs]);
  expect(evaluate({ samples: [both], measured: [both] }).map.rssMB.pairs).toBe(2);
  expect(evaluate({ samples: [both], measured: [both], each: true })).toEqual(
    evaluate({ samples: [parallel, g1], measured: [parallel, g1] }),
  );
});

test("runs of different applications are refused", async () => {
  const measured = [await readProfile(jobSample("edges").files)];
  expect(errorOf(() => evaluate({ samples: [parallel], measured }))).toMatchObject({
    code: "ambiguous-job",
    message: expect.stringMatching(/wordcount.*edges/),
  });
});

test.each([
  ["nothing", undefined],
  ["no samples", { samples: [], measured: [parallel] }],
  ["a bare profile", { samples: [parallel], measured: parallel }],
  ["a path for a profile", { samples: [parallel], measured: ["logs/"] }],
])("%s is refused", (_, runs) => {
  expect(errorOf(() => evaluate(runs))).toMatchObject({ code: "invalid-setting" });
});
