// Each target beside its measured figure.
import { mean } from "simple-statistics";
import { FIGURES, holdsData, smallestHeaps, type Figure } from "./corpus.ts";
import { COLLECTOR_NAMES, FIGURE_NAMES, shown, type Section } from "./report.ts";
import * as scores from "./scores.ts";
import { from, ownError, passed, withGc, type Scored } from "./scores.ts";

export interface Target {
  name: string;
  wanted: string;
  measured: string;
  met: boolean;
  /** Lower is better. */
  badness: number;
}

function atMost(name: string, percent: number, limit: number): Target {
  return {
    name,
    wanted: `at most ${Math.round(limit)}%`,
    measured: `${shown(percent)}%`,
    met: percent <= limit,
    badness: percent,
  };
}

function dataflow(good: Scored[]): Target[] {
  return [false, true].map((combines) => {
    const maps = good.filter((one) => one.kind === "map" && (one.profile.fits!.combinerYield !== null) === combines);
    const worst = Math.max(...[...scores.byName(maps.map(scores.dataflowErrors)).values()].map(mean));
    return atMost(
      `Records, bytes and spills ${combines ? "with" : "without"} a combiner: the worst figure`,
      worst,
      combines ? 10 : 2,
    );
  });
}

function peaks(good: Scored[], figures: Figure[]): Target[] {
  return figures.flatMap((figure) =>
    Object.entries(COLLECTOR_NAMES).map(([collector, name]) => {
      const own = good.filter((one) => one.collector === collector);
      const ofGeneration = Math.max(20, 1.5 * (scores.noiseFloor(own, figure) ?? 0));
      const limit = figure === "oldMB" || figure === "youngMB" ? ofGeneration : collector === "g1" ? 15 : 10;
      return atMost(`${FIGURE_NAMES[figure]}, ${name}`, ownError(own, figure)!, limit);
    }),
  );
}

function heaps(cases: Scored[]): Target[] {
  const found = smallestHeaps(from(cases, "tasks"));
  const target = (name: string, wanted: string, own: Scored[]): Target => {
    const misses = own.filter((one) => !scores.heapIsClose(one)).length;
    return { name, wanted, measured: `${own.length - misses} of ${own.length}`, met: misses === 0, badness: misses };
  };
  const holding = (kind: string): Scored[] => found.filter((one) => holdsData(one) && one.kind === kind);
  return [
    target(
      "Smallest heap",
      "within 10% or 32 MB",
      found.filter((one) => !holdsData(one)),
    ),
    target("Smallest heap, maps that hold data", "within 25%", holding("map")),
    target("Smallest heap, reducers that keep a key group", "within 25%", holding("reduce")),
    target("The same, sampled at -Xmx100m", "within 25%", smallestHeaps(from(cases, "tight")).filter(holdsData)),
    target(
      "Maps and reducers that hold data, sampled as `monitor` says",
      "within 25%",
      smallestHeaps(from(cases, "monitor")).filter(holdsData),
    ),
  ];
}

function verdicts(cases: Scored[], evidence: string): Target[] {
  const { failed, missed, passed: good, falseAlarms, roomy, calledFits } = scores.verdicts(cases);
  const fitsPercent = (100 * calledFits) / roomy;
  return [
    {
      name: `Failed runs called \`fits\`, ${evidence}`,
      wanted: "none",
      measured: `${missed} of ${failed}`,
      met: missed === 0,
      badness: missed,
    },
    atMost(`Successful runs called \`fails\`, ${evidence}`, (100 * falseAlarms) / good, 3),
    {
      name: `Runs with 25% to spare called \`fits\`, ${evidence}`,
      wanted: "at least 90%",
      measured: `${shown(fitsPercent)}%`,
      met: fitsPercent >= 90,
      badness: 100 - fitsPercent,
    },
  ];
}

function ranges(good: Scored[]): Target[] {
  const held = FIGURES.map((figure): Target => {
    const percent = scores.coverage(good, figure);
    const badness = Math.max(0, 85 - percent, percent - 97);
    return {
      name: `${FIGURE_NAMES[figure]} peaks inside the 90% range`,
      wanted: "85% to 97%",
      measured: `${shown(percent)}%`,
      met: badness === 0,
      badness,
    };
  });
  return [...held, atMost("Median width of the RSS range", scores.medianRssWidth(good), 40)];
}

export function targets(cases: Scored[]): Target[] {
  const good = withGc(cases).filter(passed);
  const small = scores.smallPeaks(good);
  return [
    ...dataflow(good),
    ...peaks(good, ["heapMB", "rssMB", "oldMB", "youngMB"]),
    {
      name: `The ${small.count} peaks under 32 MB`,
      wanted: "-",
      measured: `off by ${shown(small.meanMB)} MB`,
      met: true,
      badness: small.meanMB,
    },
    atMost("RSS from a history file alone", ownError(from(cases, "history").filter(passed), "rssMB")!, 20),
    atMost(
      "Heap, whole jobs' reducers",
      ownError(
        from(good, "jobs").filter((one) => one.kind === "reduce"),
        "heapMB",
      )!,
      12,
    ),
    ...heaps(cases),
    ...verdicts(withGc(cases), "with GC logs"),
    ...verdicts(from(cases, "history"), "from the history"),
    ...ranges(good),
  ];
}

export function targetTable(all: Target[]): Section {
  const rows = all.map(({ name, wanted, measured, met }) => [name, wanted, met ? measured : `**${measured}: missed**`]);
  return { name: "targets", head: ["Figure", "Target", "Measured"], rows };
}
