import type { VertexResult } from "../kernel/results.ts";
import type { TaskSummary } from "./types.ts";

/** A task's results in whole MB. */
export function summarize(result: VertexResult): TaskSummary {
  const { round, ceil } = Math;
  const xmxMB = round(result.xmxMB);
  const containerMB = round(result.containerMB);
  return {
    tasks: result.tasks,
    oldMB: round(result.oldMB),
    youngMB: round(result.youngMB),
    heapMB: round(result.heapMB),
    rssMB: round(result.rssMB),
    minHeapMB: ceil(result.minHeapMB),
    vmemMB: round(result.vmemMB),
    xmxMB,
    containerMB,
    range: {
      oldMB: [round(result.oldLowMB), round(result.oldHighMB)],
      youngMB: [round(result.youngLowMB), round(result.youngHighMB)],
      heapMB: [round(result.heapLowMB), round(result.heapHighMB)],
      rssMB: [round(result.rssLowMB), round(result.rssHighMB)],
      minHeapMB: [ceil(result.minHeapLowMB), ceil(result.minHeapHighMB)],
      vmemMB: [round(result.vmemLowMB), round(result.vmemHighMB)],
      xmxMB: [xmxMB, xmxMB],
      containerMB: [containerMB, containerMB],
    },
    verdict: result.verdict,
    symptom: result.symptom,
    causes: result.causes,
  };
}
