// sort-buffer-exceeds-heap: the buffer is one array, which does not fit the old generation. The cure is a smaller one.
import { JOB } from "../../config/properties.ts";
import { SORT_FILLS_SHARE, SORT_HEAP_MARGIN } from "../../constants/judged.ts";
import type { Incident } from "../../read/failures/incidents.ts";
import { largestSortMB, startupHeapMB } from "../../sizing/buffers.ts";
import { inMB } from "../../util/units.ts";
import type { DiagnosisContext } from "../context.ts";
import { largerHeap } from "../cures.ts";
import { addEvidence, memoryProperties, type FindingInput, type Support } from "../finding.ts";
import { hasFrame } from "../heap-errors.ts";
import { resolveJvm } from "../jvms.ts";
import type { DiagnosisRule } from "../rule.ts";
import { isSortRefused } from "./sort-buffer-over-limit.ts";

/** `at org.apache.hadoop.mapred.MapTask$MapOutputBuffer.init(` */
export const isInSortBuffer = (incident: Incident): boolean => hasFrame(incident, /MapOutputBuffer\.(?:init|<init>)$/);

function fillsHeap(context: DiagnosisContext): boolean {
  const { xmxMB, heapKnown } = resolveJvm(context, "map");
  return (
    heapKnown && context.job.shuffle.partitions > 0 && startupHeapMB(context.job, "map") > SORT_FILLS_SHARE * xmxMB
  );
}

function prescribe(context: DiagnosisContext, support: Support): FindingInput {
  const { xmxMB, heapKnown } = resolveJvm(context, "map");
  const { sortMB } = context.job.map.output;
  const needMB = startupHeapMB(context.job, "map");
  const roomyMB = SORT_HEAP_MARGIN * needMB;
  const smallerMB = heapKnown ? largestSortMB(context.job, Math.min(xmxMB, needMB), sortMB) : null;
  const needs = `A sort buffer of ${inMB(sortMB)} is one array, which needs a heap of ${inMB(needMB)} to fit the old generation`;
  return {
    cause: "sort-buffer-exceeds-heap",
    task: "map",
    ...addEvidence(support, heapKnown ? `${needs}, and the heap is ${inMB(xmxMB)}.` : `${needs}.`),
    changes: smallerMB ? [[JOB.sortMB, smallerMB]] : largerHeap(context, "map", Math.max(roomyMB, xmxMB)),
    steps: [
      smallerMB ? `Or keep the buffer, and give maps a heap of ${inMB(roomyMB)}.` : `Or lower ${JOB.sortMB.name}.`,
    ],
    wontHelp: [[...memoryProperties("reduce"), JOB.reducers], "The map fails before it reads a record."],
  };
}

export const sortBufferExceedsHeap: DiagnosisRule = {
  explain({ context, incident, taskHeapError: error }) {
    if (!error) return null;
    const recognised = error.hasStack ? isInSortBuffer(incident) : error.kind === "map" && fillsHeap(context);
    return recognised
      ? prescribe(context, { certainty: error.hasStack ? "certain" : "likely", evidence: error.evidence })
      : null;
  },

  foresee(context) {
    const { job } = context;
    const { xmxMB } = resolveJvm(context, "map");
    if (job.shuffle.partitions === 0 || isSortRefused(context) || startupHeapMB(job, "map") <= xmxMB) return [];
    return [prescribe(context, { certainty: job.map.output.sortMB >= xmxMB ? "certain" : "likely" })];
  },
};
