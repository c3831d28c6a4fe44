import { inspect } from "node:util";
import { expect, test } from "vitest";
import { describeOrigin, findRefusedRecord, isSameOrigin } from "../../src/config/origin.ts";
import { resolveConfig } from "../../src/config/resolve.ts";
import { layer } from "./layer.ts";

const sortOrigin = (fields) => resolveConfig([layer({ "io.sort.mb": "50" }, fields)], 3).sortMB.origin;

test.each([
  [{ origin: "-D" }, "flag", "io.sort.mb from -D"],
  [{ origin: "job.xml" }, "file", "io.sort.mb in job.xml"],
  [{ origin: "-old.xml" }, "file", "io.sort.mb in -old.xml"],
  [{ origin: "copied from -D" }, "file", "io.sort.mb in copied from -D"],
  [{ source: "mapred-default.xml" }, "listed-default", "io.sort.mb in job.xml (default)"],
])("a record with %j is a %s", (fields, kind, phrase) => {
  expect(sortOrigin(fields).kind).toBe(kind);
  expect(describeOrigin(sortOrigin(fields))).toBe(phrase);
});

test("origins are the same by name and place", () => {
  expect(isSameOrigin(sortOrigin({}), sortOrigin({}))).toBe(true);
  expect(isSameOrigin(sortOrigin({}), sortOrigin({ origin: "site.xml" }))).toBe(false);
});

test("a refusal leads to its record, and does not print it", () => {
  const records = layer({ "mapreduce.map.java.opts": "-Xmx1.5g -Dpassword=hunter2" });
  let refusal;
  try {
    resolveConfig([records], 3);
  } catch (error) {
    refusal = error;
  }
  expect(findRefusedRecord(refusal)).toBe(records[0]);
  expect(inspect(refusal, { depth: null, showHidden: true })).not.toContain("hunter2");
});
