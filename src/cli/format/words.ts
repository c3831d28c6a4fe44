import type { Cause, Symptom, Verdict } from "../../estimate/types.ts";
import type { PhaseName } from "../../profile/types.ts";
import type { TaskKind } from "../../read/types.ts";

/** Both kinds of task have a merge. */
export function phaseLabel(kind: TaskKind, name: PhaseName): string {
  if (name !== "merge") return name;
  return kind === "map" ? "spill merge" : "final merge";
}

export const VERDICT_WORDS: Record<Verdict, string> = { fits: "fit", "at-risk": "are at risk", fails: "fail" };

export const SYMPTOM_WORDS: Record<Symptom, string> = {
  "heap-error": "an OutOfMemoryError",
  "gc-crawl": "a task that crawls, spending its time collecting garbage",
  "physical-kill": "a container killed for its physical memory",
  "virtual-kill": "a container killed for its virtual memory",
  refused: "a job or task that is refused at the start",
};

export const CAUSE_WORDS: Record<Cause, string> = {
  "invalid-setting": "Hadoop or the JVM does not accept one of the settings.",
  "sort-buffer-over-limit": "Hadoop does not accept a sort buffer above 2047 MB. Lower --sort-mb.",
  "request-above-maximum": "The container is larger than the scheduler grants. Ask for less, or raise the maximum.",
  "sort-buffer-exceeds-heap": "The sort buffer does not fit in the heap. Lower --sort-mb or raise --map-xmx.",
  "shuffle-buffer-exceeds-heap":
    "Map outputs fetched into memory overrun the heap. Lower mapreduce.reduce.shuffle.input.buffer.percent.",
  "key-group-in-memory": "The reduce code holds one key's values, so more reducers will not help. Raise --reduce-xmx.",
  "map-aggregation-in-memory": "What the map code holds grows with the split. Lower --split or raise --map-xmx.",
  "side-data-in-memory": "The task loads data of a fixed size that its heap cannot hold. Raise its heap.",
  "heap-fills-container": "The heap leaves the container too little room. Raise --container or lower the heap.",
  "non-heap-exceeds-container": "Memory outside the heap takes the task over its container. Raise --container.",
  "virtual-memory-limit":
    "The JVM's address space is over YARN's limit. Raise --container or yarn.nodemanager.vmem-pmem-ratio.",
  "node-overcommitted": "The tasks that share a node need more than its memory. Run fewer at once, or smaller ones.",
  unknown: "The evidence does not show why.",
};
