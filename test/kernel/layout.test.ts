import { expect, test } from "vitest";
import { Cause, KNOTS, Param, Symptom, TaskParam, Tuning, Verdict } from "../../assembly/layout.ts";
import { prepare } from "../../src/engines/mapreduce/prepare.ts";
import { CAUSES, SYMPTOMS, VERDICTS } from "../../src/index.ts";
import { pilotParallel } from "../fixtures/samples.ts";

/** An enum's names in the order of their numbers, which must count from 0. */
const namesOf = (layout) =>
  Array.from({ length: Object.keys(layout).length / 2 }, (_, at) => layout[at]).filter((name) => name !== "COUNT");
const wordsOf = (layout) => namesOf(layout).map((name) => name.replace(/[A-Z]/g, (big) => `-${big.toLowerCase()}`));

test("the library's words follow the kernel's enums", () => {
  expect(VERDICTS).toEqual(wordsOf(Verdict));
  expect(SYMPTOMS.map((symptom) => symptom ?? "none")).toEqual(wordsOf(Symptom));
  expect(CAUSES).toEqual(wordsOf(Cause));
});

test("every set of causes fits the 24 bits of an f32 column", () => {
  expect(CAUSES.length).toBeLessThanOrEqual(24);
});

test("a prepared job has a number for each field that the kernel reads", async () => {
  const { job } = prepare(await pilotParallel(), {});
  const missing = (layout, fields) => namesOf(layout).filter((name) => !Number.isFinite(fields[name]));
  expect(missing(Param, { ...job, fileGroups: job.files.length })).toEqual([]);
  expect([...missing(TaskParam, job.map), ...missing(TaskParam, job.reduce)]).toEqual([]);
  expect(missing(Tuning, job.tuning)).toEqual([]);
  expect([job.combinerCurve.length, job.keyCurve.length]).toEqual([KNOTS, KNOTS]);
});
