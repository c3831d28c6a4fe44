import fc from "fast-check";
import { expect, test } from "vitest";
import { Cause } from "../../assembly/abi/results.ts";
import { ALL_COLUMNS } from "../../src/kernel/results.ts";
import { graphs, SEED } from "./graphs.ts";
import { everyVertex, isSameRow, runRows } from "./run.ts";

const GRAPHS = fc.sample(graphs(), { seed: SEED, numRuns: 120 });
const KILLS = (1 << Cause.heapFillsContainer) | (1 << Cause.nonHeapExceedsContainer) | (1 << Cause.nodeOvercommitted);

/** Heaps on both sides of their containers, so that a vector has lanes whose verdict is open and lanes where it is not. */
const axesFor = (graph) =>
  Object.entries({ containerMB: [0, 1024], xmxMB: [100, 700, 900, 1000, 4000] }).map(([field, values]) => ({
    field,
    vertices: everyVertex(graph),
    values,
  }));
const COMPLETE = GRAPHS.map((graph) => runRows([graph], axesFor(graph)));

function expectColumns(at, columns) {
  for (const [index, row] of runRows([GRAPHS[at]], axesFor(GRAPHS[at]), { columns })) {
    const complete = COMPLETE[at].get(index);
    if (!isSameRow(row, complete)) expect(complete, `graph ${at}, row ${index}`).toMatchObject(row);
  }
}

test("the graphs have kills that fail a task and kills that put it at risk, which only a simulation finds", () => {
  const killed = COMPLETE.flatMap((rows) => [...rows.values()].flat()).filter(({ causes }) => causes & KILLS);
  for (const verdict of [1, 2]) expect(killed.filter((task) => task.verdict === verdict).length).toBeGreaterThan(20);
});

test.each(ALL_COLUMNS)("%s alone has the values that it has among all columns", (name) => {
  for (const at of GRAPHS.keys()) expectColumns(at, [name]);
});

test("any choice of columns has the values that they have among all", () => {
  const choice = fc.shuffledSubarray(ALL_COLUMNS, { minLength: 2, maxLength: 5 });
  fc.assert(fc.property(fc.noBias(fc.nat(GRAPHS.length - 1)), choice, expectColumns), { seed: SEED, numRuns: 600 });
});
