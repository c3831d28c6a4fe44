// A run's settings, in its engine's own properties.
import { KINDS, type Kind } from "../records.ts";
import { GC_LOG_FLAGS } from "../spec.ts";
import type { RunSpec } from "./records.ts";
import { PROGRAM_PLATFORMS, PROGRAMS } from "./table.ts";

function javaOptions(spec: RunSpec, kind: Kind): string {
  const logging = GC_LOG_FLAGS[PROGRAM_PLATFORMS[spec.platform].jdk === 8 ? 8 : 17];
  return [`-Xmx${spec[kind].xmxMB}m`, ...(spec.set === "sample" ? ["-Xmn4m"] : []), logging].join(" ");
}

export function runProperties(spec: RunSpec): Record<string, string> {
  const { engine, properties: own } = PROGRAMS[spec.program];
  const properties: Record<string, string> = { ...own };
  for (const kind of KINDS) {
    properties[`mapreduce.${kind}.java.opts`] = javaOptions(spec, kind);
    properties[`mapreduce.${kind}.memory.mb`] = String(spec[kind].containerMB);
  }
  if (spec.splitMB) {
    const splitBytes = String(Math.ceil(spec.splitMB * 2 ** 20));
    if (engine !== "hive") properties["mapreduce.input.fileinputformat.split.minsize"] = splitBytes;
    properties["mapreduce.input.fileinputformat.split.maxsize"] = splitBytes;
    if (engine === "pig") properties["pig.maxCombinedSplitSize"] = splitBytes;
  }
  if (spec.reducers)
    properties[engine === "pig" ? "default_parallel" : "mapreduce.job.reduces"] = String(spec.reducers);
  if (spec.set === "sample") properties["mapreduce.job.ubertask.enable"] = "false";
  if (spec.ladder) {
    properties[`mapreduce.${spec.ladder.kind}.maxattempts`] = String(spec.ladder.xmxMB.length);
    properties["yarn.app.mapreduce.am.job.node-blacklisting.enable"] = "false";
  }
  return { ...properties, ...spec.more };
}
