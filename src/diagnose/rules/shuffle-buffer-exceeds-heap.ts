// shuffle-buffer-exceeds-heap: fetched map outputs overrun a reducer's heap. The cure is a smaller share for them.
import { JOB } from "../../config/properties.ts";
import { GROWTH_AFTER_FAILURE, SAFE_SHUFFLE_LIMIT } from "../../constants/judged.ts";
import type { Incident } from "../../read/failures/incidents.ts";
import { largestShuffleShare } from "../../sizing/buffers.ts";
import type { DiagnosisContext } from "../context.ts";
import { largerHeap, type PropertyChanges } from "../cures.ts";
import { memoryProperties, type FindingInput } from "../finding.ts";
import { hasFrame, type TaskHeapError } from "../heap-errors.ts";
import { resolveJvm } from "../jvms.ts";
import type { DiagnosisRule } from "../rule.ts";

/** `at org.apache.hadoop.mapreduce.task.reduce.InMemoryMapOutput.<init>(` */
const SHUFFLE =
  /InMemoryMapOutput|\.task\.reduce\.(?:\w*Fetcher|Merge\w+|Shuffle|MapOutput)\b|ReduceCopier|shuffleInMemory/;

export const isInShuffle = (incident: Incident): boolean => hasFrame(incident, SHUFFLE);

function prescribe(context: DiagnosisContext, error: TaskHeapError): FindingInput {
  const { shuffleInputPercent, shuffleLimitPercent } = context.job.reduce.input;
  const share = largestShuffleShare(context.job);
  const limit: PropertyChanges =
    context.hadoop > 1 && shuffleLimitPercent > SAFE_SHUFFLE_LIMIT
      ? [[JOB.shuffleLimitPercent, SAFE_SHUFFLE_LIMIT]]
      : [];
  const overshoot = context.hadoop > 1 ? ", and one more output on top" : "";
  return {
    cause: "shuffle-buffer-exceeds-heap",
    task: "reduce",
    certainty: error.hasStack ? "certain" : "likely",
    evidence: `${error.evidence} Fetched map outputs may take ${Math.round(100 * shuffleInputPercent)}% of the heap${overshoot}, each as one array.`,
    changes: share
      ? [[JOB.shuffleInputPercent, share], ...limit]
      : largerHeap(context, "reduce", GROWTH_AFTER_FAILURE * resolveJvm(context, "reduce").xmxMB),
    wontHelp: [
      [...memoryProperties("map"), JOB.sortMB, JOB.parallelCopies],
      "The maps have ended. The buffer is a share of the reducer's heap, so it grows with that too.",
    ],
  };
}

export const shuffleBufferExceedsHeap: DiagnosisRule = {
  explain({ context, incident, taskHeapError: error }) {
    if (!error) return null;
    const endedThere = error.kind === "reduce" && (error.phase === "shuffle" || error.phase === "merge");
    return (error.hasStack ? isInShuffle(incident) : endedThere) ? prescribe(context, error) : null;
  },
};

/** A reducer that had fetched map outputs, and that shows nothing of its code having run. */
export const shuffleBeforeFirstRecord: DiagnosisRule = {
  explain: ({ context, taskHeapError: error }) =>
    error?.kind === "reduce" && error.counters.REDUCE_SHUFFLE_BYTES ? prescribe(context, error) : null,
};
