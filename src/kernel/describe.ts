// One configuration, in all its detail.
import { Dataflow, Geometry, Phase, PhaseKind, Refusal } from "../../assembly/abi/results.ts";
import type { Dag } from "../model/dag.ts";
import { runGrid } from "./grid.ts";
import { kernel } from "./instance.ts";
import { packDag } from "./pack.ts";
import { fieldNames, readFields, type Fields, type Names } from "./records.ts";
import { ALL_COLUMNS, resultAt, type VertexResult } from "./results.ts";

/** A setting whose value Hadoop or the JVM refuses. `shuffleMergePercent` is one that is not above the segment limit. */
export type RefusedSetting = Names<typeof Refusal>;
export type PhaseFigures = Fields<typeof Phase>;

export interface VertexDescription extends VertexResult {
  dataflow: Fields<typeof Dataflow>;
  /** A phase that the vertex does not run is all zeros. */
  phases: Record<Names<typeof PhaseKind>, PhaseFigures>;
  geometry: Fields<typeof Geometry>;
  refused: RefusedSetting[];
}

function describeVertex(result: VertexResult, index: number): VertexDescription {
  const { memory, describe, geometry } = kernel();
  const numbers = new Float64Array(memory.buffer, describe(index), Dataflow.COUNT + PhaseKind.COUNT * Phase.COUNT);
  const dataflow = readFields(Dataflow, numbers);
  const phases = fieldNames(PhaseKind).map((kind, at) => [
    kind,
    readFields(Phase, numbers, Dataflow.COUNT + at * Phase.COUNT),
  ]);
  return {
    ...result,
    dataflow,
    phases: Object.fromEntries(phases) as VertexDescription["phases"],
    geometry: readFields(Geometry, new Float64Array(memory.buffer, geometry(), Geometry.COUNT)),
    refused: fieldNames(Refusal).filter((_, bit) => dataflow.refusals & (1 << bit)),
  };
}

/** Each vertex's results, with its dataflow and its phases. */
export function describeDag(dag: Dag): VertexDescription[] {
  let results: VertexResult[] = [];
  const grid = { graphs: [packDag(dag)], vertices: dag.vertices.length, axes: [] };
  runGrid(
    grid,
    { count: 1, columns: ALL_COLUMNS },
    ({ vertices }) => (results = vertices.map((each) => resultAt(each, 0))),
  );
  return results.map(describeVertex);
}
