import { HeapcastError } from "../util/errors.ts";
import type { Settings, SweepSettings } from "./settings.ts";

export interface Rule {
  flag: string;
  wanted: string;
  accepts: (value: unknown) => boolean;
  /** Whether a sweep takes a list of it. */
  axis?: boolean;
}

export const between = (low: number, high: number) => (value: unknown) =>
  typeof value === "number" && value >= low && value <= high;
export const whole = (low: number, high: number) => (value: unknown) =>
  Number.isInteger(value) && between(low, high)(value);
export const oneOf =
  (...values: unknown[]) =>
  (value: unknown) =>
    values.includes(value);
const isObject = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;
export const listOf = (test: (item: Record<string, unknown>) => boolean) => (value: unknown) =>
  Array.isArray(value) && value.every((item) => isObject(item) && test(item));

/** 4 TB: above any JVM's heap and any YARN node. */
const MOST_MB = 2 ** 22;
const isHeap = whole(4, MOST_MB);
const heap = (flag: string): Rule => ({
  flag,
  wanted: "a whole number of MB from 4 to 4194304",
  accepts: isHeap,
  axis: true,
});

const RULES: Record<keyof SweepSettings, Rule> = {
  input: { flag: "--input", wanted: 'a size such as "36GB" or "10x"', accepts: (value) => typeof value === "string" },
  inputFiles: {
    flag: "--input-listing",
    wanted: "a list of at least one { path, bytes }",
    accepts: (value) =>
      listOf((file) => typeof file.path === "string" && between(0, 2 ** 60)(file.bytes))(value) &&
      (value as []).length > 0,
  },
  splitMB: { flag: "--split", wanted: "a size above 0 MB", accepts: between(2 ** -20, 2 ** 40), axis: true },
  sortMB: { flag: "--sort-mb", wanted: "a whole number of MB, 1 or more", accepts: whole(1, MOST_MB), axis: true },
  reducers: { flag: "--reducers", wanted: "a whole number from 0 to 10000000", accepts: whole(0, 1e7), axis: true },
  xmxMB: { ...heap("--xmx"), accepts: (value) => value === null || isHeap(value) },
  xmsMB: {
    ...heap("--xms"),
    wanted: 'a whole number of MB, "unset" or "xmx"',
    accepts: (value) => oneOf(null, "unset", "xmx")(value) || whole(1, MOST_MB)(value),
  },
  mapXmxMB: heap("--map-xmx"),
  reduceXmxMB: heap("--reduce-xmx"),
  containerMB: heap("--container"),
  conf: {
    flag: "--conf",
    wanted: "a list of what readProperties gives for each file",
    accepts: (files) =>
      Array.isArray(files) &&
      files.every(listOf(({ name, value, origin }) => [name, value, origin].every((text) => typeof text === "string"))),
  },
  properties: {
    flag: "-D",
    wanted: "property names with text values",
    accepts: (value) => isObject(value) && Object.values(value).every((text) => !isObject(text) && text != null),
  },
  hadoop: { flag: "--hadoop", wanted: "1, 2 or 3", accepts: oneOf(1, 2, 3) },
  jdk: { flag: "--jdk", wanted: "a major version from 6 up, such as 8 or 17", accepts: whole(6, 99) },
  gc: { flag: "--gc", wanted: "serial, parallel, g1 or cms", accepts: oneOf("serial", "parallel", "g1", "cms") },
  nodeMemoryMB: {
    flag: "--node-memory",
    wanted: "a size of 256 MB or more, such as 64g",
    accepts: between(256, 2 ** 26),
  },
  nodeCores: { flag: "--node-cores", wanted: "a whole number from 1 to 4096", accepts: whole(1, 4096) },
  top: { flag: "--top", wanted: "a whole number from 1 to 1000000", accepts: whole(1, 1e6) },
  paired: { flag: "--paired", wanted: "true or false", accepts: oneOf(true, false) },
  each: { flag: "--each", wanted: "true or false", accepts: oneOf(true, false) },
};

/** What a sweep's row holds besides its settings. */
const ROW_KEYS = ["sample", "costGBHours", "map", "reduce"];

export function refuse(message: string, setting?: string): never {
  throw new HeapcastError("invalid-setting", message, { setting });
}

function check(settings: object, lists: boolean, rules: Record<string, Rule> = RULES): void {
  if (!isObject(settings)) refuse('Settings must be an object, such as { input: "36GB" }.');
  for (const [key, value] of Object.entries(settings)) {
    if (value === undefined || ROW_KEYS.includes(key)) continue;
    const rule = Object.hasOwn(rules, key) ? rules[key] : null;
    if (!rule) refuse(`There is no setting named ${key}. The settings are ${Object.keys(rules).join(", ")}.`, key);
    const listed = rule.axis && Array.isArray(value);
    if (listed && !lists) refuse(`${key} (${rule.flag}) takes one value here. Use sweep for a list.`, key);
    if (listed && value.length === 0)
      refuse(`${key} (${rule.flag}) is an empty list. Give a value, or leave it out.`, key);
    for (const one of listed ? (value as unknown[]) : [value]) {
      if (rule.accepts(one)) continue;
      const given =
        isObject(one) || key === "properties" ? "" : `, not ${typeof one === "string" ? `"${one}"` : String(one)}`;
      refuse(`${key} (${rule.flag}) must be ${rule.wanted}${given}.`, key);
    }
  }
  if (settings.input !== undefined && settings.inputFiles !== undefined) {
    refuse("Give input (--input) or inputFiles (--input-listing), not both.", "input");
  }
}

/** `more` has the rules of a caller's further settings. */
export function checkSettings(settings: Settings, more: Record<string, Rule> = {}): void {
  check(settings, false, { ...RULES, ...more });
}

export function checkSweepSettings(settings: SweepSettings): void {
  check(settings, true);
}

export function flagOf(key: keyof Settings): string {
  return RULES[key].flag;
}
