import { mkdirSync, symlinkSync, truncateSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { loadFile, loadFiles } from "../../src/node/files.ts";
import { scratch } from "./scratch.ts";

const names = (folder, { files }) => files.map((file) => relative(folder, file.name));

test("a folder is read depth first, by code point, without its hidden files", async () => {
  const folder = scratch({ b: "1", "a/z": "2", "a/.z.crc": "3", B: "4", ".git/config": "5" });
  const loaded = await loadFiles([folder]);
  expect(names(folder, loaded)).toEqual(["B", "a/z", "b"]);
  expect(loaded.files.map((file) => String(file.bytes))).toEqual(["4", "2", "1"]);
});

test("links are followed, but a loop ends and no file is read twice", async () => {
  const folder = scratch({ "run/log": "1", "elsewhere/log": "2" });
  symlinkSync(join(folder, "run"), join(folder, "run/loop"));
  symlinkSync(join(folder, "elsewhere"), join(folder, "run/more"));
  const loaded = await loadFiles([join(folder, "run"), join(folder, "run/log")]);
  expect(names(folder, loaded)).toEqual(["run/log", "run/more/log"]);
  expect(loaded.warnings).toEqual([]);
});

test("a broken link or a huge file is a warning in a folder, and an error when named", async () => {
  const folder = scratch({ log: "1", huge: "" });
  symlinkSync(join(folder, "gone"), join(folder, "broken"));
  symlinkSync(join(folder, "self"), join(folder, "self"));
  truncateSync(join(folder, "huge"), 600 * 2 ** 20);
  const loaded = await loadFiles([folder]);
  expect(names(folder, loaded)).toEqual(["log"]);
  expect(loaded.warnings.join("\n")).toMatch(/broken: no such file.*\n.*self: .*loop.*\n.*huge is over 500 MB/);
  await expect(loadFiles([join(folder, "broken")])).rejects.toMatchObject({ code: "not-found" });
  await expect(loadFiles([join(folder, "huge")])).rejects.toMatchObject({ code: "too-large" });
});

test("an empty folder is refused by name", async () => {
  const folder = join(scratch(), "empty");
  mkdirSync(folder);
  await expect(loadFiles([folder])).rejects.toMatchObject({
    code: "empty-input",
    message: expect.stringContaining(folder),
  });
});

test("a URL is refused with the cure, and without its password", async () => {
  const error = await loadFiles(["hdfs://me:hunter2@localhost/jobhistory"]).catch((error) => error);
  expect(error.message).toMatch(/URL.*Download.*\.jhist/);
  expect(error.message).not.toContain("hunter2");
});

test("a folder is refused where one file is wanted", async () => {
  await expect(loadFile(scratch())).rejects.toThrow(/it is a folder/);
});
