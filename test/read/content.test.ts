import fc from "fast-check";
import { gzipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { openFile } from "../../src/read/io/content.ts";

const TEXT = "Größe 1\nline 2\n";
const open = (bytes: Uint8Array) => openFile({ name: "f", bytes });
const utf16 = (text: string) => Buffer.from(text, "utf16le");

describe("openFile", () => {
  it.each([
    ["UTF-8 with a byte order mark", Buffer.from(`\ufeff${TEXT}`)],
    ["UTF-16LE", utf16(`\ufeff${TEXT}`)],
    ["UTF-16BE", utf16(`\ufeff${TEXT}`).swap16()],
    ["UTF-16 with no byte order mark", utf16(TEXT)],
    ["Latin-1", Buffer.from(TEXT, "latin1")],
    ["CRLF", Buffer.from(TEXT.replaceAll("\n", "\r\n"))],
    ["colour codes and no-break spaces", Buffer.from(`\u001b[1;32m${TEXT.replaceAll(" ", "\u00a0")}\u001b[0m`)],
    ["gzip", gzipSync(Buffer.from(TEXT))],
    ["gzip twice over", gzipSync(gzipSync(Buffer.from(TEXT)))],
    ["gzip in two members", Buffer.concat(["Größe 1\n", "line 2\n"].map((part) => gzipSync(Buffer.from(part))))],
  ])("undoes %s", (_, bytes) => {
    expect(open(bytes)).toMatchObject({ text: TEXT, cutShort: false });
  });

  const long = Array.from({ length: 60_000 }, (_, i) => `line ${(i * 7919) % 100_003}\n`).join("");
  const compressed = gzipSync(Buffer.from(long));

  it("joins members that are longer than one chunk", () => {
    const { text, cutShort } = open(Buffer.concat([compressed, compressed, compressed]));
    expect([text === long.repeat(3), cutShort]).toEqual([true, false]);
  });

  it("gives the start of a gzip file that is cut short, and says so", () => {
    fc.assert(
      fc.property(fc.integer({ min: 2, max: compressed.length - 9 }), (length) => {
        const { text, cutShort } = open(compressed.subarray(0, length));
        expect([cutShort, long.startsWith(text)]).toEqual([true, true]);
        expect(text.length).toBeGreaterThanOrEqual(length - 200);
      }),
      { seed: 1, numRuns: 25 },
    );
  });

  it("notices a cut in a later member", () => {
    expect(open(Buffer.concat([compressed, compressed.subarray(0, 5000)])).cutShort).toBe(true);
  });
});
