import { describe, expect, it } from "vitest";
import { parseInputSize, parseSizeMB } from "../../src/config/index.ts";

describe("parseInputSize", () => {
  it.each([
    ["36GB", { bytes: 36 * 2 ** 30 }],
    ["1.5t", { bytes: 1.5 * 2 ** 40 }],
    [" 2 MiB ", { bytes: 2 ** 21 }],
    ["500B", { bytes: 500 }],
    ["10x", { factor: 10 }],
    [".5X", { factor: 0.5 }],
  ])("reads %j", (text, size) => expect(parseInputSize(text, "--input")).toEqual(size));

  it("refuses a bare number", () => expect(() => parseInputSize("36", "--input")).toThrow("Write 36GB"));

  it.each(["", "0GB", "0x", "-1g", "1,5g", "1e3g", "GB", "3 apples", "9999PB"])("refuses %j", (text) => {
    expect(() => parseInputSize(text, "--input")).toThrow(/^--input: /);
  });
});

describe("parseSizeMB", () => {
  it.each([
    ["200", 200],
    ["512m", 512],
    ["2g", 2048],
    ["1.5GB", 1536],
    ["2GiB", 2048],
    ["512k", 0.5],
  ])("reads %j", (text, sizeMB) => expect(parseSizeMB(text, "--xmx")).toBe(sizeMB));

  it.each(["", "0", "-5", "2x", "lots"])("refuses %j", (text) => {
    expect(() => parseSizeMB(text, "--xmx")).toThrow(/^--xmx: /);
  });
});
