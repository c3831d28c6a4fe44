import { expect, test } from "vitest";
import { Collector } from "../../assembly/abi/graph.ts";
import { enumerate } from "../../src/kernel/enumerate.ts";

test("a list of names becomes the object that TypeScript makes of their enum", () => {
  expect(enumerate(["serial", "parallel", "g1", "cms"])).toStrictEqual(Collector);
});
