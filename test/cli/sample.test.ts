import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { scratch } from "../node/scratch.ts";
import { heapcast, refusal } from "./heapcast.ts";

/** 64 KB of 16-byte lines. */
const lines = (tag) => Array.from({ length: 4096 }, (_, line) => `${tag}${String(line).padStart(14, "0")}\n`).join("");
const entry = (bytes, path) => `-rw-r--r--   3 me users ${bytes} 2024-01-01 00:00 ${path}\n`;
const LISTING = [0, 1, 2, 3, 4, 5, 6, 7].map((part) => entry(2 ** 29, `/data/part-${part}`)).join("");

test("a sample has the size asked for, repeats with its seed, and tells the whole input", () => {
  const cwd = scratch({ "data/a": lines("a"), "data/b": lines("b"), "data/_logs": lines("c") });
  const args = ["sample", "data", "--size", "16k", "--split", "1k"];
  const first = heapcast(args, { cwd });
  expect(first.stdout).toMatch(/^([ab]\d{14}\n){1024}$/);
  expect(first.stderr).toContain("--input 128KB");

  const seed = /--seed (\d+)/.exec(first.stderr)[1];
  expect(heapcast([...args, "--seed", seed, "-o", "out"], { cwd }).stdout).toBe("");
  expect(readFileSync(join(cwd, "out"), "utf8")).toBe(first.stdout);
  const [one, two] = ["1", "2"].map((seed) => heapcast([...args, "--seed", seed], { cwd }).stdout);
  expect(one).not.toBe(two);
});

test("files are picked from a listing", () => {
  const { stdout, stderr } = heapcast(["sample", "--input-listing", "-", "--size", "1.6GB"], { input: LISTING });
  expect(stdout).toMatch(/^(\/data\/part-\d\n){3}$/);
  expect(stderr).toContain("--input 4GB");
});

test.each([
  [["a.gz", "--size", "1k"], /a\.gz is gzipped.*Unpack/],
  [["binary", "--size", "1k"], /binary is not plain text/],
  [["empty", "--size", "1k"], /empty: no text/],
  [["missing", "--size", "1k"], /missing: no such file/],
  [["a", "--size", "5b"], /--size: no whole line/],
  [["a"], /--size/],
  [["-", "--size", "1k"], /standard input/],
  [["--size", "1k"], /--input-listing/],
  [["--input-listing", "listing", "--size", "1k"], /smallest is 512 MB/],
  [["--input-listing", "a", "--size", "1k"], /a: is not a file listing/],
])("%j is refused, and nothing is written", (args, message) => {
  const files = { a: lines("a"), "a.gz": gzipSync("a\n"), binary: "a\0b", empty: "", listing: LISTING };
  const cwd = scratch(files);
  expect(refusal(["sample", ...args, "-o", "out"], { cwd })).toMatch(message);
  expect(readdirSync(cwd).sort()).toEqual(Object.keys(files));
});

test("an input is never overwritten", () => {
  const cwd = scratch({ a: lines("a") });
  expect(refusal(["sample", ".", "--size", "1k", "-o", "a"], { cwd })).toContain("one of the inputs");
  expect(readFileSync(join(cwd, "a"), "utf8")).toBe(lines("a"));
});
