import { systemCode, writeFailure } from "../node/system-error.ts";
import { printable } from "../text/format.ts";

/** The reader of standard output has gone, as `head` does. That is an end, not an error. */
export class PipeClosed extends Error {}

/** Writes to standard output, and settles once the system has taken the bytes, which gives back-pressure. */
export function print(chunk: string | Uint8Array): Promise<void> {
  return new Promise((resolve, reject) => {
    process.stdout.write(chunk, (error) => {
      if (!error) resolve();
      else if (["EPIPE", "ECONNRESET"].includes(systemCode(error) ?? "")) reject(new PipeClosed());
      else reject(writeFailure("standard output", error));
    });
  });
}

export async function printAll(chunks: AsyncIterable<string | Uint8Array>): Promise<void> {
  for await (const chunk of chunks) await print(chunk);
}

/** Writes one line to standard error. */
export function tell(label: string, message: string): void {
  process.stderr.write(`${label}: ${printable(message)}\n`);
}

export const warn = (message: string): void => tell("warning", message);
export const note = (message: string): void => tell("note", message);
