// Mnemonic's intermediate data estimator: how much the maps hand to the reducers, uncompressed.
import { linearRegression, linearRegressionLine, max, min } from "simple-statistics";
import { jobTotal, shuffledRecords, splitBytes } from "../../fit/dataflow.ts";
import { MB } from "../../util/units.ts";
import type { TuningProblem } from "../problem.ts";
import type { Mnemonic } from "../types.ts";

/** Runs within this factor of a line or a curve follow it. */
const TOLERANCE = 1.1;
/** Inputs closer than this cannot fix a curve. */
const FIT_SPAN = 1.5;

export type Intermediate = Pick<Mnemonic, "pattern" | "exponent" | "inputMB" | "intermediateMB">;

/** The paper's three cases: a line, another curve that the runs follow, or no pattern. */
export function fitIntermediate({ profile, sample, baseline, job }: TuningProblem): Intermediate {
  const inputMB = baseline.map.dataflow.totalInputBytes / MB;
  const runs = profile.runs
    .map((run) => ({
      inMB: jobTotal(run, "map", splitBytes) / MB,
      outMB: (jobTotal(run, "map", shuffledRecords) * sample.fits.shuffleRecordBytes) / MB,
    }))
    .filter(({ inMB, outMB }) => inMB > 0 && outMB > 0);
  const ratios = runs.map(({ inMB, outMB }) => outMB / inMB);
  if (runs.length < 2 || max(ratios) <= TOLERANCE ** 2 * min(ratios)) {
    // The kernel's dataflow is linear in the input too, and it knows what a combiner leaves of another split.
    const intermediateMB = baseline.map.dataflow.totalShuffleBytes / job.shuffle.compressionRatio / MB;
    return { pattern: "linear", exponent: 1, inputMB, intermediateMB };
  }

  const points = runs.map(({ inMB, outMB }): [number, number] => [Math.log(inMB), Math.log(outMB)]);
  const fit = linearRegression(points);
  const line = linearRegressionLine(fit);
  const sizesMB = runs.map((run) => run.inMB);
  const follows = points.every(([x, y]) => Math.abs(line(x) - y) <= Math.log(TOLERANCE));
  if (follows && max(sizesMB) >= FIT_SPAN * min(sizesMB) && fit.m >= 0 && fit.m <= 2.2) {
    return { pattern: "curve", exponent: fit.m, inputMB, intermediateMB: Math.exp(line(Math.log(inputMB))) };
  }
  return { pattern: "none", exponent: 1, inputMB, intermediateMB: max(ratios) * inputMB };
}
