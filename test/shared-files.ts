// Real files from other projects, with their right readings. Their licences keep them out of this repository, so the
// tests that use them are skipped unless they lie beside the checkout.

import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { describe, it } from "vitest";

const FOLDER = fileURLToPath(new URL("../../shared/files/", import.meta.url));
const present = existsSync(`${FOLDER}expected.json`);

export const sharedFile = (name: string) => ({ name, bytes: readFileSync(FOLDER + name) });

/** The names and expected readings of the files whose names match. */
export function sharedCases(pattern: RegExp) {
  const expected = JSON.parse(readFileSync(`${FOLDER}expected.json`, "utf8"));
  const files: Record<string, ReturnType<typeof JSON.parse>> = expected.files ?? expected;
  return Object.entries(files).filter(([name]) => pattern.test(name));
}

export function describeShared(title: string, body: () => void) {
  describe(title, present ? body : () => it.skip("skipped: there is no ../shared/files beside the checkout"));
}
