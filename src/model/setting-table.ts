// Every setting, declared once. The library's checks, the command line's flags and the page's fields are made from it.
import { NODE_NAME, type ClusterNode } from "./files.ts";

/** How a setting's text becomes its value. text/values.ts parses these. */
export type TextSyntax =
  "inputSize" | "size" | "initialHeap" | "count" | "positiveCount" | "hadoop" | "jdk" | "collector";
/** What only a command line can give: cli/setting-flags.ts reads these. */
export type FlagSyntax =
  "switch" | "choice" | "properties" | "namedSizes" | "listingFile" | "siteFiles" | "clusterFile" | "profiles";

interface Check {
  /** What is accepted, as the end of "It must be …". */
  wanted: string;
  accepts(value: unknown): boolean;
}

export interface SettingRow extends Check {
  flag: string;
  /** The flag's argument, as its help shows it. A switch has none. */
  argument?: string;
  help: string;
  syntax: TextSyntax | FlagSyntax;
  /** The words that the syntax `choice` takes. */
  choices?: readonly string[];
  /** The one call that takes it. Without this, `estimate`, `sweep` and `recommend` all do. */
  only?: "sweep" | "recommend";
  /** Whether it describes the job as it ran, and so is a flag of `diagnose` and `monitor` too. */
  describesJob?: true;
  /** Its place among a sweep's axes, from 1 for the outermost. A sweep takes a list only of these. */
  axis?: number;
  /** Its name on the page. Without one it has no field there. */
  label?: string;
  /** The stops of its slider, in ascending order. A setting that has them is also an axis of the heat map. */
  stops?: readonly (number | string)[];
  /** Its key in an estimate's `effective`, where that is not its own. */
  effective?: string;
  /** The page's menu for it, from each option's text to its label. */
  menu?: Record<string, string>;
}

const between = (low: number, high: number) => (value: unknown) =>
  typeof value === "number" && value >= low && value <= high;
const whole = (low: number, high: number) => (value: unknown) => Number.isInteger(value) && between(low, high)(value);
const among = (values: readonly unknown[]) => (value: unknown) => values.includes(value);
export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null;
const everyItem = (test: (item: Record<string, unknown>) => boolean) => (value: unknown) =>
  Array.isArray(value) && value.every((item) => isObject(item) && test(item));

const wholeFrom = (low: number, high: number): Check => ({
  wanted: `a whole number from ${low} to ${high}`,
  accepts: whole(low, high),
});
const choice = (...choices: string[]): Check & Pick<SettingRow, "syntax" | "choices"> => ({
  syntax: "choice",
  choices,
  wanted: choices.join(" or "),
  accepts: among(choices),
});

export const COLLECTORS = ["serial", "parallel", "g1", "cms"] as const;
export const MAX_NODES = 100_000;
/** 4 TB: above any JVM's heap and any YARN node. */
const MAX_MB = 2 ** 22;
const HEAP_STOPS_MB = [64, 96, 128, 192, 256, 384, 512, 768, 1024, 1536, 2048, 3072, 4096, 6144, 8192, 12_288, 16_384];

const isByteCount = between(0, 2 ** 60);
const isNodeMemory = between(256, 2 ** 26);
const isNode = ({ name, memoryMB, slots, inputShare = 1 }: Record<string, unknown>): boolean =>
  typeof name === "string" &&
  NODE_NAME.test(name) &&
  isNodeMemory(memoryMB) &&
  whole(1, 4096)(slots) &&
  isByteCount(inputShare);

const SIZE = { argument: "<size>", syntax: "size" } as const;
const HEAP = { ...SIZE, wanted: `a whole number of MB from 4 to ${MAX_MB}`, accepts: whole(4, MAX_MB) };
const SWITCH = { syntax: "switch", wanted: "true or false", accepts: among([true, false]) } as const;

