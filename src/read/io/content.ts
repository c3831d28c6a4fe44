import type { InputFile } from "../../model/files.ts";
import { ByteStream, joined } from "./stream.ts";

/** A file with its compression, encoding and line ends undone. */
export interface Content {
  name: string;
  /** Lines end in `\n`, and there is no byte order mark. */
  text: string;
  /** The gzip stream ended early or is damaged; `text` is what came before. */
  cutShort: boolean;
}

/** Just under the longest string that V8 can hold. */
const MOST_MB = 500;
const ESCAPE = "\u001b";
const COLOUR_CODE = new RegExp(String.raw`${ESCAPE}\[[\d;]{0,20}[mK]`, "g");

export const openFile = (file: InputFile): Content => readContent(new ByteStream(file));

export function readContent(stream: ByteStream): Content {
  const bytes = joined([...stream.chunks(MOST_MB)]);
  return { name: stream.name, text: tidy(decodeText(bytes)), cutShort: stream.cutShort };
}

/** The lines of a text, one at a time, without an array of them all. */
export function* splitLines(text: string): Generator<string> {
  for (let start = 0; start < text.length;) {
    const newline = text.indexOf("\n", start);
    const end = newline < 0 ? text.length : newline;
    yield text.slice(start, end);
    start = end + 1;
  }
}

/** Equal for two copies of a file, however each was named or compressed. The hash is FNV-1a. */
export function hashContent({ text }: Content): string {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return `${text.length}:${hash}`;
}

/** Undoes line ends, and what a copy from a terminal or a web page adds: colour codes and no-break spaces. */
function tidy(text: string): string {
  return text
    .replace(/\r{1,2}\n|\r/g, "\n")
    .replace(COLOUR_CODE, "")
    .replaceAll("\u00a0", " ");
}

function decodeText(bytes: Uint8Array): string {
  const utf16 = utf16Encoding(bytes);
  if (utf16) return new TextDecoder(utf16).decode(bytes);
  try {
    // Streaming lets a file end in the middle of a character.
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes, { stream: true });
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

/** Every format starts in ASCII, so without a byte order mark UTF-16 shows as alternating zero bytes. */
export function utf16Encoding([a, b, c, d]: Uint8Array): string | null {
  if ((a === 0xff && b === 0xfe) || (a && b === 0 && c && d === 0)) return "utf-16le";
  if ((a === 0xfe && b === 0xff) || (a === 0 && b && c === 0 && d)) return "utf-16be";
  return null;
}
