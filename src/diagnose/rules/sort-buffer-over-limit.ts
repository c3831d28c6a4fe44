// sort-buffer-over-limit: MapOutputBuffer.init refuses the buffer's size. The cure is the largest that fits the heap.
import { JOB } from "../../config/properties.ts";
import { MAX_SORT_MB } from "../../constants/upstream.ts";
import { describeJob } from "../../engines/mapreduce/job.ts";
import { largestSortMB, SMALLEST_SORT_MB } from "../../sizing/buffers.ts";
import { inMB } from "../../util/units.ts";
import type { DiagnosisContext } from "../context.ts";
import { addEvidence, memoryProperties, type FindingInput, type Support } from "../finding.ts";
import { resolveJvm } from "../jvms.ts";
import type { DiagnosisRule } from "../rule.ts";

export const isSortRefused = ({ job }: DiagnosisContext): boolean => describeJob(job).map.refused.includes("sortMB");

function prescribe(context: DiagnosisContext, support: Support): FindingInput {
  const { job } = context;
  return {
    cause: "sort-buffer-over-limit",
    task: "map",
    ...addEvidence(
      support,
      `The sort buffer is ${inMB(job.map.output.sortMB)}, and Hadoop refuses any above ${inMB(MAX_SORT_MB)}.`,
    ),
    changes: [[JOB.sortMB, largestSortMB(job, resolveJvm(context, "map").xmxMB, MAX_SORT_MB + 1) ?? SMALLEST_SORT_MB]],
    wontHelp: [memoryProperties("map"), "The buffer is one Java array, whatever the heap."],
  };
}

export const sortBufferOverLimit: DiagnosisRule = {
  explain: ({ context, incident }) =>
    incident.kind === "sort-limit"
      ? prescribe(context, { certainty: "certain", evidence: "A map refused its settings." })
      : null,

  foresee: (context) =>
    context.job.shuffle.partitions > 0 && isSortRefused(context) ? [prescribe(context, { certainty: "certain" })] : [],
};
