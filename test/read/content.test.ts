import fc from "fast-check";
import { gzipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { readRuns } from "../../src/read/index.ts";
import { openFile } from "../../src/read/io/content.ts";
import { fixtureFiles } from "./files.ts";

const TEXT = "Größe 1\nline 2\n";
const open = (bytes: Uint8Array) => openFile({ name: "f", bytes });
const utf16 = (text: string) => Buffer.from(text, "utf16le");

describe("openFile", () => {
  it.each([
    ["UTF-8 with a byte order mark", Buffer.from(`\ufeff${TEXT}`)],
    ["UTF-16LE", utf16(`\ufeff${TEXT}`)],
    ["UTF-16BE", utf16(`\ufeff${TEXT}`).swap16()],
    ["CRLF", Buffer.from(TEXT.replaceAll("\n", "\r\n"))],
    ["colour codes and no-break spaces", Buffer.from(`\u001b[1;32m${TEXT.replaceAll(" ", "\u00a0")}\u001b[0m`)],
    ["gzip", gzipSync(Buffer.from(TEXT))],
    ["gzip twice over", gzipSync(gzipSync(Buffer.from(TEXT)))],
    ["gzip in two members", Buffer.concat(["Größe 1\n", "line 2\n"].map((part) => gzipSync(Buffer.from(part))))],
  ])("undoes %s", (_, bytes) => {
    expect(open(bytes)).toMatchObject({ text: TEXT, cutShort: false });
  });

  it.each([
    ["Windows-1252", (text) => Buffer.from(text, "latin1")],
    ["Windows-1252 with no-break spaces", (text) => Buffer.from(text.replaceAll(" ", "\u00a0"), "latin1")],
    ["Windows-1252, indented as on a web page,", (text) => Buffer.from(text.replaceAll("\t", "\u00a0 "), "latin1")],
    ["UTF-16LE with no byte order mark", utf16],
    ["UTF-16BE with no byte order mark", (text) => utf16(text).swap16()],
  ])("gives a log in %s the same figures", (_, encode) => {
    const { name, bytes } = fixtureFiles("read").find((each) => each.name.endsWith("console-2.x.txt"));
    expect(readRuns([{ name, bytes: encode(`Größe\n${bytes}`) }])).toEqual(readRuns([{ name, bytes }]));
  });

  it("shows a letter that is not UTF-8 as lost, and keeps the letters around it", () => {
    expect(open(Buffer.concat([Buffer.from("é "), Buffer.from("café 1", "latin1")])).text).toBe("é caf\ufffd 1");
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
