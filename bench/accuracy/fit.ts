// `npm run fit`: fits the model's constants to the corpus, and again with each application left out.
import { readFileSync, writeFileSync } from "node:fs";
import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { sum } from "simple-statistics";
import type { Fitted } from "../../src/constants/fitted.ts";
import type { FigureName } from "../../src/kernel/results.ts";
import { maxBy } from "../../src/util/collections.ts";
import { APP_NAMES } from "../lab/apps.ts";
import { FIGURES, loadCases, SMALL_MB, smallestHeaps, type Case, type Figure } from "./corpus.ts";
import { sumOver } from "./predict.ts";

type Key = keyof Fitted;

/** Where each search starts, and its bounds: what HotSpot's flags and policies make plausible. No fit starts from another. */
const SEARCH: Record<Key, [start: number, low: number, high: number]> = {
  parallelEquilibrium: [100, 50, 400],
  parallelSurvivorPadding: [2, 1, 6],
  parallelOldSlack: [0.6, 0.2, 2],
  parallelPromotionPadding: [1, 0.2, 4],
  keptByOldGarbage: [0.5, 0.1, 1],
  generationalTouched: [1.02, 0.98, 1.06],
  g1CopyBudgetMB: [1, 0.2, 4],
  g1FirstYoungMB: [100, 30, 300],
  g1YoungGrowth: [4, 1.5, 10],
  g1PauseMB: [1, 0.2, 5],
  g1CopyCost: [2, 0.5, 8],
  g1RemarkYoung: [0.2, 0.05, 1],
  g1Reserve: [0.1, 0.08, 0.16],
  g1DeadSegments: [0.15, 0.02, 0.5],
  g1Moved: [0.5, 0.1, 1],
  g1Touched: [0.01, 0.002, 0.06],
  shuffleOvershoot: [0.6, 0.2, 1],
  nonHeapMB: [70, 40, 100],
  g1NonHeapMB: [12, 4, 40],
  threadMB: [0.5, 0.05, 5],
  parallelHeadroom: [1, 0.85, 1.3],
  rangeAbove: [0.02, 0.02, 0.3],
  rangeBelow: [0.02, 0.02, 0.3],
  g1RangeAbove: [0.02, 0.02, 0.3],
  g1RangeBelow: [0.02, 0.02, 0.3],
  g1YoungWidth: [0.05, 0.05, 1],
};
const WEIGHTS = { oldMB: 0.5, youngMB: 0.5, heapMB: 1, rssMB: 1 };
/** The shares of real peaks that may lie above a range, and below it. Being above is what kills a container. */
const [ABOVE, BELOW] = [0.055, 0.05];
const TRIES = 1500;
const SCAN_STEPS = 16;
/** The share that the loss gains for a constant that is e times its start. It holds those that the corpus says little of. */
const PRIOR_WEIGHT = 0.005;
const KEYS = Object.keys(SEARCH) as Key[];

function peakLoss(cases: Case[], tuning: Fitted): number {
  const distance = sum(KEYS.map((key) => Math.log(tuning[key] / SEARCH[key][0]) ** 2));
  return (
    (1 + PRIOR_WEIGHT * distance) *
    sumOver(cases, tuning, FIGURES, ({ truth }, value) =>
      FIGURES.reduce((loss, figure) => {
        const realMB = truth[figure]!;
        return realMB < SMALL_MB ? loss : loss + WEIGHTS[figure] * Math.abs(value(figure) / realMB - 1);
      }, 0),
    )
  );
}

function heapLoss(cases: Case[], tuning: Fitted): number {
  return sumOver(cases, tuning, ["minHeapMB"], ({ spec }, value) => Math.abs(value("minHeapMB") / spec.xmxMB - 1));
}

/** A seeded random search that moves a few constants at a time, in ever smaller steps. The loss has too many steps for a gradient. */
function descend(start: Fitted, keys: Key[], tries: number, loss: (tried: Fitted) => number, seed: number): Fitted {
  const tuning = { ...start };
  const generator = xoroshiro128plus(seed);
  const random = (): number => uniformFloat64(generator);
  let best = loss(tuning);
  for (let turn = 0; turn < tries; turn++) {
    const tried = { ...tuning };
    const reach = 0.5 * (1 - turn / tries) + 0.03;
    do {
      const key = keys[Math.floor(random() * keys.length)]!;
      const [, low, high] = SEARCH[key];
      const value = tried[key] * (high / low) ** (reach * (2 * random() - 1));
      tried[key] = Number(Math.min(high, Math.max(low, value)).toPrecision(3));
    } while (random() < 0.5);
    const found = loss(tried);
    if (found > best * 0.9997) continue;
    best = found;
    Object.assign(tuning, tried);
  }
  return tuning;
}

