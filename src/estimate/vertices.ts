// A vertex's description as an estimate shows it.
import type { PhaseFigures, VertexDescription } from "../kernel/describe.ts";
import type { ChildProcess, Vertex } from "../model/dag.ts";
import type { PhaseName } from "../model/tasks.ts";
import { summarize } from "./summary.ts";
import type { ChildEstimate, MapDataflow, PhaseEstimate, ReduceDataflow, VertexEstimate } from "./types.ts";

export function rounded<T extends Record<string, number>>(figures: T): T {
  return Object.fromEntries(Object.entries(figures).map(([key, value]) => [key, Math.round(value)])) as T;
}

function phase(name: PhaseName, { retainedMB, ...figures }: PhaseFigures): PhaseEstimate {
  return { name, ...rounded({ ...figures, heldMB: retainedMB }) };
}

function listPhases({ input }: Vertex, { phases, oldMB, youngMB, heapMB, rssMB }: VertexDescription): PhaseEstimate[] {
  const merges = phases.outputMerge.bufferMB > 0 ? [phase("merge", phases.outputMerge)] : [];
  if (input.kind === "shuffle") {
    return [
      phase("shuffle", phases.shuffle),
      phase("merge", phases.inputMerge),
      phase("reduce", phases.process),
      ...merges,
    ];
  }
  // A map-only task has no merge, so its one phase has the task's own peaks.
  const peaks = merges.length === 0 && { oldMB, youngMB, heapMB, rssMB };
  return [phase("map", { ...phases.process, ...peaks }), ...merges];
}

function outputDataflow({ dataflow }: VertexDescription): MapDataflow {
  const { inputBytes, outputRecords, outputBytes, materializedRecords, materializedBytes } = dataflow;
  const { mergePasses, spilledRecords } = dataflow;
  const merged = { materializedRecords, materializedBytes, mergePasses, spilledRecords };
  return rounded({ inputBytes, outputRecords, outputBytes, ...merged });
}

function shuffleDataflow({ output }: Vertex, { dataflow }: VertexDescription): ReduceDataflow {
  const { shuffleBytes, segmentBytes, memoryLimitBytes, inMemoryMerges, onDiskMerges, finalMergePasses } = dataflow;
  const { inputRecords, inputGroups } = dataflow;
  const outputRecords = output.kind === "files" ? inputGroups * output.recordsPerGroup : dataflow.outputRecords;
  return {
    ...rounded({ shuffleBytes, segmentBytes, memoryLimitBytes }),
    shuffleTo: dataflow.shuffleToMemory ? "memory" : "disk",
    ...rounded({ inMemoryMerges, onDiskMerges, finalMergePasses, inputRecords, inputGroups, outputRecords }),
  };
}

function estimateChild({ name, measured }: ChildProcess, { childMB, childHighMB }: VertexDescription): ChildEstimate {
  return { name, measured, ...rounded({ rssMB: childMB, highMB: childHighMB }) };
}

export function estimateVertex(vertex: Vertex, description: VertexDescription): VertexEstimate {
  const { tasks, ...summary } = summarize(description);
  const dataflow = {
    ...(vertex.output.kind === "sorted" && outputDataflow(description)),
    ...(vertex.input.kind === "shuffle" && shuffleDataflow(vertex, description)),
  };
  const phases = listPhases(vertex, description);
  const child = vertex.processor.child && { child: estimateChild(vertex.processor.child, description) };
  return { name: vertex.name, tasks, spills: description.spills, ...summary, ...child, phases, dataflow };
}
