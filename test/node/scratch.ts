import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const JDK8 = join(ROOT, "test/fixtures/pilot/words-jdk8-parallel");
export const JDK17 = join(ROOT, "test/fixtures/pilot/words-jdk17-g1");

/** A folder that holds the given files, and is removed when the test ends. */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "heapcast-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}
