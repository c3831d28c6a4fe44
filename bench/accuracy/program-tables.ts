// The figures for programs whose memory-hungry code is not the lab's.
import { mean } from "simple-statistics";
import { KINDS, type Kind } from "../lab/records.ts";
import { groupBy } from "../../src/util/collections.ts";
import { FULL_SAMPLE_MB, vertexPairs, type HeapSearch, type Pair, type VertexPair } from "./programs.ts";
import { shown, type Cell, type Guarded, type Section } from "./report.ts";

const SPARE = 1.25;
/** The upper end of each class of scale-ups, and its name. */
const SCALE_UPS: [number, string][] = [
  [12, "2 to 8"],
  [48, "16 to 32"],
  [384, "64 to 256"],
  [Infinity, "about 1,000"],
];

const passed = ({ truth }: VertexPair): boolean => truth.outcome === "ok";
const isFull = ({ sample }: Pair): boolean => sample.sampleMB >= FULL_SAMPLE_MB;
const percent = <T>(items: T[], test: (item: T) => boolean): number | null =>
  items.length > 0 ? (100 * items.filter(test).length) / items.length : null;
const count = <T>(items: T[], test: (item: T) => boolean): string => `${items.filter(test).length} of ${items.length}`;

function rssError(pairs: VertexPair[], kind: Kind): number | null {
  const own = pairs.filter((one) => passed(one) && one.kind === kind);
  return own.length > 0 ? 100 * mean(own.map(({ vertex, truth }) => Math.abs(vertex.rssMB / truth.rssMB - 1))) : null;
}

const coverage = (pairs: VertexPair[]): number | null =>
  percent(
    pairs.filter(passed),
    ({ vertex: { range }, truth }) => range.rssMB[0] <= truth.rssMB && truth.rssMB <= range.rssMB[1],
  );

const isSameLoad = (a: Pair, b: Pair): boolean =>
  a.run.program === b.run.program && JSON.stringify(a.run.inputs) === JSON.stringify(b.run.inputs);

/** It has 25% to spare unless its container, or a search for its smallest heap, shows otherwise. */
function isRoomy(one: VertexPair, searches: HeapSearch[]): boolean {
  const tight = searches.some(
    (each) => each.kind === one.kind && isSameLoad(each, one) && SPARE * each.passesMB > one.vertex.xmxMB,
  );
  return passed(one) && SPARE * one.truth.rssMB <= one.vertex.containerMB && !tight;
}

/** A search tries one heap on the tasks of every stage. */
function estimatedHeap({ estimate, kind }: HeapSearch): { minHeapMB: number; range: [number, number] } {
  const own = estimate.vertices.filter(({ dataflow }) => (dataflow.shuffleBytes === undefined) === (kind === "map"));
  const { minHeapMB, range } = own.reduce((a, b) => (b.minHeapMB > a.minHeapMB ? b : a));
  return { minHeapMB, range: range.minHeapMB };
}

const isClose = (search: HeapSearch): boolean =>
  Math.abs(estimatedHeap(search).minHeapMB - search.passesMB) <= Math.max(32, 0.25 * search.passesMB);

interface Figure {
  name: string;
  wanted: string;
  /** Its text, and how far it is from its best, which must be at most `limit`. Null without runs to score. */
  measure: (pairs: VertexPair[], searches: HeapSearch[], all: HeapSearch[]) => [string, number | null];
  limit: number;
}

const asPercent = (value: number | null, badness = value): [string, number | null] => [
  `${shown(value)}%`,
  value === null ? null : badness,
];