const ROWS = {
  input: {
    flag: "--input",
    argument: "<size>",
    help: "the big job's input: 36GB, 1.5t, or 10x the sample",
    syntax: "inputSize",
    wanted: 'a size such as "36GB" or "10x"',
    accepts: (value) => typeof value === "string",
    axis: 1,
    label: "Input size",
    stops: ["MB", "GB", "TB"].flatMap((unit) => [1, 3, 10, 30, 100, 300].map((size) => `${size}${unit}`)).slice(4),
  },
  inputs: {
    flag: "--input",
    argument: "<name=size>",
    help: "one source or side file, by its name (repeatable)",
    syntax: "namedSizes",
    wanted: 'names with sizes, such as { pages: "5x" }',
    accepts: (value) =>
      isObject(value) && !Array.isArray(value) && Object.values(value).every((size) => typeof size === "string"),
  },
  inputFiles: {
    flag: "--input-listing",
    argument: "<file>",
    help: "its files instead, from hdfs dfs -ls -R",
    syntax: "listingFile",
    wanted: "a list of at least one { path, bytes }",
    accepts: (value) =>
      everyItem((file) => typeof file.path === "string" && isByteCount(file.bytes))(value) && (value as []).length > 0,
  },
  splitMB: {
    ...SIZE,
    flag: "--split",
    help: "the input split",
    wanted: "a size above 0 MB",
    accepts: between(2 ** -20, 2 ** 40),
    axis: 2,
    label: "Split, MB",
    stops: [8, 16, 32, 64, 128, 256, 512, 1024, 2048],
  },
  sortMB: {
    ...SIZE,
    flag: "--sort-mb",
    help: "the sort buffer, mapreduce.task.io.sort.mb",
    wanted: "a whole number of MB, 1 or more",
    accepts: whole(1, MAX_MB),
    axis: 3,
    label: "Sort buffer, MB",
    stops: [25, 50, 100, 150, 200, 300, 400, 600, 800, 1200, 1600, 2000],
  },
  reducers: {
    flag: "--reducers",
    argument: "<count>",
    help: "how many reducers; 0 for a map-only job",
    syntax: "count",
    ...wholeFrom(0, 1e7),
    axis: 4,
    label: "Reducers",
    stops: [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096],
  },
  xmxMB: {
    ...HEAP,
    flag: "--xmx",
    help: "the largest heap, for maps and reducers",
    accepts: (value) => value === null || HEAP.accepts(value),
    axis: 5,
    label: "Heap (-Xmx), MB",
    stops: HEAP_STOPS_MB,
    effective: "mapXmxMB",
  },
  xmsMB: {
    flag: "--xms",
    argument: "<size>",
    help: "the initial heap: a size, unset or xmx",
    syntax: "initialHeap",
    wanted: 'a whole number of MB, "unset" or "xmx"',
    accepts: (value) => among([null, "unset", "xmx"])(value) || whole(1, MAX_MB)(value),
    axis: 8,
    label: "Initial heap (-Xms), MB",
    stops: ["unset", ...HEAP_STOPS_MB.slice(2, 13), "xmx"],
    effective: "mapXmsMB",
  },
  mapXmxMB: { ...HEAP, flag: "--map-xmx", help: "the largest heap, for maps only", axis: 6 },
  reduceXmxMB: { ...HEAP, flag: "--reduce-xmx", help: "the largest heap, for reducers only", axis: 7 },
  containerMB: {
    ...HEAP,
    flag: "--container",
    help: "pin the containers; otherwise they follow the heap",
    axis: 9,
    label: "Container, MB",
    stops: HEAP_STOPS_MB.slice(4),
    effective: "mapContainerMB",
  },
  properties: {
    flag: "-D",
    argument: "<name=value>",
    help: "a Hadoop property, by old or new name (repeatable)",
    syntax: "properties",
    wanted: "property names with text values",
    accepts: (value) => isObject(value) && Object.values(value).every((text) => !isObject(text) && text != null),
    describesJob: true,
  },
  conf: {
    flag: "--conf",
    argument: "<file>",
    help: "a Hadoop XML file to apply (repeatable)",
    syntax: "siteFiles",
    wanted: "a list of what readProperties gives for each file",
    accepts: (files) =>
      Array.isArray(files) &&
      files.every(
        everyItem(({ name, value, origin }) => [name, value, origin].every((text) => typeof text === "string")),
      ),
    describesJob: true,
  },
  hadoop: {
    flag: "--hadoop",
    argument: "<version>",
    help: "1, 2 or 3",
    syntax: "hadoop",
    wanted: "1, 2 or 3",
    accepts: among([1, 2, 3]),
    describesJob: true,
    label: "Hadoop",
    menu: { "1.x": "1", "2.x": "2", "3.x": "3" },
  },
  jdk: {
    flag: "--jdk",
    argument: "<version>",
    help: "the tasks' Java version, such as 8 or 17",
    syntax: "jdk",
    wanted: "a major version from 6 up, such as 8 or 17",
    accepts: whole(6, 99),
    describesJob: true,
    label: "JDK",
  },
  gc: {
    flag: "--gc",
    argument: "<collector>",
    help: "serial, parallel, g1 or cms",
    syntax: "collector",
    wanted: "serial, parallel, g1 or cms",
    accepts: among(COLLECTORS),
    label: "Collector",
    menu: { parallel: "Parallel", g1: "G1", serial: "Serial", cms: "CMS" },
  },
  nodeMemoryMB: {
    ...SIZE,
    flag: "--node-memory",
    help: "a worker node's memory",
    wanted: "a size of 256 MB or more, such as 64g",
    accepts: isNodeMemory,
    label: "Node memory, MB",
  },
  nodeCores: {
    flag: "--node-cores",
    argument: "<count>",
    help: "a worker node's cores",
    syntax: "positiveCount",
    ...wholeFrom(1, 4096),
    label: "Node cores",
  },

  top: {
    flag: "--top",
    argument: "<count>",
    help: "keep only the cheapest configurations that fit",
    syntax: "positiveCount",
    ...wholeFrom(1, 1e6),
    only: "sweep",
  },
  paired: { ...SWITCH, flag: "--paired", help: "take the lists in step, not in every combination", only: "sweep" },
  each: { ...SWITCH, flag: "--each", help: "make each run a sample of its own", only: "sweep" },

  strategy: {
    flag: "--strategy",
    argument: "<name>",
    help: "how to choose (default: optimiser)",
    ...choice("optimiser", "mnemonic"),
    only: "recommend",
  },
  goal: {
    flag: "--goal",
    argument: "<goal>",
    help: "what the optimiser minimises (default: cost)",
    ...choice("cost", "time"),
    only: "recommend",
  },
  nodes: {
    flag: "--nodes",
    argument: "<count>",
    help: "how many worker nodes the job has",
    syntax: "positiveCount",
    ...wholeFrom(1, MAX_NODES),
    only: "recommend",
    label: "Worker nodes",
  },
  cluster: {
    flag: "--cluster",
    argument: "<file>",
    help: "the nodes instead, one a line: name, memory, slots",
    syntax: "clusterFile",
    wanted: "a list of { name, memoryMB, slots }, with 256 MB and a slot or more each, and input on at least one",
    accepts: (value) => everyItem(isNode)(value) && (value as ClusterNode[]).some((node) => node.inputShare !== 0),
    only: "recommend",
  },
  sharedWith: {
    flag: "--shared-with",
    argument: "<source[@size]>",
    help: "Mnemonic: another job that uses the slots (repeatable)",
    syntax: "profiles",
    wanted: "a list of { profile, input }",
    accepts: everyItem((other) => typeof other.profile === "object"),
    only: "recommend",
  },
} satisfies Record<string, SettingRow>;

/** The library's key of a setting. */
export type SettingKey = keyof typeof ROWS;
/** The keys of the rows that have a certain column. */
export type KeyWith<Column extends keyof SettingRow> = {
  [Key in SettingKey]: Column extends keyof (typeof ROWS)[Key] ? Key : never;
}[SettingKey];

export const SETTINGS: Record<SettingKey, SettingRow> = ROWS;

/** The keys of the rows that pass a test, in the table's order. */
export function settingKeys(test: (row: SettingRow) => unknown): SettingKey[] {
  return (Object.keys(SETTINGS) as SettingKey[]).filter((key) => test(SETTINGS[key]));
}
