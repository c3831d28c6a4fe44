// A NodeManager's log: what ContainersMonitorImpl saw of each container, every few seconds.

import { classifyFailure } from "../failures/failure.ts";
import { sizeBytes } from "../io/numbers.ts";
import type { Monitored } from "../types.ts";

const SIZE = String.raw`(\d[\d.,]{0,20} ?[KMGT]?)B`;
/**
 * The sizes in a reading or a kill: physical use and limit, then virtual. Before 2.1 they were written as `1.0gb`.
 * `1.1 GB of 1 GB physical memory used; 2.6 GB of 2.1 GB virtual memory used`
 */
export const USAGE = String.raw`${SIZE}\s+of\s+${SIZE}\s+physical\s+memory\s+used[;,]\s+${SIZE}\s+of\s+${SIZE}\s+virtual`;
/** `Memory usage of ProcessTree 4242 for container-id container_…: 312.5 MB of 1 GB physical memory used; …` */
const READING = new RegExp(
  String.raw`container-?id[= ](container_\w{1,60})(?::|\] (is running .{0,80}?) Current usage:) ${USAGE}`,
  "gi",
);

export const isNodeLog = (text: string): boolean =>
  /\bContainersMonitorImpl\b|(?:Memory|Resource) usage of ProcessTree /.test(text);

/** By container id. The log rounds sizes to a tenth of their unit. */
export function readNodeLog(text: string): Map<string, Monitored> {
  const containers = new Map<string, Monitored>();
  for (const [, id = "", kill, rss = "", , vmem = ""] of text.matchAll(READING)) {
    const known = containers.get(id);
    containers.set(id, {
      rssBytes: Math.max(known?.rssBytes ?? 0, sizeBytes(rss)),
      vmemBytes: Math.max(known?.vmemBytes ?? 0, sizeBytes(vmem)),
      failure: kill ? classifyFailure(kill) : (known?.failure ?? null),
    });
  }
  return containers;
}
