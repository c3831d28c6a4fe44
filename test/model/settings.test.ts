import { expect, test } from "vitest";
import { checkSettings, checkSweepSettings, SWEEP_AXES } from "../../src/model/setting-rules.ts";
import { SETTINGS } from "../../src/model/setting-table.ts";
import { estimateSettings } from "../../src/recommend/options.ts";
import { parseAxis, parseField, parseFlag } from "../../src/text/values.ts";

const refusalOn = (setting) => expect.objectContaining({ code: "invalid-setting", setting });

test.each(Object.keys(SETTINGS))("a bad %s is refused under its key", (key) => {
  expect(() => estimateSettings({ [key]: -1 })).toThrow(refusalOn(key));
});

test.each([
  ["xmx", () => checkSettings({ xmx: 1024 })],
  ["goal", () => checkSettings({ goal: "time" })],
  ["sortMB", () => checkSettings({ sortMB: [100] })],
  ["sortMB", () => checkSweepSettings({ sortMB: [] })],
  ["jdk", () => checkSweepSettings({ jdk: [8, 17] })],
  ["goal", () => estimateSettings({ strategy: "mnemonic", goal: "time" })],
  ["xmxMB", () => parseFlag("xmxMB", "1g,2g")],
  ["input", () => parseField("input", "36")],
  ["splitMB", () => parseAxis("splitMB", "64..128", "--split")],
])("a refusal names %s (%#)", (key, call) => {
  expect(call).toThrow(refusalOn(key));
});

test("a sweep's axes nest in the released order", () => {
  expect(SWEEP_AXES.join(" ")).toBe("input splitMB sortMB reducers xmxMB mapXmxMB reduceXmxMB xmsMB containerMB");
});

test("every stop of a slider and every option of a menu is a value that the library accepts", () => {
  const offered = Object.entries(SETTINGS).flatMap(([key, { stops = [], menu = {} }]) =>
    [...stops, ...Object.keys(menu)].map((text) => [key, parseField(key, String(text))]),
  );
  expect(offered.length).toBeGreaterThan(50);
  expect(offered.filter(([key, value]) => !SETTINGS[key].accepts(value))).toEqual([]);
});
