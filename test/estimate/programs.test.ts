import { describe, expect, test } from "vitest";
import { estimateReport } from "../../src/cli/format/estimate.ts";
import { estimate, sweep } from "../../src/index.ts";
import { childName } from "../../src/model/operators.ts";
import { INTERVAL, readSample, unmeasured } from "../fixtures/programs.ts";

const DICT = "streaming-dict-sample-16MB-jdk8-parallel";
const dict = await readSample(DICT);
const assumed = async (id, settings) => estimate(await readSample(id), settings).assumptions.join("\n");
const report = (profile, settings) => estimateReport(estimate(profile, settings), profile).replace(/\s+/g, " ");

describe("a child process", () => {
  test("is named in its vertex, and grows with the split", async () => {
    const small = estimate(dict, { input: "10GB", splitMB: 32 });
    const large = estimate(dict, { input: "10GB", splitMB: 512 });
    expect(large.map.child).toMatchObject({ name: "python3 tally_words.py", measured: true });
    expect(large.vertices.map(({ child }) => child)).toEqual([large.map.child, large.reduce.child]);
    expect(large.map.child.rssMB).toBeGreaterThan(2 * small.map.child.rssMB);
    expect(large.map.child.highMB).toBeGreaterThan(large.map.child.rssMB);
    expect(JSON.stringify(large)).not.toContain(INTERVAL);
    expect(estimate(await readSample("example-terasort-sample-16MB-jdk8-parallel")).map).not.toHaveProperty("child");
  });

  test("is named in the report as the reason for a kill", () => {
    const text = report(dict, { input: "10GB", splitMB: 1024, xmxMB: 300, containerMB: 512 });
    expect(text).toContain("non-heap-exceeds-container: The child process (python3 tally_words.py)");
    expect(text).toMatch(/map: The child process \(python3 tally_words\.py\) takes [\d,]+ MB/);
  });

  test("that was not measured is never said to fit, and the answer says what to do", () => {
    const { map, assumptions } = estimate(unmeasured(dict));
    expect(map).toMatchObject({ verdict: "at-risk", child: { measured: false } });
    expect(assumptions.join("\n")).toMatch(/tally_words\.py.*progress-report\.interval=200/);
    expect(report(unmeasured(dict))).toContain("does not show what the child process (python3 tally_words.py) takes");
  });

  test.each([
    [["/usr/bin/python3", "./map.py", "hunter2"], "python3 map.py"],
    [["python3", "--password=a/hunter2.py"], "python3"],
    [["TOKEN=a/hunter2", "python3"], "a child process"],
    [["TOKEN%3Da/hunter2", "python3"], "a child process"],
    [["curl", "https://host/hunter2.sh"], "curl"],
    [["<script>alert(1)</script>"], "a child process"],
  ])("takes no secret or markup into its name: %j", (words, name) => {
    expect(childName(words)).toBe(name);
  });
});

describe("the assumptions", () => {
  test.each([
    ["pig-group-bags-sample-16MB-jdk8-parallel", "pig.cachedbag.memusage", "0.35", /Pig's bags spill: at 0\.35 of/],
    ["pig-partial-aggregation-sample-16MB-jdk17-parallel", "pig.cachedbag.memusage", "0.1", /Pig's .* at 0\.1 of/],
    ["hive-aggregation-sample-16MB-jdk8-parallel", "hive.vectorized.groupby.maxentries", "5000", /Hive's.*5,000 keys/],
    ["parquet-writer-sample-16MB-jdk17-g1", "parquet.block.size", `${2 ** 25}`, /row group of 32 MB/],
    ["hive-orc-insert-sample-16MB-jdk8-parallel", "orc.stripe.size", `${2 ** 24}`, /ORC writers.*stripe of 16 MB/],
  ])("name the limit on retained data in %s, and its setting", async (id, name, value, pattern) => {
    const text = await assumed(id, { properties: { [name]: value } });
    expect(text).toMatch(pattern);
    expect(text).toContain(`(${name})`);
  });

  test("give a side table's size, which is the same at any split", async () => {
    const table = async (splitMB) =>
      /side table of \d+ MB/.exec(await assumed("hive-map-join-sample-16MB-jdk8-parallel", { input: "9GB", splitMB }));
    expect((await table(512))[0]).toBe((await table(32))[0]);
    expect(await assumed(DICT)).not.toContain("side table");
  });

  test("say what a child grows with, in a sweep too", async () => {
    expect(sweep(dict, { splitMB: [64, 128] }).assumptions.join("\n")).toMatch(/tally_words\.py.*grow with its split/);
    expect(await assumed("streaming-list-sample-16MB-jdk17-g1")).toMatch(/median_visit\.py.*hot key's values/);
  });

  test("call small maps thin evidence", async () => {
    expect(await assumed("streaming-dict-sample-2MB-jdk8-parallel")).toContain("thin evidence");
    expect(await assumed(DICT)).not.toContain("thin evidence");
  });

  test("do not ask for frequent collections of a sample that has them", async () => {
    expect(await assumed("hive-aggregation-sample-16MB-jdk8-parallel")).not.toContain("as `heapcast monitor` says");
  });
});
