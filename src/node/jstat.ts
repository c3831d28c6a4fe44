import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { HeapcastError } from "../util/errors.ts";
import { systemCode } from "./system-error.ts";

const HEADER = /^\s*Timestamp\s/;
const ROW = /^\s*\d+[.,]\d+\s/;

/** The jstat of JAVA_HOME, unless one is on the PATH. */
function findJstat(): string {
  const name = process.platform === "win32" ? "jstat.exe" : "jstat";
  const folders = (process.env.PATH ?? "").split(process.platform === "win32" ? ";" : ":");
  if (process.env.JAVA_HOME) folders.push(join(process.env.JAVA_HOME, "bin"));
  const found = folders.map((folder) => folder && join(folder, name)).find((path) => path && existsSync(path));
  if (found) return found;
  throw new HeapcastError("not-found", "--pid needs jstat, which is part of the JDK. Put it on PATH or set JAVA_HOME.");
}

/**
 * Yields the lines of `jstat -gc -t` for a local JVM until the JVM ends or `stop` fires. Nothing is yielded before the
 * first row, so a JVM that cannot be watched leaves no output.
 */
export async function* recordJstat(pid: number, intervalMs: number, stop: AbortSignal): AsyncGenerator<string> {
  const path = findJstat();
  // jstat writes its numbers in the user's locale.
  const child = spawn(path, ["-J-Duser.language=en", "-gc", "-t", String(pid), `${intervalMs}ms`], {
    stdio: ["ignore", "pipe", "pipe"],
  });
  let complaint = "";
  const ended = new Promise<void>((resolve) => {
    child.on("close", () => resolve());
    child.on("error", (error) => {
      complaint = `${path} would not start (${systemCode(error) ?? error.message})`;
      resolve();
    });
  });
  const complain = (text: string): void => {
    if (!text.startsWith("Picked up ")) complaint ||= text.trim();
  };
  createInterface({ input: child.stderr }).on("line", complain);
  const kill = (): void => void child.kill();
  stop.addEventListener("abort", kill);
  process.on("exit", kill);

  try {
    let header = "";
    let rows = 0;
    for await (const line of createInterface({ input: child.stdout })) {
      if (HEADER.test(line)) header = `${line}\n`;
      else if (header && ROW.test(line)) yield `${rows++ === 0 ? header : ""}${line}\n`;
      else complain(line);
    }
    await ended;
    if (rows > 0) return;
    if (stop.aborted) throw new HeapcastError("aborted", "Stopped before the first reading.");
    throw new HeapcastError(
      "unreadable",
      `--pid ${pid}: jstat could not watch it${complaint && `: ${complaint}`}. ` +
        "Give the id of a running JVM (see jps), and run as the user who owns it.",
    );
  } finally {
    stop.removeEventListener("abort", kill);
    process.off("exit", kill);
    kill();
  }
}
