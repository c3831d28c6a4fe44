import { describe, expect, test } from "vitest";
import { estimate, readProfile, sweep } from "../../src/index.ts";
import { example, jobSample, nonFinite, pilotG1, pilotParallel } from "../fixtures/samples.ts";
import { fixtureFiles } from "../read/files.ts";

const { files, record } = jobSample("wordcount");
const only = (pattern, from = files) => from.filter((file) => pattern.test(file.name));
const whole = await readProfile(files);
const tasksOf = (profile, kind) => profile.runs[0].tasks.filter((task) => task.kind === kind);
const near = (actual, expected, share) => expect(Math.abs(actual / expected - 1)).toBeLessThan(share);

describe("phases", () => {
  test("pass each other the records and bytes of the task's counters", () => {
    const [{ phases: map, counters: m }, { phases: reduce, counters: r }] = [
      tasksOf(whole, "map")[0],
      tasksOf(whole, "reduce")[0],
    ];
    expect(map).toMatchObject([
      {
        name: "map",
        inputRecords: m.MAP_INPUT_RECORDS,
        outputRecords: m.MAP_OUTPUT_RECORDS,
        outputBytes: m.MAP_OUTPUT_BYTES,
      },
      { name: "merge", inputRecords: m.MAP_OUTPUT_RECORDS, outputBytes: m.MAP_OUTPUT_MATERIALIZED_BYTES },
    ]);
    expect(reduce).toMatchObject([
      { name: "shuffle", inputBytes: r.REDUCE_SHUFFLE_BYTES },
      { name: "merge", outputRecords: r.REDUCE_INPUT_RECORDS },
      { name: "reduce", inputRecords: r.REDUCE_INPUT_RECORDS, outputRecords: r.REDUCE_OUTPUT_RECORDS },
    ]);
  });

  test("of the maps put out, after the combiner, what those of the reducers take in", () => {
    const total = (kind, pick) => tasksOf(whole, kind).reduce((sum, task) => sum + pick(task.phases), 0);
    expect(total("map", (phases) => phases[1].outputRecords)).toBe(total("reduce", (phases) => phases[0].inputRecords));
  });

  test.each([example, pilotParallel, pilotG1])("lie within their task's time and peaks (%#)", async (load) => {
    const { tasks } = (await load()).runs[0];
    expect(tasks).toHaveLength(4);
    for (const { phases, seconds, peaks } of tasks) {
      expect(phases.reduce((sum, phase) => sum + phase.seconds, 0)).toBeLessThanOrEqual(seconds + 0.001);
      for (const { heap } of phases) {
        const sizesMB = [0, heap.minMB, heap.meanMB, heap.maxMB, peaks.heapMB].map((sizeMB) => +sizeMB.toFixed(3));
        expect(sizesMB).toEqual(sizesMB.toSorted((a, b) => a - b));
      }
    }
  });
});

test("a map's peaks are those that the JVM itself reported", () => {
  tasksOf(whole, "map").forEach(({ peaks, spillRecords, counters }, index) => {
    for (const figure of ["oldMB", "heapMB", "rssMB"]) near(peaks[figure], record.map[index][figure], 0.03);
    expect(spillRecords).toHaveLength(record.map[index].spills);
    near(
      spillRecords.reduce((a, b) => a + b),
      counters.MAP_OUTPUT_RECORDS,
      1e-5,
    );
  });
});

describe("each level of evidence gives an answer", () => {
  const settings = { input: "36GB", splitMB: 128, sortMB: 200, reducers: 18, xmxMB: 2000 };
  const full = estimate(whole, settings);

  test.each([
    ["a history alone", /\.jhist$/, "counters"],
    ["a history and its configuration", /^job_/, "counters"],
    ["task logs alone", /syslog/, "counters"],
    ["task logs and GC logs", /container_/, "gc"],
  ])("%s", async (_, pattern, evidence) => {
    const profile = await readProfile(only(pattern));
    expect(profile).toMatchObject({
      runs: [{ id: whole.runs[0].id, maps: 2, reduces: 2 }],
      fits: { evidence },
      warnings: [],
    });
    const result = estimate(profile, settings);
    expect([...nonFinite(profile), ...nonFinite(result)]).toEqual([]);
    expect([result.map.tasks, result.map.spills]).toEqual([288, full.map.spills]);
    near(result.totals.shuffleBytes, full.totals.shuffleBytes, 0.1);
    expect(result.assumptions.join().includes("GC logs would settle it")).toBe(evidence !== "gc");
  });

  test("with wider ranges, on the whole, where there are no GC logs", async () => {
    const grid = { ...settings, sortMB: [50, 200], xmxMB: [500, 1000, 2000, 4000], xmsMB: ["unset", "xmx"] };
    const widths = (profile) =>
      [...sweep(profile, grid).rows()].reduce((sum, { map }) => sum + map.range.rssMB[1] / map.range.rssMB[0], 0);
    expect(widths(await readProfile(only(/^job_/)))).toBeGreaterThan(widths(whole));
  });

  test("with the sort buffer and the heap that logs show, where there is no configuration", async () => {
    const { effective } = estimate(await readProfile(only(/container_/, jobSample("index").files)));
    expect([effective.sortMB.value, effective.mapXmxMB.value]).toEqual([200, 2000]);
  });

  test("jstat in place of GC logs shows about the same garbage", async () => {
    const pilot = fixtureFiles("pilot/words-jdk8-parallel");
    const [polled, logged] = await Promise.all(
      [/xml|syslog|jstat/, /xml|syslog|gc\.log/].map((names) => readProfile(only(names, pilot))),
    );
    expect(polled.fits.evidence).toBe("gc");
    near(polled.fits.map.garbage.value, logged.fits.map.garbage.value, 0.25);
  });
});

describe("files that cannot give an estimate", () => {
  test("a configuration alone holds no run", async () => {
    await expect(readProfile(only(/xml$/))).rejects.toMatchObject({ code: "not-enough-evidence" });
  });

  test("reducers' logs alone are a profile with nothing to scale", async () => {
    const profile = await readProfile(only(/00000[45]\//));
    expect(profile.fits).toBeNull();
    expect(() => estimate(profile)).toThrow(/No map finished/);
  });

  test("two applications need one to be chosen", async () => {
    const both = [...only(/^job_/), ...only(/^job_/, jobSample("edges").files)];
    const mixed = await readProfile(both);
    expect([mixed.runs.length, mixed.fits]).toEqual([2, null]);
    expect(() => estimate(mixed)).toThrow(/--job.*wordcount/);
    expect((await readProfile(both, { job: "edges" })).runs).toMatchObject([{ name: "edges" }]);
    await expect(readProfile(both, { job: "grep" })).rejects.toMatchObject({ code: "not-found" });
  });

  test("paths are not files", async () => {
    await expect(readProfile(["logs/"])).rejects.toMatchObject({ code: "invalid-setting" });
  });
});
