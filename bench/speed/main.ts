// `npm run bench`: the library against the last release, and then the command, workers, larger inputs and reading.
// `--short` stops after the first, and `--long` adds the sweeps of 100 million configurations.
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import type { Profile } from "../../src/index.ts";
import { againstRelease } from "./against-release.ts";
import { buildRelease, loadBuild, type Build } from "./builds.ts";
import { readingSpeed } from "./reading.ts";
import { GRID, GRID_FLAGS, SAMPLES, steps } from "./settings.ts";
import { cpuInTurns, inTurns, measured, node, printTable } from "./timing.ts";

async function wholeProcesses(builds: Build[], saved: string): Promise<void> {
  const commands = {
    "`estimate`": ["estimate", saved, "--input", GRID.input],
    "`sweep --top 10`, on the grid": ["sweep", saved, ...GRID_FLAGS, "--reducers", "2..100:2", "--top", "10"],
  };
  const rows = [];
  for (const [name, args] of Object.entries(commands)) {
    const processes = [...builds.map(({ cli }) => [cli, ...args]), ["-e", "0"]];
    rows.push([name, ...(await inTurns(11, ...processes.map((each) => () => node(each))))]);
  }
  printTable(["A whole process", "Seconds", "The release", "`node -e 0`"], rows);
}

async function onWorkers({ createPool, sweep }: Build, profile: Profile): Promise<void> {
  const pool = createPool({ workers: 2 });
  const sweeps = {
    "7 million rows": [new Array<Profile>(7).fill(profile), GRID],
    "100 million with `top`": [profile, { ...GRID, reducers: steps(5000, 1, 1), top: 10 }],
  } as const;
  const rows = [];
  for (const [name, [samples, settings]] of Object.entries(sweeps)) {
    const [two, one] = await inTurns(
      5,
      () => pool.sweep(samples, settings),
      () => sweep(samples, settings),
    );
    rows.push([name, two!, one!, one! / two!]);
  }
  await pool.close();
  printTable(["Sweep", "Seconds on two workers", "On one thread", "Times as fast"], rows);
}

async function onLargerInputs({ sweep }: Build, profile: Profile): Promise<void> {
  const inputs = ["10GB", "10TB", "1PB"];
  const { configurations } = sweep(profile, GRID);
  const times = await cpuInTurns(3, ...inputs.map((input) => () => sweep(profile, { ...GRID, input })));
  printTable(
    ["The grid's input", "CPU seconds", "Rows a second"],
    times.map((seconds, at) => [inputs[at]!, seconds, configurations / seconds]),
  );
}

function longSweeps(saved: string): void {
  const rows = [["--top", "10"], ["--csv"]].map((flags) => {
    const { seconds, peakMB } = measured(["sweep", saved, ...GRID_FLAGS, "--reducers", "1..5000", ...flags], true);
    return [`\`${flags.join(" ")}\``, seconds, peakMB];
  });
  printTable(["100 million configurations", "CPU seconds", "Peak memory, MB"], rows);
}

const present = loadBuild(".");
const release = loadBuild(buildRelease());
console.log(`${cpus()[0]?.model}, Node ${process.version}\n`);
await againstRelease(present, release);

if (!process.argv.includes("--short")) {
  const scratch = mkdtempSync(join(tmpdir(), "heapcast-bench-"));
  try {
    const profile = await present.loadProfile(SAMPLES.Parallel);
    const saved = join(scratch, "profile.json");
    await release.saveProfile(saved, await release.loadProfile(SAMPLES.Parallel));
    await wholeProcesses([present, release], saved);
    await onWorkers(present, profile);
    await onLargerInputs(present, profile);
    await readingSpeed(scratch);
    if (process.argv.includes("--long")) longSweeps(saved);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
