// A diagnosis in words, for the command line and the page alike.
import type { Diagnosis, Finding, FindingCause } from "./types.ts";

const TITLES: Record<FindingCause, string> = {
  "invalid-setting": "A setting is not accepted",
  "sort-buffer-over-limit": "The sort buffer is over Hadoop's limit",
  "request-above-maximum": "The container is larger than YARN grants",
  "sort-buffer-exceeds-heap": "The sort buffer does not fit the heap",
  "shuffle-buffer-exceeds-heap": "The shuffle overruns the heap",
  "key-group-in-memory": "One key's values fill the heap",
  "map-aggregation-in-memory": "What the map keeps fills the heap",
  "side-data-in-memory": "A loaded table fills the heap",
  "heap-fills-container": "The heap leaves its container no room",
  "non-heap-exceeds-container": "Memory outside the heap overruns the container",
  "virtual-memory-limit": "The address space is over YARN's limit",
  "node-overcommitted": "The node ran out of memory",
  "am-memory": "The ApplicationMaster is short of memory",
  "client-memory": "The client is short of memory",
  "uber-task-in-am-heap": "An uber task runs in the ApplicationMaster's heap",
  "deprecated-property-overrides": "An old property name decides the size",
  "record-exceeds-heap": "One record is too large",
  "output-buffers-exceed-heap": "Output buffers fill the heap",
  "non-heap-limit": "An area outside the heap is at its cap",
  "over-allocated": "The job reserves more than it needs",
  "not-memory": "Not a memory problem",
  unknown: "Cannot tell",
};

export function findingTitle({ cause, task, certainty }: Finding): string {
  return `${TITLES[cause]} (${[cause, task, cause !== "unknown" && certainty].filter(Boolean).join(", ")})`;
}

export function summaryOf({ job, failed, passes, engine, findings, ignored }: Diagnosis): string {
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
