import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readdirSync, realpathSync, renameSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { DATASETS, type DataKind, type DataSize } from "./apps.ts";

export const LAB_SOURCE = dirname(fileURLToPath(import.meta.url));
/** Jars, JDK 8, data and raw logs: about 20 GB, all of which can be made again. */
export const LAB_HOME = process.env.HEAPCAST_LAB ?? join(tmpdir(), "heapcast-lab");
export const CLASSPATH = `${LAB_HOME}/classes:${LAB_HOME}/jars/*`;

export function javaHome(jdk: 8 | 17): string {
  if (jdk === 8) return join(LAB_HOME, "jdk8");
  const javac = (): string => execFileSync("sh", ["-c", "command -v javac"], { encoding: "utf8" }).trim();
  return (process.env.JAVA17_HOME ??= dirname(dirname(realpathSync(javac()))));
}

export function dataFile(kind: DataKind | "pages", size: DataSize): string {
  return join(LAB_HOME, "data", `${kind}-${size}.txt`);
}

function run(command: string, ...args: string[]): void {
  execFileSync(command, args, { stdio: "inherit", cwd: LAB_SOURCE });
}

function generate(kind: DataKind | "pages", size: DataSize, sizeMB: number, seed: number): void {
  const file = dataFile(kind, size);
  if (existsSync(file)) return;
  run(`${javaHome(17)}/bin/java`, "-cp", CLASSPATH, "lab.Generate", kind, `${file}.part`, `${sizeMB}`, `${seed}`);
  renameSync(`${file}.part`, file);
}

/** The start of a big input, in whole lines. */
export function partOfData(kind: DataKind, sizeMB: number): string {
  const file = join(LAB_HOME, "data", `${kind}-${sizeMB}MB.txt`);
  if (existsSync(file)) return file;
  copyFileSync(dataFile(kind, "big"), `${file}.part`);
  run("truncate", "-s", `<${sizeMB}M`, `${file}.part`);
  run("sed", "-i", "$d", `${file}.part`);
  renameSync(`${file}.part`, file);
  return file;
}

/** Fetches Hadoop and JDK 8, compiles the applications and generates their data, skipping what is there. */
export function setUp(): void {
  for (const folder of ["classes", "data", "raw"]) mkdirSync(join(LAB_HOME, folder), { recursive: true });
  if (!existsSync(join(LAB_HOME, "jars"))) {
    const part = join(LAB_HOME, "jars.part");
    run("mvn", "-q", "-B", "dependency:copy-dependencies", "-DincludeScope=runtime", `-DoutputDirectory=${part}`);
    renameSync(part, join(LAB_HOME, "jars"));
  }
  if (!existsSync(`${javaHome(8)}/bin/java`)) {
    run("micromamba", "create", "-y", "-q", "-p", javaHome(8), "-c", "conda-forge", "openjdk=8");
  }
  const sources = readdirSync(join(LAB_SOURCE, "java"), { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".java"))
    .map((file) => join("java", file));
  run(`${javaHome(8)}/bin/javac`, "-nowarn", "-proc:none", "-cp", CLASSPATH, "-d", `${LAB_HOME}/classes`, ...sources);
  generate("pages", "big", 100, 3);
  for (const [kind, sizesMB] of Object.entries(DATASETS)) {
    generate(kind as DataKind, "sample", sizesMB.sample, 1);
    generate(kind as DataKind, "big", sizesMB.big, 2);
  }
}
