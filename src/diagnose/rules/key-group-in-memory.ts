// key-group-in-memory: the reduce code keeps a key's values, or its results. The cure is a larger heap.
import { JOB } from "../../config/properties.ts";
import { HOT_KEY_VALUES } from "../../constants/judged.ts";
import type { Counters } from "../../read/types.ts";
import { memoryProperties } from "../finding.ts";
import { hasFrame, prescribeMoreHeap, type TaskHeapError } from "../heap-errors.ts";
import type { DiagnosisRule } from "../rule.ts";

function isInReduceCode(error: TaskHeapError): boolean {
  if (error.kind !== "reduce") return false;
  if (error.hasStack || error.phase === "reduce" || (error.counters.REDUCE_INPUT_RECORDS ?? 0) > 0) return true;
  return error.sampled()?.cause === "key-group-in-memory";
}

function describeSkew({ REDUCE_INPUT_GROUPS: groups = 0, REDUCE_INPUT_RECORDS: records = 0 }: Counters): string {
  if (groups <= 0 || records <= HOT_KEY_VALUES * groups) return "";
  return ` It had read ${records.toLocaleString("en-US")} values of ${groups} key${groups === 1 ? "" : "s"}.`;
}

export const keyGroupInMemory: DiagnosisRule = {
  explain({ context, incident, taskHeapError: error }) {
    if (!error || !isInReduceCode(error)) return null;
    if (hasFrame(incident, /\.(?:cleanup|close)$/)) {
      return prescribeMoreHeap(context, error, {
        cause: "key-group-in-memory",
        detail: "The reduce code keeps its results until the end.",
        steps: ["More reducers also help, if it keeps something of every key."],
      });
    }
    return prescribeMoreHeap(context, error, {
      cause: "key-group-in-memory",
      detail: `The reduce code keeps one key's values, or what it makes of them.${describeSkew(error.counters)}`,
      steps: ["In the code, stream the values, or spread the hot key over several keys."],
      wontHelp: [[JOB.reducers, JOB.sortMB, ...memoryProperties("map")], "All of one key's values go to one reducer."],
    });
  },
};
