import { execFileSync, spawn, type ChildProcess } from "node:child_process";
import { closeSync, openSync, readdirSync, readFileSync } from "node:fs";
import { javaHome, LAB_HOME } from "./setup.ts";

// A NodeManager that is asked to stop waits for a ResourceManager that is gone, so JVMs are killed outright.
const running = new Set<ChildProcess>();
process.on("exit", () => running.forEach((child) => child.kill("SIGKILL")));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

export interface JavaProcess {
  ended: Promise<void>;
  stop: () => void;
}

/** Starts a JVM with a plain environment: YARN's malloc setting, and the JVM_PID that Hadoop's memory counters need. */
export function startJava(jdk: 8 | 17, args: string[], outputFile: string, timeoutMs?: number): JavaProcess {
  const output = openSync(outputFile, "a");
  const env = { PATH: "/usr/bin:/bin", JAVA_HOME: javaHome(jdk), HADOOP_HOME: LAB_HOME, MALLOC_ARENA_MAX: "4" };
  const child = spawn("sh", ["-c", 'JVM_PID=$$ exec "$JAVA_HOME/bin/java" "$@"', "java", ...args], {
    env,
    cwd: LAB_HOME,
    stdio: ["ignore", output, output],
    timeout: timeoutMs,
    killSignal: "SIGKILL",
  });
  closeSync(output);
  running.add(child);
  const ended = new Promise<void>((resolve) => child.on("exit", () => resolve(void running.delete(child))));
  return { ended, stop: () => void child.kill("SIGKILL") };
}

/** Splits printed options as a shell does when a user pastes them. */
export function pasted(options: string): string[] {
  return execFileSync("sh", ["-c", `printf '%s\\n' ${options}`], { encoding: "utf8" })
    .trim()
    .split("\n");
}

/** The JVMs whose command line has all of these words, with their memory by the kernel's names, such as VmRSS. */
export function findJvms(...words: string[]): { pid: number; memoryMB: Record<string, number> }[] {
  return readdirSync("/proc").flatMap((name) => {
    try {
      const command = /^\d+$/.test(name) ? readFileSync(`/proc/${name}/cmdline`, "utf8") : "";
      if (!/^[^\0]*\/java\0/.test(command) || !words.every((word) => command.includes(word))) return [];
      const sizes = [...readFileSync(`/proc/${name}/status`, "utf8").matchAll(/^(Vm\w+):\s+(\d+) kB/gm)];
      return { pid: Number(name), memoryMB: Object.fromEntries(sizes.map(([, key, kB]) => [key!, Number(kB) / 1024])) };
    } catch {
      // It ended while it was being read.
      return [];
    }
  });
}
