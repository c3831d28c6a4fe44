import { readFileSync } from "node:fs";
import { join } from "node:path";
import { transformSync } from "esbuild";
import { expect, test } from "vitest";
import { Cause, Verdict } from "../../assembly/abi/results.ts";
import { CAUSES, SYMPTOMS, VERDICTS } from "../../src/index.ts";
import { firstSymptom, FITS, listCauses } from "../../src/model/causes.ts";
import { ROOT } from "../node/scratch.ts";
import { chain, pack, PILOT_JOB } from "./graphs.ts";

/** An enum's names as the library writes them, in the order of their numbers, which must count from 0. */
const toWords = (layout) =>
  Array.from({ length: Object.keys(layout).length / 2 }, (_, at) =>
    layout[at].replace(/[A-Z]/g, (big) => `-${big.toLowerCase()}`),
  );
const toBits = (causes, all = CAUSES) => causes.reduce((bits, cause) => bits | (1 << all.indexOf(cause)), 0);

test("the library's words follow the kernel's enums, and every cause has a bit of a u32", () => {
  expect(VERDICTS).toEqual(toWords(Verdict));
  expect(FITS).toBe(Verdict.fits);
  expect(CAUSES).toEqual(toWords(Cause));
  expect(CAUSES.map((_, bit) => listCauses(1 << bit))).toEqual(CAUSES.map((cause) => [cause]));
  expect(CAUSES.length).toBeLessThanOrEqual(32);
});

test("the numbers that were released stay", () => {
  expect(VERDICTS.slice(0, 3)).toEqual(["fits", "at-risk", "fails"]);
  expect(SYMPTOMS.slice(0, 6)).toEqual([null, "heap-error", "gc-crawl", "physical-kill", "virtual-kill", "refused"]);
  expect(CAUSES.slice(0, 13)).toEqual([
    "invalid-setting",
    "sort-buffer-over-limit",
    "request-above-maximum",
    "virtual-memory-limit",
    "sort-buffer-exceeds-heap",
    "shuffle-buffer-exceeds-heap",
    "side-data-in-memory",
    "map-aggregation-in-memory",
    "key-group-in-memory",
    "heap-fills-container",
    "non-heap-exceeds-container",
    "node-overcommitted",
    "unknown",
  ]);
});

test.each([
  [["request-above-maximum", "virtual-memory-limit"], "parallel", "refused"],
  [["virtual-memory-limit", "sort-buffer-exceeds-heap"], "parallel", "virtual-kill"],
  [["sort-buffer-exceeds-heap", "side-data-in-memory"], "parallel", "heap-error"],
  [["key-group-in-memory", "heap-fills-container"], "cms", "gc-crawl"],
  [["key-group-in-memory", "heap-fills-container"], "g1", "heap-error"],
  [["node-overcommitted", "unknown"], "serial", "physical-kill"],
  [[], "g1", null],
])("a task meets %j in this order, and under %s shows %s", (causes, collector, symptom) => {
  expect(listCauses(toBits(causes))).toEqual(causes);
  expect(firstSymptom(toBits(causes), collector)).toBe(symptom);
});

test("precedence stays when the table of causes is given its bits in reverse", async () => {
  const source = readFileSync(join(ROOT, "src/model/causes.ts"), "utf8");
  const reversed = source.replace(/\bbit: (\d+)/g, (_, bit) => `bit: ${CAUSES.length - 1 - bit}`);
  const { code } = transformSync(reversed, { loader: "ts" });
  const other = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  expect(other.CAUSES).toEqual(CAUSES.toReversed());
  for (const pair of CAUSES.flatMap((first) => CAUSES.map((second) => [first, second]))) {
    const bits = toBits(pair, other.CAUSES);
    expect(other.listCauses(bits)).toEqual(listCauses(toBits(pair)));
    expect(other.firstSymptom(bits, "parallel")).toBe(firstSymptom(toBits(pair), "parallel"));
  }
});

test.each([1, 2, 3])("a packed graph of %i vertices has only finite numbers", (length) => {
  expect([...pack(chain(PILOT_JOB, length)).packed].filter((value) => !Number.isFinite(value))).toEqual([]);
});
