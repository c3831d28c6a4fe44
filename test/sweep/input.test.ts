import { expect, test } from "vitest";
import { fitProfile } from "../../src/fit/runs.ts";
import { estimate, sweep } from "../../src/index.ts";
import { planSweep } from "../../src/sweep/plan.ts";
import { partResult } from "../../src/sweep/rows.ts";
import { runPart } from "../../src/sweep/sweep.ts";
import { example, pilotG1, pilotParallel } from "../fixtures/samples.ts";
import { errorOf } from "../read/files.ts";

const [words, wordsG1, onYarn] = await Promise.all([pilotParallel(), pilotG1(), example()]);
const INPUTS = ["10GB", "1TB", "100x", "10GB", "40MB"];
const LISTS = { reducers: [0, 9], xmxMB: [300, 1000, 3000] };
/** The old API divides a small input among its requested maps, so there the split follows the input. */
const OLD_API = { properties: { "mapred.mapper.new-api": "false", "mapreduce.job.maps": "500" } };
const rowsOf = (...args) => [...sweep(...args).rows()];
const sizes = (length) => Array.from({ length }, (_, at) => `${at + 1}GB`);

test.each([{}, LISTS, { ...LISTS, ...OLD_API }])("the input is the outermost axis within a sample (%#)", (settings) => {
  const alone = [words, onYarn].flatMap((profile) =>
    INPUTS.flatMap((input) => rowsOf(profile, { ...settings, input })),
  );
  expect(rowsOf([words, onYarn], { ...settings, input: INPUTS })).toEqual(alone);
});

test.each([
  ["every combination", LISTS],
  ["top", { ...LISTS, top: 9 }],
  ["paired lists", { paired: true, sortMB: [50, 100, 200, 400, 800], xmxMB: 2000 }],
  ["no other list to pair", { paired: true }],
])("with %s, a row gives its figures in estimate, and the columns hold its input and its split", (_, settings) => {
  const result = sweep([wordsG1, onYarn], { ...settings, ...OLD_API, input: INPUTS });
  const { sample, inputBytes, splitMB } = result.columns;
  expect(new Set(splitMB).size).toBeGreaterThan(1);
  for (const [at, row] of [...result.rows()].entries()) {
    const totals = { inputBytes: inputBytes[at] };
    expect(estimate([wordsG1, onYarn][sample[at]], row)).toMatchObject({ map: row.map, reduce: row.reduce, totals });
    expect(splitMB[at]).toBe(row.splitMB);
  }
});

test("paired inputs move with the other lists, across the kernel's batches and from any start", () => {
  const length = 4500;
  const input = Array.from({ length }, (_, at) => INPUTS[Math.floor(at ** 0.8) % INPUTS.length]);
  const reducers = Array.from({ length }, (_, at) => at % 97);
  const plan = planSweep([words, wordsG1], { input, reducers, paired: true });
  const result = partResult(plan, runPart(plan, 7, plan.configurations - 7));
  expect(result.length).toBe(2 * length - 7);
  for (let index = 7; index < 2 * length; index += 173) {
    const row = result.row(index - 7);
    expect(row).toMatchObject({ input: input[index % length], reducers: reducers[index % length] });
    expect(estimate(index < length ? words : wordsG1, row)).toMatchObject({ map: row.map, reduce: row.reduce });
  }
});

test("top ranks the rows of all inputs together", () => {
  const settings = { input: ["1TB", "10GB", "12GB"], reducers: [5, 50, 500], xmxMB: [1000, 2000, 3000] };
  const fitting = rowsOf(words, settings).filter(
    ({ map, reduce }) => map.verdict === "fits" && reduce.verdict === "fits",
  );
  const rows = rowsOf(words, { ...settings, top: 12 });
  expect(rows).toEqual(fitting.sort((a, b) => a.costGBHours - b.costGBHours).slice(0, 12));
  expect(new Set(rows.map((row) => row.input)).size).toBeGreaterThan(1);
});

test("each run gets every input", () => {
  const both = fitProfile([...words.runs, ...wordsG1.runs]);
  expect(rowsOf(both, { input: INPUTS, each: true })).toEqual(rowsOf([words, wordsG1], { input: INPUTS }));
});

test("a list of one input is that input", () => {
  const text = (input) => JSON.stringify(rowsOf(words, { jdk: 8, input, gc: "serial", ...LISTS }));
  expect(text(["36GB"])).toBe(text("36GB"));
});

test.each([
  ["an empty list", () => sweep(words, { input: [] }), "invalid-setting", "--input"],
  ["a bad size", () => sweep(words, { input: ["1GB", "much"] }), "invalid-setting", '"much"'],
  ["a number", () => sweep(words, { input: ["1GB", 5] }), "invalid-setting", "not 5"],
  ["a list in estimate", () => estimate(words, { input: INPUTS }), "invalid-setting", "Use sweep"],
  [
    "lists of two lengths",
    () => sweep(words, { input: INPUTS, ...LISTS, paired: true }),
    "invalid-setting",
    "one length",
  ],
  ["a surfeit of sizes", () => sweep(words, { input: sizes(10_001) }), "too-large", "up to 10000"],
  ["a surfeit for two samples", () => sweep([words, words], { input: sizes(5001) }), "too-large", "up to 5000"],
])("%s is refused", (_, action, code, text) => {
  expect(errorOf(action)).toMatchObject({ code, message: expect.stringContaining(text) });
});
