// The settings that advice must leave alone.
import { JOB, MAP, REDUCE, type Property } from "../config/properties.ts";
import type { Layers } from "../config/layers.ts";
import type { Setting } from "../config/types.ts";
import { HeapcastError } from "../errors.ts";
import type { Prepared } from "../estimate/prepare.ts";
import { flagOf } from "../estimate/settings.ts";
import type { Settings } from "../estimate/types.ts";
import type { JvmRole } from "./types.ts";

export const PERCENTS = [
  "shuffleInputPercent",
  "shuffleLimitPercent",
  "shuffleMergePercent",
  "reduceInputPercent",
] as const;
export type Percent = (typeof PERCENTS)[number];
export type Knob = "splitBytes" | "sortMB" | "reducers" | Percent | `${JvmRole}${"Xmx" | "Xms" | "Container"}`;

/** What pins each knob, in words: `--xmx`, or `the final mapreduce.job.reduces in mapred-site.xml`. */
export type Pins = ReadonlyMap<Knob, string>;

export const JVM_PROPERTIES: Record<JvmRole, { options: Property; memoryMB: Property }> = {
  map: MAP,
  reduce: REDUCE,
  am: { options: JOB.masterOptions, memoryMB: JOB.masterMB },
};

export function pinsOf({ settings, asked }: Prepared, layers: Layers): Pins {
  const pins = new Map<Knob, string>();
  const pin = (knob: Knob, keys: (keyof Settings)[], values: Setting<unknown>[]): void => {
    const key = keys.find((name) => (name === "xmsMB" ? settings[name] !== undefined : settings[name] != null));
    const final = values.find((value) => value.final);
    if (key && final) {
      const problem = `${flagOf(key)} cannot be advised, because ${final.origin} is final.`;
      throw new HeapcastError("invalid-setting", `${problem} Leave it out, or change that file.`);
    }
    const defined = values.find((value) => value.origin.endsWith(" from -D"));
    const label = key ? flagOf(key) : final ? `the final ${final.origin}` : defined?.origin;
    if (label) pins.set(knob, label);
  };

  const blockIsDefined = asked.blockBytes.final ? [] : [asked.blockBytes];
  pin("splitBytes", ["splitMB"], [asked.splitMinBytes, asked.splitMaxBytes, asked.requestedMaps, ...blockIsDefined]);
  pin("sortMB", ["sortMB"], [asked.sortMB]);
  pin("reducers", ["reducers"], [asked.reducers]);
  for (const percent of PERCENTS) pin(percent, [], [asked[percent]]);
  // Options from -D pin only the heap flags that they hold; final ones pin their absence too.
  const finalOptions = (role: JvmRole): Setting<unknown>[] =>
    [layers.text(JVM_PROPERTIES[role].options)].filter((options) => options.final);
  for (const kind of ["map", "reduce"] as const) {
    const { xmxMB, xmsMB, memoryMB } = asked[kind];
    pin(`${kind}Xmx`, [`${kind}XmxMB`, "xmxMB"], [...finalOptions(kind), xmxMB]);
    pin(`${kind}Xms`, ["xmsMB"], [...finalOptions(kind), xmsMB]);
    // Under final options with no -Xmx, Hadoop 3 would move the heap with the container.
    pin(`${kind}Container`, ["containerMB"], [memoryMB, ...(xmxMB.value === null ? finalOptions(kind) : [])]);
  }
  pin("amXmx", [], [...finalOptions("am"), asked.masterXmxMB]);
  pin("amContainer", [], [asked.masterMB]);
  return pins;
}
