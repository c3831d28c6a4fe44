// What programs and stored files of an earlier release rely on. Add to these lists, and never take from them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { estimate, recommend } from "../src/index.ts";
import { loadProfile } from "../src/node/index.ts";
import { heapcast } from "./cli/heapcast.ts";
import { ROOT } from "./node/scratch.ts";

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
