import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { filesOf } from "../../bench/lab/records.ts";
import { readProfile, readProperties, sweep } from "../../src/index.ts";
import { loadProfile } from "../../src/node/index.ts";
import { readRuns } from "../../src/read/index.ts";
import { example } from "../fixtures/samples.ts";
import { scratch } from "../node/scratch.ts";
import { errorOf, file, jhist } from "./files.ts";

const nested = (open, close) => open.repeat(5000) + close.repeat(5000);

test.each([
  ["a gzip bomb", () => ({ name: "a.gz", bytes: gzipSync(Buffer.alloc(80 * 2 ** 20)) }), /400 times its size/],
  ["large XML", () => file("a.xml", `<configuration>${"<a/>".repeat(9 * 2 ** 20)}</configuration>`), /32 MB of XML/],
  ["deep XML", () => file("a.xml", nested("<configuration>", "</configuration>")), /100 deep/],
  [
    "a deep profile",
    () => file("a.json", `{"formatVersion":1,"runs":[],"warnings":[],"x":${nested("[", "]")}}`),
    /100 deep/,
  ],
])("%s is refused by name", async (_, make, message) => {
  await expect(readProfile([make()])).rejects.toMatchObject({
    name: "HeapcastError",
    message: expect.stringMatching(message),
  });
});

test("entities that multiply are not expanded twice", () => {
  const entities = Array.from({ length: 20 }, (_, level) => `<!ENTITY e${level + 1} "${`&e${level};`.repeat(10)}">`);
  const text = `<!DOCTYPE configuration [<!ENTITY e0 "x">${entities.join("")}]><configuration><property><name>a</name><value>&e20;</value></property></configuration>`;
  expect(readProperties(file("a.xml", text))[0].value).toBe("&e19;".repeat(10));
});

test("a grid past the limit is refused before any of it is run", async () => {
  const values = Array.from({ length: 5000 }, (_, index) => index + 10);
  const profile = await example();
  expect(errorOf(() => sweep(profile, { sortMB: values, reducers: values, xmxMB: values, top: 1 })).code).toBe(
    "too-large",
  );
});

test("a binary history reads the same whatever chunks it comes in", () => {
  const whole = filesOf("every-source").find(({ name }) => name.endsWith(".jhist"));
  for (const size of [1, 7, 1000]) {
    const chunks = () =>
      Array.from({ length: Math.ceil(whole.bytes.length / size) }, (_, at) =>
        whole.bytes.subarray(at * size, (at + 1) * size),
      );
    expect(readRuns([{ name: whole.name, bytes: new Uint8Array(0), chunks }])).toEqual(readRuns([whole]));
  }
});

test("a history that is read from disk in chunks has every task", async () => {
  const events = Array.from({ length: 3000 }, (_, index) => [
    "MAP_ATTEMPT_FINISHED",
    { attemptId: `attempt_1_0001_m_${index}_0`, state: "é".repeat(1000) },
  ]);
  const path = join(scratch(), "large.jhist");
  writeFileSync(path, jhist(...events, ["JOB_FINISHED", { jobid: "job_1_0001" }]));
  expect(await loadProfile(path)).toMatchObject({ runs: [{ maps: 3000, status: "SUCCEEDED" }], warnings: [] });
});
