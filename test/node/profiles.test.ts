import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { readProfile } from "../../src/index.ts";
import { loadProfile, saveProfile } from "../../src/node/index.ts";
import { JDK8, scratch } from "./scratch.ts";

test("a saved profile opens as it was", async () => {
  const profile = await loadProfile(JDK8);
  expect(profile.runs).toMatchObject([{ maps: 2, reduces: 2 }]);
  const path = join(scratch(), "words.json");
  await saveProfile(path, profile);
  expect(await loadProfile([path])).toEqual(profile);
});

test.each([
  ["as saved", (text) => text],
  ["cut short", (text) => text.slice(0, 500)],
  ["of a later version", (text) => text.replace('"formatVersion": 1', '"formatVersion": 2')],
  ["with a damaged run", (text) => text.replace('"maps": 2', '"maps": "two"')],
  ["with no runs", (text) => JSON.stringify({ ...JSON.parse(text), runs: [] }, null, 2)],
  ["nested too deep", (text) => text.replace('"runs"', `"deep": ${"[".repeat(200)}${"]".repeat(200)}, "runs"`)],
])("a profile %s gives the same from disk as from memory", async (_, edit) => {
  const text = edit(`${JSON.stringify(await loadProfile(JDK8), null, 2)}\n`);
  const name = join(scratch({ "words.json": text }), "words.json");
  const outcome = (reading) => reading.catch(({ code, message }) => ({ code, message }));
  for (const options of [{}, { job: "another" }]) {
    const expected = await outcome(readProfile([{ name, bytes: Buffer.from(text) }], options));
    expect(await outcome(loadProfile(name, options))).toEqual(expected);
  }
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
