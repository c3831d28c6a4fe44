import { once } from "node:events";
import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../node/scratch.ts";
import { heapcast, refusal, start } from "./heapcast.ts";

const RECORDING = "Timestamp S0C EU\n 1.5 0.0 4096.0\n 1.8 0.0 5120.0\n";
const PRINT = `process.stdout.write(${JSON.stringify(RECORDING)});`;

/** Spawn options whose PATH holds only a jstat that runs the given script. */
function withJstat(script) {
  const bin = scratch({ jstat: `#!${process.execPath}\n${script}` });
  chmodSync(join(bin, "jstat"), 0o755);
  return { cwd: scratch(), env: { PATH: bin } };
}

test("a JVM is recorded until it ends", () => {
  const options = withJstat(`require("fs").writeFileSync("args", process.argv.slice(2).join(" ")); ${PRINT}`);
  const { status, stderr } = heapcast(["monitor", "--pid", "4242", "--interval", "2s", "-o", "jstat.txt"], options);
  expect(status).toBe(0);
  expect(readFileSync(join(options.cwd, "args"), "utf8")).toMatch(/-gc -t 4242 2000ms$/);
  expect(readFileSync(join(options.cwd, "jstat.txt"), "utf8")).toBe(RECORDING);
  expect(stderr).toContain("Recorded 2 readings in jstat.txt");
});

test("what jstat says as the JVM ends stays out of the recording", () => {
  const options = withJstat(`${PRINT} console.log("Target JVM terminated"); process.exitCode = 1;`);
  expect(heapcast(["monitor", "--pid", "4242"], options)).toMatchObject({ status: 0, stdout: RECORDING });
});

test("Ctrl-C stops jstat and keeps what was recorded", async () => {
  const options = withJstat(`${PRINT} setTimeout(() => {}, 120_000);`);
  const { child, ended } = start(["monitor", "--pid", "4242", "-o", "jstat.txt"], options);
  await once(child.stderr, "data");
  child.kill("SIGINT");
  expect((await ended).status).toBe(0);
  expect(readdirSync(options.cwd)).toEqual(["jstat.txt"]);
  expect(readFileSync(join(options.cwd, "jstat.txt"), "utf8")).toBe(RECORDING);
});

test("a JVM that jstat cannot find leaves no file", () => {
  const options = withJstat(`console.error("4242 not found"); process.exitCode = 1;`);
  expect(refusal(["monitor", "--pid", "4242", "-o", "jstat.txt"], options)).toMatch(/--pid 4242.*4242 not found.*jps/);
  expect(readdirSync(options.cwd)).toEqual([]);
});

test.each([
  [["--pid", "4242"], "JAVA_HOME"],
  [["--pid", "4242@localhost"], "--pid"],
  [["--pid", "4242", "--interval", "soon"], "--interval"],
  [["--pid", "4242", "--json"], "--json"],
  [["--jdk", "17", "--interval", "1s"], "--pid"],
])("%j without jstat is refused, naming %s", (args, word) => {
  expect(refusal(["monitor", ...args], { env: { PATH: scratch() } })).toContain(word);
});
