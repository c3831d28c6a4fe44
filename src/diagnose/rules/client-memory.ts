// client-memory: the heap of the JVM that submits the job is full. No property of the job sizes it.
import { JOB } from "../../config/properties.ts";
import type { Incident } from "../../read/failures/incidents.ts";
import { SMALLEST_SORT_MB } from "../../sizing/buffers.ts";
import { memoryProperties } from "../finding.ts";
import { hasFrame } from "../heap-errors.ts";
import type { DiagnosisRule } from "../rule.ts";
import type { FindingCause } from "../types.ts";
import { isInShuffle } from "./shuffle-buffer-exceeds-heap.ts";
import { isLoadingSideData, NO_HIVE_MAP_JOIN } from "./side-data-in-memory.ts";
import { isInSortBuffer } from "./sort-buffer-exceeds-heap.ts";

/** The client also runs tasks in local mode, and Hive's local task, so two of a task's causes can be its own. */
function classify(incident: Incident): FindingCause {
  if (isInSortBuffer(incident)) return "sort-buffer-exceeds-heap";
  return isLoadingSideData(incident) && !isInShuffle(incident) ? "side-data-in-memory" : "client-memory";
}

export const clientMemory: DiagnosisRule = {
  explain({ context, incident, heapError }) {
    if (!heapError || incident.role !== "client") return null;
    const cause = classify(incident);
    const work = hasFrame(incident, /LocalJobRunner/)
      ? "In local mode the tasks run in the client's JVM."
      : "That JVM lists the input, computes the splits and runs local steps.";
    const halvedMB = Math.max(SMALLEST_SORT_MB, Math.floor(context.job.map.output.sortMB / 2));
    return {
      cause,
      task: "client",
      certainty: "certain",
      evidence: `${heapError.evidence} ${work}`,
      changes: cause === "sort-buffer-exceeds-heap" ? [[JOB.sortMB, halvedMB]] : [],
      steps: [
        "Double the client's heap, as in: export HADOOP_CLIENT_OPTS=-Xmx4g",
        hasFrame(incident, /MapredLocalTask/) && NO_HIVE_MAP_JOIN,
      ],
      wontHelp: [memoryProperties("map", "reduce", "am"), "These size JVMs on the cluster."],
    };
  },
};