const FIGURES: Figure[] = [
  {
    name: "Failed runs called `fits`",
    wanted: "none",
    limit: 0,
    measure(pairs) {
      const failed = pairs.filter((one) => !passed(one));
      const fits = ({ vertex }: VertexPair): boolean => vertex.verdict === "fits";
      return [count(failed, fits), failed.length > 0 ? failed.filter(fits).length : null];
    },
  },
  {
    name: "Passing runs called `fails`",
    wanted: "at most 3%",
    limit: 3,
    measure: (pairs) => asPercent(percent(pairs.filter(passed), ({ vertex }) => vertex.verdict === "fails")),
  },
  {
    name: "Runs with 25% to spare called `fits`",
    wanted: "at least 85%",
    limit: 15,
    measure(pairs, _, all) {
      const value = percent(
        pairs.filter((one) => isRoomy(one, all)),
        ({ vertex }) => vertex.verdict === "fits",
      );
      return asPercent(value, 100 - value!);
    },
  },
  ...KINDS.map((kind): Figure => ({
    name: `Mean RSS error, ${kind === "map" ? "maps" : "reducers"}`,
    wanted: "at most 10%",
    limit: 10,
    measure: (pairs) => asPercent(rssError(pairs, kind)),
  })),
  {
    name: "Smallest heap within 25% or 32 MB",
    wanted: "nine of ten",
    limit: 10,
    measure: (_, searches) => [count(searches, isClose), percent(searches, (one) => !isClose(one))],
  },
  ...SCALE_UPS.map(([most, name], at): Figure => ({
    name: `RSS inside the 90% range, at ${name} times`,
    wanted: "85% to 97%",
    limit: 0,
    measure(pairs) {
      const own = pairs.filter(
        (one) => passed(one) && one.scaleUp < most && one.scaleUp >= (SCALE_UPS[at - 1]?.[0] ?? 0),
      );
      const value = coverage(own);
      return [`${shown(value)}% of ${own.length}`, value === null ? null : Math.max(0, 85 - value, value - 97)];
    },
  })),
];

const COLUMNS: [string, (pair: Pair) => boolean][] = [
  ["All", () => true],
  ["Samples of 8 or 16 MB", isFull],
  ["Samples of 4 MB or less", (pair) => !isFull(pair)],
  ["Held out", ({ heldOut }) => heldOut],
];

function groupTable(name: string, label: string, pairs: VertexPair[], key: (pair: VertexPair) => string): Section {
  const rows = [...groupBy(pairs, key)].map(([group, own]): Cell[] => [
    group,
    String(own.length),
    ...[isFull, (pair: Pair) => !isFull(pair)].flatMap((wanted) =>
      KINDS.map((kind) => rssError(own.filter(wanted), kind)),
    ),
    coverage(own),
  ]);
  const head = [
    label,
    "Cases",
    "Maps, 8 or 16 MB sample",
    "Reducers",
    "Maps, small sample",
    "Reducers",
    "Inside the range",
  ];
  return { name, head, rows: rows.sort((a, b) => String(a[0]).localeCompare(String(b[0]))) };
}

const programName = ({ run, heldOut }: Pair): string => `${run.program}${heldOut ? " (held out)" : ""}`;

function heapTable(searches: HeapSearch[]): Section {
  const rows = searches.map((search): Cell[] => {
    const { minHeapMB, range } = estimatedHeap(search);
    return [
      `${programName(search)}, ${search.kind === "map" ? "map" : "reducer"}`,
      `${search.sample.sampleMB} MB x ${Math.round(search.scaleUp)}`,
      `${search.failsMB || "-"} / ${search.passesMB}`,
      `${minHeapMB} (${range.join(" to ")})${isClose(search) ? "" : " **miss**"}`,
    ];
  });
  return {
    name: "program-heaps",
    head: ["Task", "Sample", "Failed / passed", "Estimated"],
    rows: rows.sort((a, b) => String(a[0]).localeCompare(String(b[0]))),
  };
}

/** `histories` are the same runs, estimated without their samples' logs. */
export function programTables(
  runs: Pair[],
  histories: Pair[],
  searches: HeapSearch[],
): { sections: Section[]; guarded: Guarded } {
  const pairs = runs.flatMap(vertexPairs);
  const columns: [string, VertexPair[], HeapSearch[]][] = [
    ...COLUMNS.map(([name, belongs]): (typeof columns)[number] => [
      name,
      pairs.filter(belongs),
      searches.filter(belongs),
    ]),
    ["From the history alone", histories.flatMap(vertexPairs), []],
  ];
  const guarded: Guarded = {};
  const rows = FIGURES.map(({ name, wanted, measure, limit }) => [
    name,
    wanted,
    ...columns.map(([column, own, ownSearches]) => {
      const [text, badness] = measure(own, ownSearches, searches);
      if (badness === null) return null;
      guarded[`Programs: ${name} (${column})`] = badness;
      return badness <= limit ? text : `**${text}: missed**`;
    }),
  ]);
  const sections = [
    { name: "program-targets", head: ["Figure", "Target", ...columns.map(([column]) => column)], rows },
    groupTable("programs", "Program", pairs, programName),
    groupTable("program-platforms", "Platform", pairs, ({ run }) => run.platform),
    heapTable(searches),
  ];
  return { sections, guarded };
}
