import { open, type FileHandle } from "node:fs/promises";
import { HeapcastError } from "../util/errors.ts";
import { reading } from "./system-error.ts";
import { findFiles, refuseUrl, type FoundFile } from "./walk.ts";

const NEWLINE = 0x0a;
const WINDOW_BYTES = 16 * 1024;

const UNPACK = "Unpack it first, or pick whole files with --input-listing";
const WHOLE_FILES = "Pick whole files with --input-listing instead";
const SIGNATURES: [start: Buffer, what: string, cure: string][] = [
  [Buffer.from([0x1f, 0x8b]), "is gzipped, so it cannot be split", UNPACK],
  [Buffer.from([0x28, 0xb5, 0x2f, 0xfd]), "is compressed with zstd", UNPACK],
  [Buffer.from("BZh91AY"), "is compressed with bzip2", UNPACK],
  [Buffer.from("SEQ\x06"), "is a SequenceFile, not text", WHOLE_FILES],
];

export async function withFile<T>(path: string, use: (handle: FileHandle) => Promise<T>): Promise<T> {
  return reading(path, async () => {
    const handle = await open(path);
    try {
      return await use(handle);
    } finally {
      await handle.close();
    }
  });
}

async function readWindow(handle: FileHandle, fromByte: number, toByte: number): Promise<Buffer> {
  const { buffer, bytesRead } = await handle.read(Buffer.alloc(toByte - fromByte), 0, toByte - fromByte, fromByte);
  return buffer.subarray(0, bytesRead);
}

/** The offset just after the first newline in `[fromByte, toByte)`, or null. */
export async function afterFirstNewline(handle: FileHandle, fromByte: number, toByte: number): Promise<number | null> {
  for (let at = fromByte; at < toByte; at += WINDOW_BYTES) {
    const index = (await readWindow(handle, at, Math.min(at + WINDOW_BYTES, toByte))).indexOf(NEWLINE);
    if (index >= 0) return at + index + 1;
  }
  return null;
}

/** The offset just after the last newline in `[fromByte, toByte)`, or null. */
export async function afterLastNewline(handle: FileHandle, fromByte: number, toByte: number): Promise<number | null> {
  for (let end = toByte; end > fromByte; end -= WINDOW_BYTES) {
    const at = Math.max(fromByte, end - WINDOW_BYTES);
    const index = (await readWindow(handle, at, end)).lastIndexOf(NEWLINE);
    if (index >= 0) return at + index + 1;
  }
  return null;
}

async function requireText({ path, regular }: FoundFile): Promise<void> {
  if (!regular) {
    throw new HeapcastError("unreadable", `${path} is a pipe or device, and sampling must seek. Save it to a file.`);
  }
  const head = await withFile(path, (handle) => readWindow(handle, 0, 1024));
  const [, what, cure] = SIGNATURES.find(([start]) => head.subarray(0, start.length).equals(start)) ?? [];
  if (what !== undefined) throw new HeapcastError("unknown-format", `${path} ${what}. ${cure}.`);
  if (head.includes(0)) throw new HeapcastError("unknown-format", `${path} is not plain text. ${WHOLE_FILES}.`);
}

/** The text files under `paths` that a job would read: like Hadoop, it leaves out names that start with `_` or `.`. */
export async function findTextFiles(paths: readonly string[], warn: (message: string) => void): Promise<FoundFile[]> {
  for (const path of paths) refuseUrl(path, "Save the output of `hdfs dfs -ls -R` and give it as --input-listing.");
  const found = await findFiles(paths, { skip: /^[._]/, warn });
  for (const file of found) await requireText(file);
  const files = found.filter((file) => file.sizeBytes > 0);
  if (files.length === 0) {
    throw new HeapcastError("empty-input", `${paths.join(", ")}: no text there. Give the job's input files.`);
  }
  return files;
}
