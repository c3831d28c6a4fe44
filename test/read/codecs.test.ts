import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { estimate, readProfile } from "../../src/index.ts";
import { EXAMPLE } from "../fixtures/samples.ts";
import { file } from "./files.ts";

/** The example, with this suffix on the file of each split. */
function sampleOf(suffix) {
  const names = readdirSync(EXAMPLE, { recursive: true }).filter((name) => /\.\w+$|syslog$/.test(name));
  return readProfile(
    names.map((name) => {
      const bytes = readFileSync(join(EXAMPLE, name));
      if (!name.endsWith("syslog")) return { name, bytes };
      return file(name, String(bytes).replace(/(?<=Processing split: \S+)(?=:\d+\+)/, suffix));
    }),
  );
}

test.each([
  [".bz2", [288, 72]],
  [".gz", [1536, 1536]],
])("36 GB like a sample in %s has %j maps at splits of 128 and 512 MB", async (suffix, maps) => {
  const profile = await sampleOf(suffix);
  expect([128, 512].map((splitMB) => estimate(profile, { input: "36GB", splitMB }).map.tasks)).toEqual(maps);
});

test.each([
  [".bz2", ".bz2", 8, false],
  [".bz2", ".txt", 8, true],
  [".bz2", ".gz", 1, false],
  [".txt", ".bz2", 8, true],
  [".gz", ".bz2", 8, false],
  [".txt", ".txt", 8, false],
])(
  "a sample in %s beside a listed GB of %s has %i maps; a note on compression: %s",
  async (sampled, listed, maps, noted) => {
    const inputFiles = [{ path: `/in/a${listed}`, bytes: 2 ** 30 }];
    const { map, assumptions } = estimate(await sampleOf(sampled), { inputFiles, splitMB: 128 });
    expect([map.tasks, assumptions.some((text) => text.includes("is compressed"))]).toEqual([maps, noted]);
  },
);
