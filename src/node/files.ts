import { createReadStream } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { HeapcastError } from "../errors.ts";
import type { InputFile } from "../read/types.ts";
import { reading } from "./system-error.ts";
import { findFiles, refuseUrl, skipped, type FoundFile } from "./walk.ts";

const MB = 1024 * 1024;
/** A little under the longest string that V8 can make, since most formats are read as text. */
const FILE_LIMIT_MB = 500;
const TOTAL_LIMIT_MB = 4096;

export interface LoadedFiles {
  files: InputFile[];
  warnings: string[];
}

function tooLarge(name: string): HeapcastError {
  const message = `${name} is over ${FILE_LIMIT_MB} MB, too large for a log. Give only the job's history, XML and logs.`;
  return new HeapcastError("too-large", message);
}

/** Reads a stream whose length is not known beforehand. */
export async function readStream(name: string, stream: AsyncIterable<Uint8Array>): Promise<InputFile> {
  const chunks: Uint8Array[] = [];
  let sizeBytes = 0;
  await reading(name, async () => {
    for await (const chunk of stream) {
      sizeBytes += chunk.length;
      if (sizeBytes > FILE_LIMIT_MB * MB) throw tooLarge(name);
      chunks.push(chunk);
    }
  });
  return { name, bytes: Buffer.concat(chunks) };
}

async function readFound({ path, sizeBytes, regular }: Omit<FoundFile, "named">): Promise<InputFile> {
  if (!regular) return readStream(path, createReadStream(path));
  if (sizeBytes > FILE_LIMIT_MB * MB) throw tooLarge(path);
  return { name: path, bytes: await reading(path, () => readFile(path)) };
}

/** Reads one file or pipe. A folder is refused. */
export async function loadFile(path: string): Promise<InputFile> {
  refuseUrl(path, "Download the file and give its path.");
  const stats = await reading(path, () => stat(path));
  return readFound({ path, sizeBytes: stats.size, regular: stats.isFile() });
}

/** Reads files and whole folders. Trouble with a named path is an error; inside a folder it is a warning. */
export async function loadFiles(paths: readonly string[]): Promise<LoadedFiles> {
  for (const path of paths) {
    refuseUrl(path, "Download the job's .jhist file and its _conf.xml, as with `hdfs dfs -get`, and give their paths.");
  }
  const warnings: string[] = [];
  // Hidden entries include the .crc file that Hadoop writes beside each download.
  const found = await findFiles(paths, { skip: /^\./, warn: (message) => warnings.push(message) });
  if (found.length === 0 && paths.length > 0) {
    const message = `${paths.join(", ")}: no files there. Give a job's .jhist file or its container log folders.`;
    throw new HeapcastError("empty-input", [message, ...warnings.slice(0, 1)].join(" "));
  }

  const totalMB = found.reduce((sum, { sizeBytes }) => sum + (sizeBytes > FILE_LIMIT_MB * MB ? 0 : sizeBytes / MB), 0);
  if (totalMB > TOTAL_LIMIT_MB) {
    const message = `${paths.join(", ")}: over ${TOTAL_LIMIT_MB / 1024} GB of files. Give only the folder of one job.`;
    throw new HeapcastError("too-large", message);
  }

  const files: InputFile[] = [];
  let firstFailure: unknown;
  for (const file of found) {
    try {
      files.push(await readFound(file));
    } catch (error) {
      if (file.named) throw error;
      warnings.push(skipped(error));
      firstFailure ??= error;
    }
  }
  if (files.length === 0 && firstFailure !== undefined) throw firstFailure;
  return { files, warnings };
}
