import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { BATCH, MAP_AT, Param, REDUCE_AT, TaskParam, Verdict } from "../../assembly/layout.ts";
import { packJob } from "../../src/kernel/job.ts";
import { describeJob, readRow, runGrid } from "../../src/kernel/run.ts";
import { MB } from "../fixtures/samples.ts";
import { agreement } from "./agreement.ts";
import { COLLECTORS, jobs, PILOT_JOB, VALUES } from "./jobs.ts";

const SEED = 20_130_826;
const KINDS = ["map", "reduce"];
/** In the order of the kernel's stages. */
const AXES = ["splitBytes", "sortMB", "reducers", "xmxMB", "xmsMB", "containerMB"];
const MOST_ON_THRESHOLDS = 0.01;

/** Holds results to the reference, and checks at the end that few needed a nudge. */
function judge() {
  const counts = { same: 0, threshold: 0 };
  return {
    check(job, result) {
      for (const kind of KINDS) {
        const outcome = agreement(job, kind, result[kind]);
        if (outcome.kind === "different") expect.fail(outcome.differences.join("; "));
        counts[outcome.kind]++;
      }
    },
    finish: () => expect(counts.threshold).toBeLessThan(MOST_ON_THRESHOLDS * counts.same),
  };
}

const gridOf = (samples, axes) => ({
  jobs: samples.map(packJob),
  axes: axes.map(([name, values]) => ({
    targets: name in TaskParam ? [MAP_AT + TaskParam[name], REDUCE_AT + TaskParam[name]] : [Param[name]],
    values,
  })),
});

const sizeOf = (samples, axes) => axes.reduce((size, [, values]) => size * values.length, samples.length);

/** The job at one place in a grid: the last axis moves fastest, and the samples slowest. */
function jobAt(samples, axes, index) {
  const [ofJob, ofTasks] = [{}, {}];
  for (const [name, values] of axes.toReversed()) {
    (name in TaskParam ? ofTasks : ofJob)[name] = values[index % values.length];
    index = Math.floor(index / values.length);
  }
  const job = samples[index];
  return { ...job, ...ofJob, map: { ...job.map, ...ofTasks }, reduce: { ...job.reduce, ...ofTasks } };
}

/** Runs a stretch of a grid, and returns its rows by their place in the grid. */
function rowsOf(samples, axes, start, count, wanted = () => true) {
  const rows = new Map();
  runGrid(gridOf(samples, axes), start, count, (batch) => {
    for (let row = 0; row < batch.length; row++)
      if (wanted(batch.start + row)) rows.set(batch.start + row, readRow(batch, row));
  });
  return rows;
}

describe("one configuration", () => {
  const platforms = COLLECTORS.flatMap((collector) => [1, 2, 3].map((hadoop) => [collector, hadoop]));

  test.each(platforms)("gives the reference's figures under %s on Hadoop %i", (collector, hadoop) => {
    const { check, finish } = judge();
    const verdicts = new Set();
    const property = fc.property(jobs({ collectors: [collector], hadoops: [hadoop] }), (job) => {
      const result = describeJob(job);
      check(job, result);
      verdicts.add(result.map.verdict).add(result.reduce.verdict);
    });
    fc.assert(property, { seed: SEED + hadoop, numRuns: 250, endOnFailure: true });
    finish();
    expect([...verdicts].sort()).toEqual([Verdict.fits, Verdict.atRisk, Verdict.fails]);
  });

  test("without reducers has the reference's map, and zeros for a reducer", () => {
    const { check, finish } = judge();
    const property = fc.property(jobs(), (sorting) => {
      const job = { ...sorting, reducers: 0 };
      const result = describeJob(job);
      check(job, result);
      expect(new Set([result.map.spills, ...Object.values(result.reduce)])).toEqual(new Set([0]));
    });
    fc.assert(property, { seed: SEED, numRuns: 200, endOnFailure: true });
    finish();
  });

  test("is not accepted when a figure is off by half a percent, or the verdict is another", () => {
    const { map } = describeJob(PILOT_JOB);
    expect(agreement(PILOT_JOB, "map", map).kind).toBe("same");
    expect(agreement(PILOT_JOB, "map", { ...map, rssMB: 1.005 * map.rssMB }).kind).toBe("different");
    expect(agreement(PILOT_JOB, "map", { ...map, oldMB: NaN }).kind).toBe("different");
    expect(agreement(PILOT_JOB, "map", { ...map, verdict: (map.verdict + 1) % 3 }).kind).toBe("different");
  });
});

