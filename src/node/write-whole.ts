import { open, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { writeFailure } from "./system-error.ts";

type Content = string | Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

/** Writes beside `path` and then renames, so that a failure or an abort leaves whatever was there before. */
export async function writeWhole(path: string, content: Content, signal?: AbortSignal): Promise<void> {
  try {
    const existing = await stat(path).catch(() => null);
    // A rename would replace a device or a pipe with a plain file.
    if (existing && !existing.isFile()) return await writeFile(path, content, { signal });

    const target = existing ? await realpath(path) : path;
    const temporary = join(dirname(target), `.heapcast-${crypto.randomUUID()}.tmp`);
    const handle = await open(temporary, "wx", existing?.mode);
    try {
      try {
        await writeFile(handle, content, { signal });
        await handle.sync();
      } finally {
        await handle.close();
      }
      signal?.throwIfAborted();
      await rename(temporary, target);
    } catch (error) {
      await rm(temporary, { force: true });
      throw error;
    }
  } catch (error) {
    throw writeFailure(path, error);
  }
}
