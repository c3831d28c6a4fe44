import { execFileSync } from "node:child_process";
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeWhole } from "../../src/node/write-whole.ts";
import { scratch } from "./scratch.ts";

test("a failure midway leaves the old file and no temporary one", async () => {
  const folder = scratch({ out: "old" });
  async function* content() {
    yield "half";
    throw new Error("the source broke");
  }
  await expect(writeWhole(join(folder, "out"), content())).rejects.toThrow("the source broke");
  expect(readdirSync(folder)).toEqual(["out"]);
  expect(readFileSync(join(folder, "out"), "utf8")).toBe("old");
});

test("an abort midway leaves nothing", async () => {
  const folder = scratch();
  const controller = new AbortController();
  async function* content() {
    yield "half";
    controller.abort();
  }
  await expect(writeWhole(join(folder, "out"), content(), controller.signal)).rejects.toThrow();
  expect(readdirSync(folder)).toEqual([]);
});

test("a link stays a link, and a private file stays private", async () => {
  const folder = scratch({ target: "old" });
  chmodSync(join(folder, "target"), 0o600);
  symlinkSync("target", join(folder, "link"));
  await writeWhole(join(folder, "link"), "new");
  expect(lstatSync(join(folder, "link")).isSymbolicLink()).toBe(true);
  expect(readFileSync(join(folder, "target"), "utf8")).toBe("new");
  expect(statSync(join(folder, "target")).mode & 0o777).toBe(0o600);
});

test("a pipe is written to, not replaced", async () => {
  const pipe = join(scratch(), "pipe");
  execFileSync("mkfifo", [pipe]);
  const [text] = await Promise.all([readFile(pipe, "utf8"), writeWhole(pipe, "through")]);
  expect(text).toBe("through");
  expect(statSync(pipe).isFIFO()).toBe(true);
});

test("a path that cannot be written is named, with the cure", async () => {
  const folder = scratch();
  await expect(writeWhole(join(folder, "no/out"), "x")).rejects.toMatchObject({
    code: "write-failed",
    message: expect.stringMatching(/no\/out: its folder does not exist/),
  });
  await expect(writeWhole(folder, "x")).rejects.toThrow(/it is a folder/);
});
