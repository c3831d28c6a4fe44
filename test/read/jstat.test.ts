import { describe, expect, it } from "vitest";
import { readRuns } from "../../src/read/index.ts";
import { readJstat } from "../../src/read/jvm/jstat.ts";
import { errorOf, file } from "./files.ts";

const HEADER = "Timestamp S0C S1C S0U S1U EC EU OC OU MC MU CCSC CCSU YGC YGCT FGC FGCT CGC CGCT GCT";
const ROW = "1.5 10.0 10.0 2.0 0.0 80.0 40.5 200.0 100.0 30.0 20.0 - - 3 0.250 1 0.500 - - 0.750";

describe("readJstat", () => {
  it.each([ROW, ROW.replaceAll(".", ",")])("reads %s in bytes", (row) => {
    expect(readJstat(`${HEADER}\n${row}\n`).jstat.rows).toEqual([
      {
        uptimeSeconds: 1.5,
        edenUsedBytes: 41_472,
        edenCapacityBytes: 81_920,
        survivorUsedBytes: 2048,
        survivorCapacityBytes: 20_480,
        oldUsedBytes: 102_400,
        oldCapacityBytes: 204_800,
        metaspaceUsedBytes: 20_480,
        metaspaceCapacityBytes: 30_720,
        youngCollections: 3,
        youngSeconds: 0.25,
        fullCollections: 1,
        fullSeconds: 0.5,
      },
    ]);
  });

  it("passes over repeated headers and messages, and counts a row that is cut short", () => {
    const { jstat, brokenRows } = readJstat([HEADER, ROW, HEADER, ROW, "4242 not found", ROW.slice(0, 30)].join("\n"));
    expect([jstat.rows.length, brokenRows]).toEqual([2, 1]);
  });

  it.each(["\ufffd", "?", "NaN"])("reads %s as a counter that the JVM lacks", (mark) => {
    expect(readJstat(`${HEADER}\n${ROW.replaceAll("-", mark)}\n`)).toEqual(readJstat(`${HEADER}\n${ROW}\n`));
  });

  it.each([
    [ROW.replace(/\d/g, (digit) => "٠١٢٣٤٥٦٧٨٩"[digit]), "not plain numbers"],
    [ROW.replaceAll(".", "٫"), "not plain numbers"],
    ["プロセスが見つかりません", "no rows of numbers"],
    [ROW.slice(0, 30), "cut short"],
  ])("says of %s: %s", (row, words) => {
    expect(errorOf(() => readRuns([file("jstat.txt", `${HEADER}\n${row}\n`)])).message).toContain(words);
  });

  it("reads the permanent generation as metaspace", () => {
    const text = " S0C S1C S0U S1U EC EU OC OU PC PU YGC YGCT FGC FGCT GCT\n1 1 0 0 8 4 20 10 6 5 0 0 0 0 0\n";
    expect(readJstat(text).jstat.rows).toMatchObject([{ uptimeSeconds: null, metaspaceUsedBytes: 5120 }]);
  });
});
