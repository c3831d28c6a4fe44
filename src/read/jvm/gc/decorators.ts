// The bracketed fields before each line of a unified log (JDK 9 and later). Any of them can be switched off.

import { clockMs } from "../../io/clock.ts";
import { decimal } from "../../io/numbers.ts";

export interface GcLine {
  message: string;
  uptimeSeconds: number | null;
  wallMs: number | null;
}

/** `[2024-05-01T12:00:00.123+0000][1.204s][info][gc,heap] GC(0) Eden regions: 12->0(20)` */
const DECORATORS = /^(?:\[[^[\]]{1,100}\]){1,12}(?: |$)/;
/** In `stdout`, the task's own output can leave a line unfinished before the JVM's begins. */
const FIRST_DECORATOR = /\[\d[\d.,:T+-]{0,30}[mn]?s?\]\[/;
/** No JVM runs for three years, so more milliseconds than this are a date. */
const EPOCH_FLOOR_MS = 1e11;

/** A line with no decorators, as in the older logs, comes back whole. */
export function undecorate(line: string): GcLine {
  const gcLine = line.startsWith("[") ? line : line.slice(Math.max(0, line.search(FIRST_DECORATOR)));
  const decorators = DECORATORS.exec(gcLine)?.[0] ?? "";
  let uptimeSeconds: number | null = null;
  let nanoSeconds: number | null = null;
  let wallMs: number | null = null;
  for (const field of decorators.trimEnd().slice(1, -1).split("][")) {
    const [, amount, unit] = /^(\d+(?:[.,]\d+)?)(s|ms|ns) *$/.exec(field) ?? [];
    if (amount === undefined) wallMs ??= clockMs(field);
    else if (unit === "s") uptimeSeconds = decimal(amount);
    // `uptimenanos` comes after `timenanos`, whose origin is arbitrary.
    else if (unit === "ns") nanoSeconds = decimal(amount) / 1e9;
    else if (decimal(amount) > EPOCH_FLOOR_MS) wallMs ??= decimal(amount);
    else uptimeSeconds ??= decimal(amount) / 1000;
  }
  return { message: gcLine.slice(decorators.length), uptimeSeconds: uptimeSeconds ?? nanoSeconds, wallMs };
}
