import type { Command } from "commander";
import { parseSizeMB } from "../config/units.ts";
import type { Settings, SweepSettings } from "../model/settings.ts";
import * as values from "../text/values.ts";
import { invalid } from "../util/errors.ts";
import { warn } from "./output.ts";
import { readFlagFile } from "./sources.ts";

const { optional, wholeNumber } = values;

/** The flags that say which job, and what its configuration is. */
export interface JobFlags {
  job?: string;
  D?: string[];
  conf?: string[];
  hadoop?: string;
  jdk?: string;
}

export interface SettingFlags extends JobFlags {
  input?: string;
  inputListing?: string;
  split?: string;
  sortMb?: string;
  reducers?: string;
  xmx?: string;
  xms?: string;
  mapXmx?: string;
  reduceXmx?: string;
  container?: string;
  gc?: string;
  nodeMemory?: string;
  nodeCores?: string;
}

export const SOURCE_HELP = "history files, XML, logs, console output, saved profiles, URLs, or -";
export const JOB_HELP = "choose one job, by id or name";

export const append = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function addJobFlags(command: Command): Command {
  return command
    .option("-D <name=value>", "a Hadoop property, by old or new name (repeatable)", append)
    .option("--conf <file>", "a Hadoop XML file to apply (repeatable)", append)
    .option("--hadoop <version>", "1, 2 or 3")
    .option("--jdk <version>", "the tasks' Java version, such as 8 or 17")
    .option("--job <id|name>", JOB_HELP);
}

export function addSettingFlags(command: Command): Command {
  command
    .optionsGroup("Settings (default: as in the sample; a bare size is MB):")
    .option("--input <size>", "the big job's input: 36GB, 1.5t, or 10x the sample")
    .option("--input-listing <file>", "its files instead, from hdfs dfs -ls -R")
    .option("--split <size>", "the input split")
    .option("--sort-mb <size>", "the sort buffer, mapreduce.task.io.sort.mb")
    .option("--reducers <count>", "how many reducers; 0 for a map-only job")
    .option("--xmx <size>", "the largest heap, for maps and reducers")
    .option("--xms <size>", "the initial heap: a size, unset or xmx")
    .option("--map-xmx <size>", "the largest heap, for maps only")
    .option("--reduce-xmx <size>", "the largest heap, for reducers only")
    .option("--container <size>", "pin the containers; otherwise they follow the heap")
    .option("--gc <collector>", "serial, parallel, g1 or cms")
    .option("--node-memory <size>", "a worker node's memory")
    .option("--node-cores <count>", "a worker node's cores");
  return addJobFlags(command).optionsGroup("Options:");
}

/** The settings that take one value even in a sweep. */
async function fixedSettings(flags: SettingFlags): Promise<Settings> {
  if (flags.input !== undefined && flags.inputListing !== undefined) {
    throw invalid("--input", "--input-listing also sets the input. Give only one of them.");
  }
  const settings: Settings = {
    input: flags.input,
    properties: flags.D && values.parseProperties(flags.D),
    hadoop: optional(flags.hadoop, "--hadoop", values.parseHadoop),
    jdk: optional(flags.jdk, "--jdk", values.parseJdk),
    gc: optional(flags.gc, "--gc", values.parseCollector),
    nodeMemoryMB: optional(flags.nodeMemory, "--node-memory", parseSizeMB),
    nodeCores: optional(flags.nodeCores, "--node-cores", wholeNumber(1)),
  };
  if (flags.conf) {
    const { readProperties } = await import("../read/io/xml.ts");
    settings.conf = (await Promise.all(flags.conf.map((path) => readFlagFile(path, "--conf")))).map(readProperties);
  }
  if (flags.inputListing !== undefined) {
    const { readListing } = await import("../read/cluster/listing.ts");
    settings.inputFiles = readListing(await readFlagFile(flags.inputListing, "--input-listing"));
  }
  return settings;
}

type Shape = <T>(parse: values.Parser<T>, defaultStep?: number) => values.Parser<unknown>;

async function settingsOf(flags: SettingFlags, shape: Shape): Promise<object> {
  const size = shape(parseSizeMB);
  const dimensions = {
    splitMB: optional(flags.split, "--split", size),
    sortMB: optional(flags.sortMb, "--sort-mb", size),
    reducers: optional(flags.reducers, "--reducers", shape(wholeNumber(0), 1)),
    xmxMB: optional(flags.xmx, "--xmx", size),
    xmsMB: optional(flags.xms, "--xms", shape(values.parseXms)),
    mapXmxMB: optional(flags.mapXmx, "--map-xmx", size),
    reduceXmxMB: optional(flags.reduceXmx, "--reduce-xmx", size),
    containerMB: optional(flags.container, "--container", size),
  };
  const entries = Object.entries({ ...(await fixedSettings(flags)), ...dimensions });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

export const readSettings = (flags: SettingFlags): Promise<Settings> => settingsOf(flags, values.oneOf);

export const readSweepSettings = (flags: SettingFlags): Promise<SweepSettings> => settingsOf(flags, values.listOf);

/** Hadoop takes any name, so a misspelt one would otherwise pass unseen. */
export async function warnOfUnreadProperties({ properties = {} }: Pick<Settings, "properties">): Promise<void> {
  const { isModelProperty } = await import("../config/properties.ts");
  for (const name of Object.keys(properties)) {
    const referred = Object.values(properties).some((text) => text.includes(`\${${name}}`));
    if (referred || isModelProperty(name)) continue;
    warn(`-D ${name} is not a property that the model reads. Check it against docs/properties.md.`);
  }
}
