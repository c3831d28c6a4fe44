import { stat } from "node:fs/promises";
import { writeWhole } from "../node/write-whole.ts";
import { HeapcastError } from "../util/errors.ts";
import { interruptible } from "./interrupt.ts";
import { print, printAll } from "./output.ts";

/** The file that `-o` names, or null for standard output. */
export function outputPath(flag: string | undefined): string | null {
  if (flag === "") throw new HeapcastError("invalid-setting", "-o: the path is empty. Name a file.");
  return flag === undefined || flag === "-" ? null : flag;
}

/** Writes a result to a file, whole or not at all, or to standard output. */
export function save(path: string | null, content: string | AsyncIterable<Uint8Array>): Promise<void> {
  if (path !== null) return interruptible((signal) => writeWhole(path, content, signal));
  return typeof content === "string" ? print(content) : printAll(content);
}

export async function refuseOverwrite(path: string | null, inputs: readonly string[]): Promise<void> {
  const target = path === null ? null : await stat(path, { bigint: true }).catch(() => null);
  if (!target?.isFile()) return;
  for (const input of inputs) {
    const source = await stat(input, { bigint: true }).catch(() => null);
    if (source?.dev === target.dev && source.ino === target.ino) {
      throw new HeapcastError("invalid-setting", `-o: ${path} is one of the inputs. Write to another file.`);
    }
  }
}
