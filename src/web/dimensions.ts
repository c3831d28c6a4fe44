// The settings that the page lets a user vary, and the values that it offers for each.
import { parseInputSize, parseSizeMB } from "../config/units.ts";
import type { Estimate } from "../estimate/types.ts";
import type { Settings } from "../model/settings.ts";
import { formatBytes } from "../text/format.ts";
import { parseXms, wholeNumber, type Parser } from "../text/values.ts";

export type Value = number | string;

interface Dimension {
  label: string;
  parse: Parser<Value>;
  ladder: Value[];
  /** Its value in an estimate, for where the user has set none. */
  of(estimate: Estimate): Value;
}

const HEAPS_MB = [64, 96, 128, 192, 256, 384, 512, 768, 1024, 1536, 2048, 3072, 4096, 6144, 8192, 12_288, 16_384];
const effective = (key: string) => (estimate: Estimate) => Number(estimate.effective[key]?.value ?? 0);

export const DIMENSIONS = {
  input: {
    label: "Input size",
    parse: (text, flag) => (parseInputSize(text, flag), text),
    ladder: ["MB", "GB", "TB"].flatMap((unit) => [1, 3, 10, 30, 100, 300].map((size) => `${size}${unit}`)).slice(4),
    of: ({ totals }) => formatBytes(totals.inputBytes).replace(/[ ,]/g, ""),
  },
  splitMB: {
    label: "Split, MB",
    parse: parseSizeMB,
    ladder: [8, 16, 32, 64, 128, 256, 512, 1024, 2048],
    of: effective("splitMB"),
  },
  sortMB: {
    label: "Sort buffer, MB",
    parse: parseSizeMB,
    ladder: [25, 50, 100, 150, 200, 300, 400, 600, 800, 1200, 1600, 2000],
    of: effective("sortMB"),
  },
  reducers: {
    label: "Reducers",
    parse: wholeNumber(0),
    ladder: [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096],
    of: effective("reducers"),
  },
  xmxMB: { label: "Heap (-Xmx), MB", parse: parseSizeMB, ladder: HEAPS_MB, of: effective("mapXmxMB") },
  xmsMB: {
    label: "Initial heap (-Xms), MB",
    parse: parseXms,
    ladder: ["unset", ...HEAPS_MB.slice(2, 13), "xmx"],
    of: (estimate) => effective("mapXmsMB")(estimate) || "unset",
  },
  containerMB: {
    label: "Container, MB",
    parse: parseSizeMB,
    ladder: HEAPS_MB.slice(4),
    of: effective("mapContainerMB"),
  },
} satisfies Partial<Record<keyof Settings, Dimension>>;
export type DimensionKey = keyof typeof DIMENSIONS;

/** Orders a dimension's values. A multiple of the sample has no place of its own, and comes first. */
export function magnitude(value: Value): number {
  if (typeof value === "number") return value;
  if (value === "unset" || value === "xmx") return value === "xmx" ? Infinity : 0;
  const size = parseInputSize(value, "input");
  return "bytes" in size ? size.bytes : 0;
}
