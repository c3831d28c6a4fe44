// The settings that the page gives a slider, and where a value stands among a slider's stops.
import { parseInputSize } from "../config/units.ts";
import type { Estimate } from "../estimate/types.ts";
import { settingKeys, SETTINGS, type KeyWith } from "../model/setting-table.ts";
import { formatBytes } from "../text/format.ts";

export type Value = number | string;
export type SliderKey = KeyWith<"stops">;

export const SLIDER_KEYS = settingKeys((row) => row.stops) as SliderKey[];

/** The value that an estimate used, for where the user has set none. */
export function usedValue(key: SliderKey, { totals, effective }: Estimate): Value {
  if (key === "input") return formatBytes(totals.inputBytes).replace(/[ ,]/g, "");
  const value = Number(effective[SETTINGS[key].effective ?? key]?.value ?? 0);
  return key === "xmsMB" ? value || "unset" : value;
}

/** Orders a slider's values. A multiple of the sample has no place of its own, and comes first. */
export function magnitude(value: Value): number {
  if (typeof value === "number") return value;
  if (value === "unset" || value === "xmx") return value === "xmx" ? Infinity : 0;
  const size = parseInputSize(value, "input");
  return "bytes" in size ? size.bytes : 0;
}
