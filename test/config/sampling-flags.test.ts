import { expect, test } from "vitest";
import { filesOf } from "../../bench/lab/records.ts";
import { gcLogFlags, withoutSamplingFlags } from "../../src/config/sampling-flags.ts";
import { prepare } from "../../src/engines/mapreduce/prepare.ts";
import { estimate, readProfile, recommend } from "../../src/index.ts";

const name = "mapreduce.map.java.opts";

test.each([
  [`-Xmx1g -Xmn4m ${gcLogFlags(8, true).join(" ")} -Da=b`, "-Xmx1g -Da=b"],
  [`-Xmn4m ${gcLogFlags(17, true).join(" ")}`, " "],
  ["-Xmx1g -XX:NewSize=8m -XX:MaxNewSize=16m", "-Xmx1g"],
  ["-Xmx1g -XX:NewSize=8m -XX:MaxNewSize=200m", null],
  ["-Xmx48m -Xmn16m", null],
  ["-Xmx1g -XX:+PrintGCDetails", null],
])("%s becomes %j for the big job", (value, kept) => {
  expect(withoutSamplingFlags({ name, value, origin: "job.xml" }).value).toBe(kept ?? value);
});

test("a sample's flags reach neither an estimate nor advice, unless they are given again", async () => {
  const profile = await readProfile(filesOf("example-terasort-sample-4MB-jdk8-parallel"));
  const { job, sampleConfig } = prepare(profile, {});
  expect([sampleConfig.map.youngMB.value, job.map.process.youngMB]).toEqual([4, null]);
  expect(estimate(profile).assumptions.join()).toContain("without the sample's 4 MB young generation");
  expect(recommend(profile, { input: "1GB" }).settings[name]).toMatch(/^-Xmx\d+m(?: -Xms\d+m)?$/);
  expect(prepare(profile, { properties: { [name]: "-Xmx1g -Xmn4m" } }).job.map.process.youngMB).toBe(4);
});
