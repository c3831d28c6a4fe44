import { expect, test } from "vitest";
import { evaluationReport } from "../../src/cli/format/evaluate.ts";
import { evaluate, readProfile } from "../../src/index.ts";
import { EXAMPLE, jobSample } from "../fixtures/samples.ts";
import { JDK17, JDK8, scratch } from "../node/scratch.ts";
import { heapcast, json, refusal } from "./heapcast.ts";

const parallel = jobSample("wordcount").files;
const g1 = jobSample("wordcount", "jdk17-g1").files;
const writeFolder = (files) => scratch(Object.fromEntries(files.map(({ name, bytes }) => [name, bytes])));

test("JSON is the library's evaluation", async () => {
  const expected = evaluate({ samples: [await readProfile(parallel)], measured: [await readProfile(g1)] });
  expect(json(["evaluate", writeFolder(parallel), "--measured", writeFolder(g1)])).toEqual(expected);
});

test("the report shows the errors and each pair", () => {
  const args = ["evaluate", JDK8, JDK17, "--each", "--measured", JDK8, JDK17];
  const { status, stdout } = heapcast(args);
  const { map, pairs } = json(args);
  expect([status, pairs.length]).toEqual([0, 8]);
  expect(stdout).toMatch(new RegExp(`^worst map +4 .* ${map.rssMB.meanPercent.toFixed(1)} ± [\\d.]+$`, "m"));
  expect(stdout.match(/^job_.*( +[\d,]+ \/ [\d,]+){4}$/gm)).toHaveLength(8);
  expect(stdout).not.toMatch(/NaN|undefined|null/);
});

test("a measured run without GC logs scores only RSS, and the report says so", () => {
  const history = writeFolder(g1.filter((file) => file.name.startsWith("job_")));
  const { stdout } = heapcast(["evaluate", EXAMPLE, "--measured", history]);
  expect(stdout).toMatch(/^worst map +1 +- +- +- +[\d.]+$/m);
  expect(stdout).toContain("only RSS is scored");
});

test("a measured run without its configuration gets a warning", () => {
  const history = writeFolder(g1.filter((file) => file.name.endsWith(".jhist")));
  expect(heapcast(["evaluate", EXAMPLE, "--measured", history]).stderr).toMatch(/^warning: --measured: .*_conf\.xml/);
});

test("a long report is cut, and says so", async () => {
  const profiles = Array(5).fill(await readProfile(parallel));
  expect(evaluationReport(evaluate({ samples: profiles, measured: profiles }))).toContain("--json has 10 more pairs");
});

test("--job keeps one application on both sides", () => {
  const args = ["evaluate", EXAMPLE, JDK8, "--measured", EXAMPLE, JDK17];
  expect(refusal(args)).toContain("--job");
  expect(json([...args, "--job", "words"]).pairs).toHaveLength(2);
});

test.each([
  [[EXAMPLE], "--measured"],
  [["--measured", EXAMPLE], "before --measured"],
  [[EXAMPLE, "--measured", "nowhere"], "--measured: nowhere"],
  [[EXAMPLE, "--measured", JDK8], "different applications"],
])("bad input exits 2 with one line (%#)", (args, words) => {
  expect(refusal(["evaluate", ...args])).toContain(words);
});
