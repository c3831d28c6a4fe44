// What programs and stored files of an earlier release rely on. Add to these lists, and never take from them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { estimate, recommend } from "../src/index.ts";
import { loadProfile } from "../src/node/index.ts";
import { heapcast } from "./cli/heapcast.ts";
import { ROOT } from "./node/scratch.ts";
import { publicShapes } from "./public-shapes.ts";

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const PUBLIC = JSON.parse(read("test/fixtures/public.json"));

test.each(Object.entries(PUBLIC.exports))(
  "the entry %s exports what it did, and nothing that is not listed",
  (entry, names) => {
    const lists = [...read(`build/dist/${entry}.d.ts`).matchAll(/^export (?:type )?\{([^}]*)\}/gm)];
    const exported = lists.flatMap(([, list]) => list.split(",").map((item) => item.trim().split(" ").at(-1)));
    expect(exported.sort()).toEqual(names);
  },
);

describe("the public types", () => {
  const released = new Set(read("test/fixtures/public-shapes.txt").trimEnd().split("\n"));
  const shapes = new Set(publicShapes());
  const pathOf = (line) => line.slice(0, line.indexOf(": "));
  const paths = new Set([...released].map(pathOf));
  const added = [...shapes].filter((line) => !released.has(line));

  test("keep every field, argument and value that was released", () => {
    expect(released.size).toBeGreaterThan(1000);
    expect([...released].filter((line) => !shapes.has(line))).toEqual([]);
  });

  test("give no released field a null, or another primitive type, that it did not have", () => {
    const widened = added.filter((line) => paths.has(pathOf(line)) && /: (null|undefined|string|number)$/.test(line));
    expect(widened).toEqual([]);
  });

  test("require no new argument, and no new field of what a caller writes", () => {
    const isCall = (line) => [...paths].some((path) => path.startsWith(line.slice(0, line.indexOf("(") + 1)));
    const written = /^\w+ (?:\w*(?:Settings|Options|File)|ClusterNode|PropertyRecord)\.\w+:/;
    const required = added.filter((line) => written.test(line) || (/^[^?]*\(\d\)(\.\w+)?:/.test(line) && isCall(line)));
    expect(required.filter((line) => !paths.has(pathOf(line)))).toEqual([]);
  });
});

test.each(Object.entries(PUBLIC.flags))("`%s` has the flags that it had", (command, flags) => {
  expect(heapcast(["help", command]).stdout.match(/(?<=^ {2}(?:-\w, )?)--?[\w-]+/gm)).toEqual(
    expect.arrayContaining(flags),
  );
});

test("a profile that was saved in version 1 opens whole, and can be estimated and advised on", async () => {
  const path = "test/fixtures/profile-v1.json";
  const profile = await loadProfile(join(ROOT, path));
  expect(profile.runs).toMatchObject(JSON.parse(read(path)).runs);
  expect(estimate(profile, { input: "36GB", splitMB: 128 }).map).toMatchObject({ tasks: 288, verdict: "fits" });
  expect(recommend(profile, { input: "36GB" }).after.verdict).toBe("fits");
});

test("a script that was saved in version 2 opens whole, with its stages", async () => {
  const path = "test/fixtures/profile-v2.json";
  const profile = await loadProfile(join(ROOT, path));
  expect(profile).toMatchObject({ formatVersion: 2, runs: JSON.parse(read(path)).runs });
  const { stages, vertices } = estimate(profile, { input: "36GB", splitMB: 128 });
  expect(stages.map(({ name }) => name)).toEqual(["scope-31", "scope-34", "scope-49"]);
  expect(vertices[0].tasks).toBe(288);
});
