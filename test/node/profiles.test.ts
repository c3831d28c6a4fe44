import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { loadProfile, saveProfile } from "../../src/node/index.ts";
import { JDK8, scratch } from "./scratch.ts";

test("a saved profile opens as it was", async () => {
  const profile = await loadProfile(JDK8);
  expect(profile.runs).toMatchObject([{ maps: 2, reduces: 2 }]);
  const path = join(scratch(), "words.json");
  await saveProfile(path, profile);
  expect(await loadProfile([path])).toEqual(profile);
});

test("gzipped files give the same tasks", async () => {
  const files = readdirSync(JDK8, { recursive: true }).filter((name) => statSync(join(JDK8, name)).isFile());
  const zipped = files.map((name) => [`${name}.gz`, gzipSync(readFileSync(join(JDK8, name)))]);
  const profile = await loadProfile(scratch(Object.fromEntries(zipped)));
  expect(profile.runs[0].tasks).toEqual((await loadProfile(JDK8)).runs[0].tasks);
});

test.each([[[]], [""], [undefined], [[1]]])("%j is refused as no source", async (sources) => {
  await expect(loadProfile(sources)).rejects.toMatchObject({ code: "empty-input" });
});

test("swapped arguments to saveProfile are refused", async () => {
  await expect(saveProfile({ runs: [] }, "words.json")).rejects.toMatchObject({ code: "invalid-setting" });
});
