import type { Fitted } from "../../src/constants/fitted.ts";
import { toDag, vertexIndex } from "../../src/engines/mapreduce/job.ts";
import { prepare } from "../../src/engines/mapreduce/prepare.ts";
import { runGrid } from "../../src/kernel/grid.ts";
import { packDag, retune } from "../../src/kernel/pack.ts";
import {
  ALL_COLUMNS,
  placedColumn,
  resultAt,
  type FigureName,
  type VertexResult,
  type VertexResults,
} from "../../src/kernel/results.ts";
import type { Case } from "./corpus.ts";

const packed = new WeakMap<Case, Float64Array>();

function run(
  cases: Case[],
  fitted: Fitted,
  columns: typeof ALL_COLUMNS,
  take: (one: Case, results: VertexResults, row: number) => void,
): void {
  const graphs = cases.map((one) => {
    if (!packed.has(one)) packed.set(one, packDag(toDag(prepare(one.profile, one.settings).job)));
    retune(packed.get(one)!, fitted);
    return packed.get(one)!;
  });
  runGrid({ graphs, vertices: 2, axes: [] }, { count: graphs.length, columns }, ({ start, length, vertices }) => {
    cases.slice(start, start + length).forEach((one, row) => take(one, vertices[vertexIndex(one.kind)]!, row));
  });
}

/** The kernel's results for these cases under other constants. */
export function predict(cases: Case[], fitted: Fitted): VertexResult[] {
  const predicted: VertexResult[] = [];
  run(cases, fitted, ALL_COLUMNS, (_, results, row) => predicted.push(resultAt(results, row)));
  return predicted;
}

/** A sum over the cases of a term that reads these figures, without the cost of building each result. */
export function sumOver<Name extends FigureName>(
  cases: Case[],
  fitted: Fitted,
  figures: readonly Name[],
  term: (one: Case, value: (figure: Name) => number) => number,
): number {
  let total = 0;
  run(cases, fitted, [...figures], (one, results, row) => {
    total += term(one, (figure) => placedColumn(results, figure)[results.places[row]!]!);
  });
  return total;
}
