import type { TaskResult } from "../kernel/results.ts";
import { CAUSES, SYMPTOMS, VERDICTS } from "../model/causes.ts";
import type { TaskSummary } from "./types.ts";

// These three follow the enums of the same names in assembly/layout.ts.

/** A task's results in whole MB and in words. */
export function summarize(result: TaskResult): TaskSummary {
  const { round, ceil } = Math;
  const [xmxMB, containerMB] = [round(result.xmxMB), round(result.containerMB)];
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
    verdict: VERDICTS[result.verdict]!,
    symptom: SYMPTOMS[result.symptom] ?? null,
    causes: CAUSES.filter((_, bit) => result.causes & (1 << bit)),
  };
}
