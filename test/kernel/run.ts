// Runs packed graphs, `{ packed, vertices }`, alone and against axes, `{ field, vertices, values }`.
import { expect } from "vitest";
import { gridAxis, runGrid } from "../../src/kernel/grid.ts";
import { fieldAt } from "../../src/kernel/pack.ts";
import { ALL_COLUMNS, placedColumn } from "../../src/kernel/results.ts";

/** A copy of a graph, with new values for some fields of each vertex. */
export function withFields(graph, fields) {
  const packed = graph.packed.slice();
  fields.forEach((own, vertex) =>
    Object.entries(own).forEach(([name, value]) => (packed[fieldAt(vertex, name)] = value)),
  );
  return { ...graph, packed };
}

export const countRows = (graphs, axes, paired) =>
  (paired ? axes.slice(0, 1) : axes).reduce((count, { values }) => count * values.length, graphs.length);

/** The graph at one place in a grid: the last axis moves fastest, and the graphs slowest. */
export function graphAt(graphs, axes, index, paired = false) {
  const graph = graphs[Math.floor(index / countRows([0], axes, paired))];
  const fields = Array.from({ length: graph.vertices }, () => ({}));
  for (const { field, vertices, values } of axes.toReversed()) {
    for (const vertex of vertices) fields[vertex][field] = values[index % values.length];
    if (!paired) index = Math.floor(index / values.length);
  }
  return withFields(graph, fields);
}

/** A stretch of a grid's rows, by their places in it. A row has the columns of each vertex. */
export function runRows(graphs, axes, options = {}) {
  const { paired, first = 0, count = countRows(graphs, axes, paired) - first } = options;
  const { columns = ALL_COLUMNS, wanted = () => true } = options;
  const grid = {
    graphs: graphs.map(({ packed }) => packed),
    vertices: graphs[0].vertices,
    axes: axes.map(({ field, vertices, values }) => gridAxis(field, vertices, values)),
    paired,
  };
  const rows = new Map();
  runGrid(grid, { first, count, columns }, ({ start, length, vertices }) => {
    const placed = vertices.map((results) => columns.map((name) => placedColumn(results, name)));
    const readRow = (row) =>
      vertices.map(({ places }, vertex) =>
        Object.fromEntries(columns.map((name, at) => [name, placed[vertex][at][places[row]]])),
      );
    for (let row = 0; row < length; row++) if (wanted(start + row)) rows.set(start + row, readRow(row));
  });
  return rows;
}

export const runAlone = (graph) => runRows([graph], []).get(0);

/** Much faster than `toEqual`, and as strict about numbers. */
export const isSameRow = (a, b) =>
  a.every((result, vertex) => Object.keys(result).every((name) => Object.is(result[name], b[vertex][name])));

/** Checks that each row of a grid has the very bits that its graph gives alone. Returns the rows. */
export function expectSingleRuns(graphs, axes, options = {}) {
  const rows = runRows(graphs, axes, options);
  expect(rows.size).toBeGreaterThan(0);
  for (const [index, row] of rows) {
    const alone = runAlone(graphAt(graphs, axes, index, options.paired));
    if (!isSameRow(row, alone))
      expect(row, `row ${index} of ${axes.map(({ field }) => field).join(" by ")}`).toEqual(alone);
  }
  return [...rows.values()];
}

export const everyVertex = ({ vertices }) => Array.from({ length: vertices }, (_, vertex) => vertex);
export const steps = (length, first, step) => Array.from({ length }, (_, index) => first + index * step);
