// map-aggregation-in-memory: the map code keeps what it reads. The cure is a larger heap, or a smaller split.
import { JOB } from "../../config/properties.ts";
import { memoryProperties } from "../finding.ts";
import { prescribeMoreHeap, type TaskHeapError } from "../heap-errors.ts";
import type { DiagnosisRule } from "../rule.ts";

function isInMapCode(error: TaskHeapError): boolean {
  if (error.kind !== "map") return false;
  if (error.hasStack || error.phase === "map" || (error.counters.MAP_INPUT_RECORDS ?? 0) > 1) return true;
  return error.sampled()?.cause === "map-aggregation-in-memory";
}

export const mapAggregationInMemory: DiagnosisRule = {
  explain({ context, taskHeapError: error }) {
    if (!error || !isInMapCode(error)) return null;
    const { job } = context;
    // A JVM has only a few errors with room for a trace, and a task that thrashes can use them up.
    const alternative = error.hasStack
      ? ""
      : " With no stack trace, it may instead be a table that is loaded at set-up.";
    return prescribeMoreHeap(context, error, {
      cause: "map-aggregation-in-memory",
      certainty: error.hasStack ? "likely" : "possible",
      detail: `The map code keeps what it has read, and that grows with the split.${alternative}`,
      steps: [
        `Or halve the split, with ${JOB.splitMaxBytes.name} and ${JOB.splitMinBytes.name}.`,
        job.shuffle.partitions > 0 &&
          `A smaller ${JOB.sortMB.name}, now ${job.map.output.sortMB}, gives the code what it frees.`,
        "In the code, write the table out whenever it has grown large.",
      ],
      wontHelp: [[...memoryProperties("reduce"), JOB.reducers], "No reducer has run yet."],
    });
  },
};
