// A diagnosis in words, for the command line and the page alike.
import type { Diagnosis, Finding } from "../diagnose/types.ts";
import { formatCount } from "./format.ts";
import { CAUSE_TITLES } from "./words.ts";

const LABELS: Record<string, string> = {
  mapXmxMB: "Map heap",
  mapContainerMB: "Map container",
  reduceXmxMB: "Reducer heap",
  reduceContainerMB: "Reducer container",
  amXmxMB: "ApplicationMaster heap",
  amContainerMB: "ApplicationMaster container",
  sortMB: "Sort buffer",
};

export function findingTitle({ cause, task, certainty }: Finding): string {
  return `${CAUSE_TITLES[cause]} (${[cause, task, cause !== "unknown" && certainty].filter(Boolean).join(", ")})`;
}

export function diagnosisSummary({ job, failed, passes, engine, findings, ignored }: Diagnosis): string {
  if (engine) return `This is ${engine}, not MapReduce.`;
  if (failed)
    return `${job ?? "The job"} had ${findings.length > 1 ? "these failures, the likeliest cause first" : "a failure"}.`;
  if (passes) return `No failure is shown, and nothing in the settings is sure to cause one.`;
  const foreseen = findings.some(({ certainty }) => certainty !== "possible");
  return foreseen
    ? "These settings will not work as they are."
    : ignored.length > 0
      ? "Some settings have no effect."
      : "No failure is shown.";
}

export const uselessChanges = ({ wontHelp, whyNot }: Finding): string[] =>
  whyNot ? [`Raising ${wontHelp.join(", ")}. ${whyNot}`] : [];

/** Each size in effect: its label, its value and its origin. */
export function effectiveRows({ effective }: Diagnosis): string[][] {
  return Object.entries(effective).map(([key, { value, origin }]) => [
    LABELS[key]!,
    formatCount(Number(value)),
    origin,
  ]);
}
