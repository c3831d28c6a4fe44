import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { IFILE_TRAILER_BYTES } from "../../src/constants/upstream.ts";
import { describeDag } from "../../src/kernel/describe.ts";
import { changeVertex } from "../../src/model/dag.ts";
import { chain, graphs, pack, PILOT_JOB, SEED, TERASORT_JOB } from "./graphs.ts";
import { expectSingleRuns, runRows } from "./run.ts";
import { whole } from "./values.ts";

const RECORD_BYTES = 100;

/** Three vertices, of which the first two write `shares` of their input, in records with no framing. */
function relay({ bytes, partitions, shares, sortMB, hotKeyShare }) {
  const dag = chain(TERASORT_JOB, 3);
  const output = (share) => ({
    bytes: { atBytes: RECORD_BYTES, value: share * RECORD_BYTES, exponent: 1 },
    records: { atBytes: RECORD_BYTES, value: share, exponent: 1 },
    combiner: null,
    sortMB,
  });
  const [first, middle, last] = dag.vertices;
  const edge = { recordBytes: RECORD_BYTES, compressionRatio: 1, hotKeyShare, hotKeyShareHigh: hotKeyShare };
  return {
    ...dag,
    vertices: [
      changeVertex(first, { input: { bytes }, output: output(shares[0]) }),
      changeVertex(middle, { output: output(shares[1]) }),
      last,
    ],
    edges: dag.edges.map((each, at) => ({ ...each, ...edge, partitions: partitions[at] })),
  };
}

test("a chain of three vertices conserves bytes", () => {
  const share = fc.constantFrom(0.25, 1, 3);
  const settings = fc.record({
    bytes: whole(2 ** 30, 2 ** 40),
    partitions: fc.tuple(whole(1, 300), whole(1, 300)),
    shares: fc.tuple(share, share),
    sortMB: whole(10, 800),
    hotKeyShare: fc.constantFrom(0, 0.2),
  });
  const property = fc.property(settings, (given) => {
    const described = describeDag(relay(given));
    let bytes = given.bytes;
    for (const [at, partitions] of given.partitions.entries()) {
      const from = described[at];
      const to = described[at + 1];
      const trailers = IFILE_TRAILER_BYTES * from.tasks * partitions;
      bytes *= given.shares[at];
      // Each task writes whole records.
      expect(from.dataflow.totalOutputBytes / bytes).toBeCloseTo(1, 3);
      expect((from.dataflow.totalShuffleBytes - trailers) / bytes).toBeCloseTo(1, 3);
      expect(to.dataflow.totalInputBytes / bytes).toBeCloseTo(1, 3);
      expect(to.dataflow.inputBytes / bytes).toBeCloseTo(given.hotKeyShare + (1 - given.hotKeyShare) / partitions, 3);
      expect(to.tasks).toBe(partitions);
    }
  });
  fc.assert(property, { seed: SEED, numRuns: 200 });
});

const RELAY = { bytes: 2 ** 35, partitions: [40, 7], shares: [1, 1], sortMB: 100, hotKeyShare: 0 };

test("its middle vertex shuffles, spills and merges, and the last one is fed by it alone", () => {
  const [, middle, last] = describeDag(relay(RELAY));
  // 819 MB in 8.6 million records, each with 16 bytes of metadata, through 80% of 100 MB.
  expect([middle.spills, last.spills]).toEqual([12, 0]);
  expect(Object.values(middle.phases).map(({ heapMB }) => heapMB > 0)).toEqual([true, true, true, true]);
  expect(middle.phases.process.bufferMB).toBeGreaterThanOrEqual(100);
  expect(last.dataflow.segmentBytes / (2 ** 35 / 40 / 7)).toBeCloseTo(1, 3);
});

test.each([false, true])("it sweeps like single runs, with an axis on each vertex and paired %s", (paired) => {
  const axes = [
    { field: "inputBytes", vertices: [0], values: [2 ** 30, 2 ** 36] },
    { field: "partitions", vertices: [0], values: [90, 5] },
    { field: "sortMB", vertices: [1], values: [30, 300] },
    { field: "partitions", vertices: [1], values: [3, 11] },
    { field: "xmxMB", vertices: [1, 2], values: [500, 2000] },
  ];
  for (const order of [axes, axes.toReversed()]) {
    const rows = expectSingleRuns([pack(relay(RELAY))], order, { paired });
    expect(new Set(rows.map((row) => JSON.stringify(row.slice(1)))).size).toBe(rows.length);
  }
});

test("graphs of different lengths in turn give what each gives in a new kernel", async () => {
  const [one, two, three] = [1, 2, 3].map(
    (length) => fc.sample(graphs({ lengths: [length] }), { seed: SEED, numRuns: 1 })[0],
  );
  const turns = [two, one, three, pack(chain(PILOT_JOB, 6)), pack(chain(TERASORT_JOB, 2))];
  const axes = [
    { field: "splitBytes", vertices: [0], values: [2 ** 25, 2 ** 28] },
    { field: "xmxMB", vertices: [0], values: [300, 900, 2000] },
  ];
  const expected = [];
  for (const graph of turns) {
    vi.resetModules();
    expected.push((await import("./run.ts")).runRows([graph], axes));
  }
  // The first round makes the workspace grow, and the rest reuse it.
  const order = [...turns.keys(), ...fc.sample(fc.nat(turns.length - 1), { seed: SEED, numRuns: 40 })];
  vi.resetModules();
  for (const run of [(await import("./run.ts")).runRows, runRows]) {
    for (const at of order) expect(run([turns[at]], axes), `graph ${at}`).toEqual(expected[at]);
  }
});
