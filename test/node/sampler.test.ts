import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import fc from "fast-check";
import { expect, test } from "vitest";
import { drawFiles, drawSplits, readRanges } from "../../src/node/sampler.ts";
import { shuffled } from "../../src/node/shuffle.ts";
import { findTextFiles } from "../../src/node/text-files.ts";
import { scratch } from "./scratch.ts";

const draw = async (paths, options) => text(readRanges(await drawSplits(await findTextFiles(paths, {}), options)));

test("a sample is whole lines in their order, none twice, within the limit; a large limit takes all", async () => {
  const folder = scratch();
  const file = fc.record({ widths: fc.array(fc.nat(40), { minLength: 1, maxLength: 20 }), terminated: fc.boolean() });
  const files = fc.array(file, { minLength: 1, maxLength: 3 });
  const sizes = [fc.integer({ min: 5, max: 200 }), fc.integer({ min: 1, max: 900 }), fc.nat()];
  const property = fc.asyncProperty(files, ...sizes, async (files, splitBytes, limitBytes, seed) => {
    const all = [];
    const paths = files.map(({ widths, terminated }, index) => {
      const lines = widths.map((width, line) => `${index}.${line}${"x".repeat(width)}`);
      all.push(...lines);
      writeFileSync(join(folder, `${index}`), lines.join("\n") + (terminated ? "\n" : ""));
      return join(folder, `${index}`);
    });
    const sample = await draw(paths, { splitBytes, limitBytes, seed });
    expect(sample.length).toBeLessThanOrEqual(limitBytes);
    const drawn = new Set(sample.split("\n"));
    expect(sample).toBe(all.flatMap((line) => (drawn.has(line) ? `${line}\n` : [])).join(""));
    expect(await draw(paths, { splitBytes, limitBytes: 1e6, seed })).toBe(`${all.join("\n")}\n`);
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test("lines longer than the read window stay whole", async () => {
  const lines = ["a", "b", "c", "d"].map((letter) => `${letter.repeat(50_000)}\n`);
  const folder = scratch({ data: lines.join("") });
  const sample = await draw([folder], { splitBytes: 150_000, limitBytes: 60_000, seed: 3 });
  expect(lines).toContain(sample);
});

test("a shuffle is a permutation, and neighbouring seeds favour no first pick", () => {
  expect([...shuffled(50, 7)].sort((a, b) => a - b)).toEqual([...Array(50).keys()]);
  const firsts = [0, 0, 0, 0];
  for (let seed = 0; seed < 1000; seed++) firsts[shuffled(4, seed).next().value]++;
  expect(Math.min(...firsts)).toBeGreaterThan(200);
});

test("files are drawn until no other fits", () => {
  const files = [5, 5, 5, 5, 100, 0].map((bytes, index) => ({ path: `/${index}`, bytes }));
  expect(drawFiles(files, 17, 1).map((file) => file.bytes)).toEqual([5, 5, 5]);
});
