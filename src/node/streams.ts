import type { InputFile } from "../model/files.ts";
import { HeapcastError } from "../util/errors.ts";
import { MB } from "../util/units.ts";
import { reading } from "./system-error.ts";

/** A little under the longest string that V8 can make, since most formats are read as text. */
export const FILE_LIMIT_MB = 500;

export function tooLarge(name: string): HeapcastError {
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
