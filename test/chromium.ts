import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { describe } from "vitest";

const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => join(folder, name)))
  .find(existsSync);
if (!executablePath && process.env.CI) throw new Error("CI needs chromium on PATH.");
if (!executablePath) console.warn("The browser tests are skipped: there is no chromium on PATH.");

export const describeInChromium = describe.skipIf(!executablePath);
export const launch = () =>
  chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"] });
