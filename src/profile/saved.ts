import { keepModelProperties } from "../config/index.ts";
import type { SavedProfile } from "../read/types.ts";
import { HeapcastError } from "../util/errors.ts";
import type { RunProfile } from "./types.ts";

/** Returns where a value breaks the format, or null. */
type Check = (value: unknown) => string | null;

const is =
  (test: (value: unknown) => boolean): Check =>
  (value) =>
    test(value) ? null : "";
const isObject = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;
const number = is((value) => typeof value === "number" && Number.isFinite(value));
const size = is((value) => typeof value === "number" && value >= 0 && value < Infinity);
const text = is((value) => typeof value === "string");
const flag = is((value) => typeof value === "boolean");
const oneOf = (...values: unknown[]): Check => is((value) => values.includes(value));
const maybe =
  (check: Check): Check =>
  (value) =>
    value === null ? null : check(value);

function firstFault(entries: [string, unknown, Check][]): string | null {
  for (const [place, value, check] of entries) {
    const fault = check(value);
    if (fault !== null) return place + fault;
  }
  return null;
}

const list =
  (check: Check): Check =>
  (value) =>
    Array.isArray(value) ? firstFault(value.map((item, index) => [`[${index}]`, item, check])) : "";
const record =
  (fields: Record<string, Check>): Check =>
  (value) =>
    isObject(value) ? firstFault(Object.entries(fields).map(([key, check]) => [`.${key}`, value[key], check])) : "";
const counters: Check = (value) =>
  isObject(value) ? firstFault(Object.values(value).map((count) => ["", count, number])) : "";
const optionalSizes = (...keys: string[]): Record<string, Check> =>
  Object.fromEntries(keys.map((key) => [key, maybe(size)]));

const spread = maybe(record({ minMB: size, meanMB: size, maxMB: size }));
const properties = list(record({ name: text, value: text, origin: text }));
const task = record({
  id: text,
  kind: oneOf("map", "reduce"),
  status: maybe(text),
  failure: maybe(record({ kind: text })),
  counters,
  ...optionalSizes("seconds", "inputBytes", "sortMB", "shuffleLimitMB", "shufflePeakMB", "segments"),
  spillRecords: maybe(list(maybe(size))),
  peaks: record(optionalSizes("oldMB", "youngMB", "heapMB", "rssMB", "vmemMB")),
  phases: list(record({ name: text, heap: spread, rss: spread, ...optionalSizes("seconds") })),
  heap: maybe(
    record({
      collector: maybe(text),
      collections: size,
      metaspaceCollected: maybe(flag),
      allocatedMB: size,
      frameworkMB: size,
      passingMB: size,
      longestGapMB: size,
      ...optionalSizes(
        "initialMB",
        "maxMB",
        "regionMB",
        "startupMB",
        "heldMB",
        "heldReachedMB",
        "lastSeenMB",
        "pressureMB",
      ),
    }),
  ),
});
const VERSION_1 = record({
  runs: list(
    record({
      id: text,
      name: maybe(text),
      status: maybe(text),
      maps: size,
      reduces: size,
      counters,
      evidence: list(text),
      properties,
      siteProperties: properties,
      platform: record({
        hadoop: oneOf(1, 2, 3, null),
        compressedInput: maybe(flag),
        ...optionalSizes("jdk", "cpus", "machineMB"),
      }),
      underYarn: flag,
      tasks: list(task),
    }),
  ),
  warnings: list(text),
});

/** Checks a saved profile, and returns what it observed. */
export function openSaved({ name, json }: SavedProfile): { runs: RunProfile[]; warnings: string[] } {
  const version = isObject(json) ? json.formatVersion : undefined;
  if (typeof version === "number" && version > 1) {
    const cure = "Upgrade heapcast to open it.";
    throw new HeapcastError("unsupported-version", `${name} is a profile of format version ${version}. ${cure}`);
  }
  const fault = version === 1 ? VERSION_1(json) : ".formatVersion";
  if (fault !== null) {
    const cure = "Make it again with `heapcast profile -o`.";
    throw new HeapcastError(
      "malformed-input",
      `${name} is a damaged profile: ${fault.slice(1)} is missing or wrong. ${cure}`,
    );
  }
  const { runs, warnings } = json as { runs: RunProfile[]; warnings: string[] };
  // An edited file could have gained a secret.
  const kept = runs.map((run) => ({
    ...run,
    properties: keepModelProperties(run.properties),
    siteProperties: keepModelProperties(run.siteProperties),
  }));
  return { runs: kept, warnings };
}
