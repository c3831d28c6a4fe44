// `npm run fit`: fits the model's constants to the corpus, and again with each application left out.
import { readFileSync, writeFileSync } from "node:fs";
import { sum } from "simple-statistics";
import type { TuningValues } from "../../src/kernel/job.ts";
import { APP_NAMES } from "../lab/apps.ts";
import { FIGURES, loadCases, SMALL_MB, smallestHeaps, type Case } from "./corpus.ts";
import { predict } from "./predict.ts";
import { inRange } from "./scores.ts";

type Key = keyof TuningValues;

/** Where each search starts, and its bounds: what HotSpot's flags and policies make plausible. No fit starts from another. */
const SEARCH: Record<Key, [start: number, low: number, high: number]> = {
  parallelFirstGrowth: [1.5, 1, 1.99],
  parallelEquilibrium: [100, 50, 400],
  parallelSurvivorPadding: [2, 1, 6],
  parallelOldSlack: [0.6, 0.2, 2],
  parallelBufferCopies: [0.5, 0.05, 1],
  parallelSegmentCopies: [0.5, 0.05, 1],
  generationalTouched: [1.02, 0.98, 1.06],
  g1CopyBudgetMB: [1, 0.2, 4],
  g1FirstYoungMB: [100, 30, 300],
  g1YoungGrowth: [4, 1.5, 10],
  g1StartupPauses: [0.02, 0.005, 0.06],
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
  threadMB: [2, 0.5, 5],
  g1Headroom: [1, 0.7, 1.3],
  parallelHeadroom: [1, 0.7, 1.3],
  serialHeadroom: [0.9, 0.9, 0.9],
  rangeWidth: [0.02, 0.02, 0.3],
  g1RangeWidth: [0.02, 0.02, 0.3],
};
const WEIGHTS = { oldMB: 0.5, youngMB: 0.5, heapMB: 1, rssMB: 1 };
const COVERAGE = 0.91;

function peakLoss(cases: Case[], tuning: TuningValues): number {
  return sum(
    predict(cases, tuning).flatMap((result, index) =>
      FIGURES.map((figure) => {
        const realMB = cases[index]!.truth[figure]!;
        return realMB < SMALL_MB ? 0 : WEIGHTS[figure] * Math.abs(result[figure] / realMB - 1);
      }),
    ),
  );
}

function heapLoss(cases: Case[], tuning: TuningValues): number {
  return sum(predict(cases, tuning).map((result, index) => Math.abs(result.minHeapMB / cases[index]!.spec.xmxMB - 1)));
}

/** Moves one constant in steps for as long as that clearly helps. */
function descend(tuning: TuningValues, key: Key, step: number, loss: (tried: TuningValues) => number): void {
  const [, low, high] = SEARCH[key];
  let best = loss(tuning);
  for (const factor of [(high / low) ** step, (low / high) ** step]) {
    for (;;) {
      const value = Number(Math.min(high, Math.max(low, tuning[key] * factor)).toPrecision(3));
      const tried = value === tuning[key] ? best : loss({ ...tuning, [key]: value });
      if (tried > best * 0.9995) break;
      [best, tuning[key]] = [tried, value];
    }
  }
}

function widen(tuning: TuningValues, key: Key, cases: Case[]): void {
  const covered = (): number =>
    sum(
      predict(cases, tuning).flatMap((result, i) =>
        (["heapMB", "rssMB"] as const).map((f) => Number(inRange(result, f, cases[i]!.truth[f]!))),
      ),
    );
  while (tuning[key] < SEARCH[key][2] && covered() < COVERAGE * 2 * cases.length)
    tuning[key] = Number((tuning[key] + 0.005).toFixed(3));
}

function fit(cases: Case[]): TuningValues {
  const tuning = Object.fromEntries(Object.entries(SEARCH).map(([key, [start]]) => [key, start])) as TuningValues;
  const passed = cases.filter((one) => one.truth.outcome === "ok" && one.set !== "bisect");
  const heaps = smallestHeaps(cases);
  for (const step of [0.25, 0.12, 0.06, 0.03]) {
    for (const key of (Object.keys(SEARCH) as Key[]).filter((name) => !name.endsWith("Width"))) {
      const moved = passed.filter(({ collector }) => !/^(g1|parallel)/.test(key) || key.startsWith(collector));
      descend(tuning, key, step, (tried) =>
        key.endsWith("Headroom") ? heapLoss(heaps, tried) : peakLoss(moved, tried),
      );
    }
  }
  widen(
    tuning,
    "g1RangeWidth",
    passed.filter((one) => one.collector === "g1"),
  );
  widen(
    tuning,
    "rangeWidth",
    passed.filter((one) => one.collector !== "g1"),
  );
  return tuning;
}

const cases = (await loadCases()).filter((one) => one.source !== "history");
const tuningFile = new URL("../../src/kernel/tuning.ts", import.meta.url);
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
