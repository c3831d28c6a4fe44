// Times the one-thread sweep of a million configurations against the plain reference model on the same ones.
import { cpus } from "node:os";
import { median } from "simple-statistics";
import { sweep } from "../../src/index.ts";
import { loadProfile } from "../../src/node/index.ts";
import { compare } from "./compare.ts";
import { CONFIGURATIONS, GRID, referenceSweep } from "./grid.ts";

const LEAST_RATIO = 5;
const ROUNDS = 3;
const SAMPLES = { "Parallel, JDK 8": "words-jdk8-parallel", "G1, JDK 17": "words-jdk17-g1" };

function secondsOf(action: () => unknown): number {
  const start = performance.now();
  action();
  return (performance.now() - start) / 1000;
}

const count = (value: number): string => value.toLocaleString("en-US");

console.log(`${count(CONFIGURATIONS)} configurations, one thread, median of ${ROUNDS} rounds`);
console.log(`${cpus()[0]?.model}, Node ${process.version}\n`);
console.log("| Sample | `sweep`, s | Reference, s | Ratio | Tasks on a threshold | Tasks that differ |");
console.log("|---|---|---|---|---|---|");
const faults: string[] = [];
for (const [name, folder] of Object.entries(SAMPLES)) {
  const profile = await loadProfile(`test/fixtures/pilot/${folder}`);
  const [kernelSeconds, referenceSeconds]: [number[], number[]] = [[], []];
  // The two take turns, so that a change in the machine's load falls on both.
  for (let round = 0; round < ROUNDS; round++) {
    kernelSeconds.push(secondsOf(() => sweep(profile, GRID)));
    referenceSeconds.push(secondsOf(() => referenceSweep(profile)));
  }
  const { thresholds, different, examples } = compare(profile, sweep(profile, GRID));
  const [kernel, reference] = [median(kernelSeconds), median(referenceSeconds)];
  const ratio = reference / kernel;
  const cells = [name, kernel.toFixed(2), reference.toFixed(2), ratio.toFixed(1), count(thresholds), count(different)];
  console.log(`| ${cells.join(" | ")} |`);
  if (ratio < LEAST_RATIO) faults.push(`${name}: the sweep is under ${LEAST_RATIO} times as fast as the reference.`);
  faults.push(...examples.map((example) => `${name}: ${example}`));
}
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
