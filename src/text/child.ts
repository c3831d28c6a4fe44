// What the command line and the page say of a task's child process.
import type { ChildEstimate } from "../estimate/types.ts";
import { describeChild } from "../model/operators.ts";
import { formatCount } from "./format.ts";

/** Its part of the worst task's resident memory. */
export function childText({ name, measured, rssMB, highMB }: ChildEstimate): string {
  if (!measured)
    return `The sample does not show what the ${describeChild(name)} takes, so no container is known to hold it.`;
  const top = highMB > rssMB ? `, and up to ${formatCount(highMB)} MB` : "";
  return `The ${describeChild(name)} takes ${formatCount(rssMB)} MB of the worst task's resident memory${top}.`;
}

/** The reason for `non-heap-exceeds-container` in a task with a child. */
export function childCauseText({ name, measured }: ChildEstimate): string {
  return measured
    ? `The ${describeChild(name)} and the JVM together can pass the container. Raise --container, not the heap, or give each task less input.`
    : `The ${describeChild(name)} counts against the container. Measure it with a sample as \`heapcast monitor\` says.`;
}