describe("a grid", () => {
  const axes = fc
    .subarray(AXES, { minLength: 1 })
    .chain((names) =>
      fc.tuple(
        ...names.map((name) => fc.tuple(fc.constant(name), fc.array(VALUES[name], { minLength: 1, maxLength: 4 }))),
      ),
    );
  const samples = fc.array(jobs(), { minLength: 1, maxLength: 3 });

  test("gives the reference's figures from any start, over several jobs and axes", () => {
    const { check, finish } = judge();
    const stretch = [fc.noBias(fc.nat()), fc.integer({ min: 1, max: 70 })];
    const property = fc.property(samples, axes, ...stretch, (samples, axes, offset, length) => {
      const size = sizeOf(samples, axes);
      const start = offset % size;
      const count = Math.min(length, size - start);
      const rows = rowsOf(samples, axes, start, count);
      expect([...rows.keys()]).toEqual(Array.from({ length: count }, (_, row) => start + row));
      for (const [index, row] of rows) check(jobAt(samples, axes, index), row);
    });
    fc.assert(property, { seed: SEED, numRuns: 250, endOnFailure: true });
    finish();
  });

  test.each([1, 2, 3, 4, 5, 6, 7, 9])("gives a batch of %i the very bits that each row has alone", (count) => {
    const heaps = fc.array(VALUES.xmxMB, { minLength: 5, maxLength: 5 });
    const property = fc.property(jobs(), heaps, fc.nat(6), (job, heapsMB, start) => {
      const axes = Object.entries({ reducers: [3, 0, 40], xmxMB: heapsMB });
      for (const [index, row] of rowsOf([job], axes, start, count)) {
        const { map, reduce } = describeJob(jobAt([job], axes, index));
        expect(row).toEqual({ map, reduce });
      }
    });
    fc.assert(property, { seed: SEED + count, numRuns: 12, endOnFailure: true });
  });

  const steps = (length, first, step) => Array.from({ length }, (_, index) => first + index * step);
  const LONG = {
    "many loads": {
      splitBytes: steps(7, 30 * MB, 23 * MB),
      sortMB: steps(9, 20, 45),
      reducers: steps(11, 0, 3),
      xmxMB: steps(13, 150, 211),
    },
    "a load for each row": { sortMB: steps(3, 50, 100), reducers: steps(3001, 0, 1) },
    "more JVMs than a batch holds": { reducers: [2, 9], xmxMB: steps(BATCH / 2 + 3, 100, 1), xmsMB: [0, 90] },
  };

  test.each(Object.keys(LONG))("with %s gives the reference's figures across batches and jobs", (name) => {
    const { check, finish } = judge();
    const axes = Object.entries(LONG[name]);
    const samples = fc.sample(jobs(), { seed: SEED + axes.length, numRuns: 2 });
    const [start, count, perJob] = [41, 2 * BATCH + 3, sizeOf([1], axes)];
    const seams = [start, start + BATCH, start + 2 * BATCH, perJob];
    const wanted = (index) => index % 37 === 0 || seams.some((seam) => Math.abs(index - seam) < 6);
    const rows = rowsOf(samples, axes, start, count, wanted);
    expect(rows.has(start + count - 1) && rows.has(perJob)).toBe(true);
    for (const [index, row] of rows) check(jobAt(samples, axes, index), row);
    finish();
  });

  test("can start beyond 2^32 configurations", () => {
    const { check, finish } = judge();
    const lists = { splitBytes: steps(500, MB, MB), sortMB: steps(500, 1, 1), reducers: steps(500, 1, 1) };
    const axes = Object.entries({ ...lists, xmxMB: steps(500, 300, 7) });
    for (const [index, row] of rowsOf([PILOT_JOB], axes, 2 ** 35 + 11, 301))
      check(jobAt([PILOT_JOB], axes, index), row);
    finish();
  });
});
