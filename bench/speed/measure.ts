// `npm run bench`: each speed target as a ratio in one run. `--long` adds the sweeps of 100 million configurations.
import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { recommend, sweep, type Profile, type SweepResult } from "../../src/index.ts";
import { loadProfile, saveProfile } from "../../src/node/profiles.ts";
import { compare } from "./compare.ts";
import { CONFIGURATIONS, GRID, referenceSweep } from "./grid.ts";
import { LIST, referenceList } from "./list.ts";
import { readingSpeed } from "./reading.ts";
import { CLI, inTurns, measured, node, printTable } from "./timing.ts";

const SAMPLES = { Parallel: "words-jdk8-parallel", G1: "words-jdk17-g1" };
const GRID_FLAGS = "--input 36GB --split 32..320:32 --sort-mb 50..1000:50 --xmx 200..5100:100 --xms unset,xmx".split(
  " ",
);
const rows: (string | number)[][] = [];
const faults: string[] = [];

function faster(work: string, [own, other]: number[], least: number): void {
  rows.push([
    work,
    own!,
    other!,
    other! / own!,
    `${least} times as fast${other! / own! < least ? ": **missed**" : ""}`,
  ]);
}

function slower(work: string, [own, other]: number[], most: number): void {
  rows.push([work, own!, other!, own! / other!, `at most ${most} times${own! / other! > most ? ": **missed**" : ""}`]);
}

/** A sweep builds a column when it is first read. */
function readColumns({ columns }: SweepResult): unknown {
  return [columns, columns.map, columns.reduce].map((group) => Object.values(group));
}

async function race(work: string, own: () => SweepResult, reference: () => unknown, least: number): Promise<void> {
  const [alone, whole, other] = await inTurns(3, own, () => readColumns(own()), reference);
  faster(work, [alone!, other!], least);
  faster("The same, with every column then read", [whole!, other!], least);
}

async function againstReference(name: string, profile: Profile): Promise<void> {
  await race(
    `The grid against the reference, ${name}`,
    () => sweep(profile, GRID),
    () => referenceSweep(profile),
    25,
  );
  faults.push(...compare(profile, sweep(profile, GRID)).examples.map((example) => `${name}: ${example}`));
  await race(
    `The list against the reference, ${name}`,
    () => sweep(profile, LIST),
    () => referenceList(profile),
    3,
  );
  const costs = sweep(profile, LIST).columns.costGBHours;
  const row = referenceList(profile).findIndex((cost, at) => !(Math.abs(costs[at]! / cost - 1) < 1e-4));
  if (row >= 0) faults.push(`${name}: row ${row} of the list has another cost than the reference's.`);
}

async function onWorkers(profile: Profile): Promise<void> {
  // The workers' own code exists only in the build.
  const { createPool } = createRequire(import.meta.url)(
    resolve("build/dist/workers.cjs"),
  ) as typeof import("../../src/workers/node.ts");
  const pool = createPool({ workers: 2 });
  const sweeps = {
    "7 million rows": [new Array<Profile>(7).fill(profile), GRID],
    "100 million with `top`": [
      profile,
      { ...GRID, reducers: Array.from({ length: 5000 }, (_, at) => at + 1), top: 10 },
    ],
  } as const;
  for (const [name, [samples, settings]] of Object.entries(sweeps)) {
    const times = await inTurns(
      7,
      () => pool.sweep(samples, settings),
      () => sweep(samples, settings),
    );
    faster(`Two workers against one thread, ${name}`, times, 1.7);
  }
  await pool.close();
}

async function onLargerInput(profile: Profile): Promise<void> {
  const on = (input: string) => (): SweepResult => sweep(profile, { ...GRID, input });
  const [small, large, huge] = await inTurns(3, on("10GB"), on("10TB"), on("1PB"));
  slower("The grid on 10 TB against 10 GB", [large!, small!], 2);
  const whole = ["10TB", "10GB"].map((input) => () => readColumns(on(input)()));
  slower("The same, with every column then read", await inTurns(3, ...whole), 2);
  slower("The grid on 1 PB against 10 TB", [huge!, large!], 2);
}

const scratch = mkdtempSync(join(tmpdir(), "heapcast-bench-"));
try {
  console.log(`${cpus()[0]?.model}, Node ${process.version}, a grid of ${CONFIGURATIONS} configurations\n`);
  const profiles = await Promise.all(
    Object.values(SAMPLES).map((folder) => loadProfile(`test/fixtures/pilot/${folder}`)),
  );
  const [profile, saved] = [profiles[0]!, join(scratch, "profile.json")];
  await saveProfile(saved, profile);
  const bare = (): unknown => node(["-e", "0"]);
  const top = [CLI, "sweep", saved, ...GRID_FLAGS, "--reducers", "2..100:2", "--top", "10"];
  slower("The `sweep --top 10` process against `node -e 0`", await inTurns(11, () => node(top), bare), 6);
  slower(
    "The `estimate` process against `node -e 0`",
    await inTurns(11, () => node([CLI, "estimate", saved, "--input", "36GB"]), bare),
    3,
  );
  for (const [at, name] of Object.keys(SAMPLES).entries()) await againstReference(name, profiles[at]!);
  await onWorkers(profile);
  await onLargerInput(profile);
  printTable(["Work", "Seconds", "The other, s", "Ratio", "Target"], rows);

  const paper = {
    input: "36GB",
    splitMB: [64, 128, 256],
    sortMB: [200, 400, 600],
    reducers: [9, 18],
    xmxMB: [1000, 1500, 2000, 3000, 4000],
  };
  const [pairs, advice] = await inTurns(
    5,
    () => sweep(new Array<Profile>(180).fill(profile), { ...paper, xmsMB: GRID.xmsMB }),
    () => recommend(profile, { input: "36GB" }),
  );
  printTable(
    ["Work", "Seconds"],
    [
      ["The paper's 32,400 pairs: 180 samples by 180 configurations", pairs!],
      ["`recommend`", advice!],
    ],
  );
  await readingSpeed(scratch);
  if (process.argv.includes("--long")) {
    const long = [["--top", "10"], ["--csv"]].map((flags) => {
      const { seconds, peakMB } = measured(["sweep", saved, ...GRID_FLAGS, "--reducers", "1..5000", ...flags], true);
      return [`\`${flags.join(" ")}\``, seconds, peakMB];
    });
    printTable(["100 million configurations", "Seconds", "Peak memory, MB"], long);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
