// The library's calls, timed in turns with the release's.
import type { Profile, SweepResult } from "../../src/index.ts";
import { RELEASE, type Build } from "./builds.ts";
import { GRID, LIST, SAMPLES } from "./settings.ts";
import { cpuInTurns, printTable } from "./timing.ts";

const ROUNDS = 11;

/** A sweep builds a column when it is first read. */
function readEveryColumn(result: SweepResult): SweepResult {
  const { columns } = result;
  for (const group of [columns, columns.map, columns.reduce]) Object.values(group);
  return result;
}

function readUsualColumns(result: SweepResult): SweepResult {
  for (const { heapMB, rssMB, verdict } of [result.columns.map, result.columns.reduce]) void [heapMB, rssMB, verdict];
  return result;
}

/** The rows that were evaluated, and those that were kept. Advice has none. */
type Rows = Pick<SweepResult, "configurations" | "length"> | null;

const WORK: Record<string, (build: Build, profile: Profile) => Rows> = {
  "The grid, with heap, RSS and verdict read": ({ sweep }, profile) => readUsualColumns(sweep(profile, GRID)),
  "The grid, with every column read": ({ sweep }, profile) => readEveryColumn(sweep(profile, GRID)),
  "The list, with heap, RSS and verdict read": ({ sweep }, profile) => readUsualColumns(sweep(profile, LIST)),
  "The grid's `top` 10": ({ sweep }, profile) => sweep(profile, { ...GRID, top: 10 }),
  "`recommend`": ({ recommend }, profile) => (recommend(profile, { input: GRID.input }), null),
};

/** Prints the table, and throws if the two give different numbers of rows. */
export async function againstRelease(present: Build, release: Build): Promise<void> {
  const table = [];
  for (const [collector, folder] of Object.entries(SAMPLES)) {
    const sides = await Promise.all(
      [present, release].map(async (build) => ({ build, profile: await build.loadProfile(folder) })),
    );
    for (const [name, work] of Object.entries(WORK)) {
      const actions = sides.map(
        ({ build, profile }) =>
          (): Rows =>
            work(build, profile),
      );
      // This first run also lets V8 compile both.
      const [own, released] = actions.map((action) => action()).map((rows) => [rows?.configurations, rows?.length]);
      if (String(own) !== String(released))
        throw new Error(
          `${name}, ${collector}: the rows evaluated and kept are ${own}, and in the release ${released}.`,
        );
      const [seconds, releaseSeconds] = await cpuInTurns(ROUNDS, ...actions);
      const rates = [seconds!, releaseSeconds!].map((each) => (own![0] ? own![0] / each : ""));
      table.push([name, collector, seconds!, releaseSeconds!, releaseSeconds! / seconds!, ...rates]);
    }
  }
  printTable(
    ["Work", "Collector", "CPU seconds", `Release ${RELEASE}`, "Times as fast", "Rows a second", "The release's"],
    table,
  );
}
