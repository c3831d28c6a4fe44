import { expect, test } from "vitest";
import { table } from "../../src/cli/format/table.ts";

test("a table pads to a terminal's columns, under headings of two lines", () => {
  const rows = [
    ["集計", "1", "ok"],
    ["count", "1,024", ""],
  ];
  expect(table(["\nJob", "heap\nMB", "\nnote"], rows, "lrl").split("\n")).toEqual([
    "        heap",
    "Job       MB  note",
    "集計       1  ok",
    "count  1,024",
  ]);
});