/** Tries each constant in turn over the whole of its bounds, which finds basins that small steps do not reach. */
function scan(start: Fitted, keys: Key[], loss: (tried: Fitted) => number): Fitted {
  return keys.reduce((tuning, key) => {
    const [, low, high] = SEARCH[key];
    const values = Array.from({ length: SCAN_STEPS - 1 }, (_, at) => low * (high / low) ** ((at + 1) / SCAN_STEPS));
    return maxBy(
      [tuning, ...values.map((value) => ({ ...tuning, [key]: Number(value.toPrecision(3)) }))],
      (each) => -loss(each),
    )!;
  }, start);
}

/** One descent often ends in a local minimum, so the better of two is kept: from the start, and from a scan. */
function search(tuning: Fitted, keys: Key[], tries: number, loss: (tried: Fitted) => number): void {
  const starts = [tuning, scan(scan(tuning, keys, loss), keys, loss)];
  const found = starts.map((start, at) => descend(start, keys, tries, loss, at + 1));
  Object.assign(
    tuning,
    maxBy(found, (each) => -loss(each)),
  );
}

const endColumn = ([figure, end]: [Figure, "Low" | "High"]): FigureName =>
  figure.replace("MB", `${end}MB`) as FigureName;

/** Widens a range until no more than a share of the real peaks lie beyond the given ends. */
function widen(tuning: Fitted, key: Key, cases: Case[], ends: [Figure, "Low" | "High"][], share: number): void {
  const beyond = (): number =>
    sumOver(
      cases,
      tuning,
      ends.map(endColumn),
      ({ truth }, value) =>
        ends.filter(([figure, end]) => {
          const endMB = value(endColumn([figure, end]));
          return end === "Low" ? truth[figure]! < endMB : truth[figure]! > endMB;
        }).length,
    );
  while (tuning[key] < SEARCH[key][2] && beyond() > share * ends.length * cases.length) {
    tuning[key] = Number((tuning[key] + 0.005).toFixed(3));
  }
}

function fit(cases: Case[]): Fitted {
  const tuning = Object.fromEntries(KEYS.map((key) => [key, SEARCH[key][0]])) as Fitted;
  const passed = cases.filter((one) => one.truth.outcome === "ok");
  const [g1, others] = [passed.filter((one) => one.collector === "g1"), passed.filter((one) => one.collector !== "g1")];
  const ofPeaks = KEYS.filter((key) => !/(Headroom|Above|Below|Width)$/.test(key));
  search(
    tuning,
    ofPeaks.filter((key) => !key.startsWith("g1")),
    TRIES,
    (tried) => peakLoss(others, tried),
  );
  search(
    tuning,
    ofPeaks.filter((key) => key.startsWith("g1")),
    TRIES,
    (tried) => peakLoss(g1, tried),
  );
  const heaps = smallestHeaps(cases).filter((one) => one.kind === "map");
  search(tuning, ["parallelHeadroom"], 60, (tried) => heapLoss(heaps, tried));
  for (const [prefix, own] of [
    ["range", others],
    ["g1Range", g1],
  ] as const) {
    widen(
      tuning,
      `${prefix}Above`,
      own,
      [
        ["heapMB", "High"],
        ["rssMB", "High"],
      ],
      ABOVE,
    );
    widen(
      tuning,
      `${prefix}Below`,
      own,
      [
        ["heapMB", "Low"],
        ["rssMB", "Low"],
      ],
      BELOW,
    );
  }
  widen(
    tuning,
    "g1YoungWidth",
    g1,
    [
      ["youngMB", "Low"],
      ["youngMB", "High"],
    ],
    0.08,
  );
  return tuning;
}

const cases = (await loadCases()).filter(
  (one) => ["tasks", "jobs"].includes(one.source) && APP_NAMES.includes(one.app),
);
const tuningFile = new URL("../../src/constants/fitted.ts", import.meta.url);
const shipped = fit(cases);
writeFileSync(
  tuningFile,
  readFileSync(tuningFile, "utf8").replace(/^ {2}(\w+): [\d.]+/gm, (_, key: Key) => `  ${key}: ${shipped[key]}`),
);
console.log(shipped);
if (!process.argv.includes("--shipped-only")) {
  const folds = Object.fromEntries(APP_NAMES.map((app) => [app, fit(cases.filter((one) => one.app !== app))]));
  writeFileSync(new URL("left-out.json", import.meta.url), `${JSON.stringify(folds, null, 2)}\n`);
}
