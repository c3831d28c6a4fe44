import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { JDK8, ROOT, scratch } from "../node/scratch.ts";

export const BIN = join(ROOT, "build/dist/cli.cjs");

/** Runs the built command. */
export function heapcast(args, options = {}) {
  return spawnSync(process.execPath, [BIN, ...args], { encoding: "utf8", maxBuffer: 2 ** 28, ...options });
}

export function json(args, options) {
  const { status, stdout, stderr } = heapcast([...args, "--json"], options);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

/** Checks that the command exits 2 with one line, and returns the line. */
export function refusal(args, options) {
  const { status, stdout, stderr } = heapcast(args, options);
  expect({ status, stdout }, stderr).toEqual({ status: 2, stdout: "" });
  expect(stderr).toMatch(/^heapcast: .*\n$/);
  return stderr;
}

/** Starts the command. `ended` gives its exit and what it wrote to standard error. */
export function start(args, options = {}) {
  const child = spawn(process.execPath, [BIN, ...args], options);
  onTestFinished(() => void child.kill("SIGKILL"));
  let stderr = "";
  child.stderr.on("data", (chunk) => (stderr += chunk));
  return { child, ended: once(child, "close").then(([status, signal]) => ({ status, signal, stderr })) };
}

/** A copy of the JDK 8 run, with its job XML edited. */
export function editedRun(edit) {
  const folder = scratch();
  cpSync(JDK8, folder, { recursive: true });
  const path = join(folder, "job_1798000000000_0001_conf.xml");
  writeFileSync(path, edit(readFileSync(path, "utf8")));
  return folder;
}

export function xml(properties, extra = "") {
  const escape = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  const entries = Object.entries(properties).map(
    ([name, value]) => `<property><name>${name}</name><value>${escape(value)}</value>${extra}</property>`,
  );
  return `<?xml version="1.0"?>\n<configuration>${entries.join("\n")}</configuration>\n`;
}
