// The input sizes at which the present settings stop being safe, and fail.
import { KINDS } from "../estimate/calibrate.ts";
import { summarize, VERDICTS } from "../estimate/summary.ts";
import type { Verdict } from "../estimate/types.ts";
import { runJob, type JobResult } from "../kernel/run.ts";
import { inputFiles } from "../estimate/input.ts";
import { ladder } from "./containers.ts";
import { masterVerdict } from "./master.ts";
import { presentPlan, type Situation } from "./situation.ts";
import type { Breaking } from "./types.ts";

const LARGEST_BYTES = 2 ** 50;
/** Risk comes and goes as segments cross Hadoop's limits, so sizes are scanned, not bisected. */
const COARSE = 1.15;
const FINE = 1.01;

function resultFor({ job, settings, sample, calibration, present }: Situation, bytes: number): JobResult {
  const files = settings.inputFiles
    ? job.files.map((group) => ({
        ...group,
        count: (group.count * bytes) / Math.max(1, present.detail.totalInputBytes),
      }))
    : inputFiles({ input: `${bytes / sample.fits.inputBytes}x` }, sample.fits.inputBytes, calibration.shape);
  return runJob({ ...job, files });
}

function firstBreak(situation: Situation, sizes: number[], verdict: Verdict): (Breaking & { at: number }) | null {
  const { job, master } = presentPlan(situation);
  const level = VERDICTS.indexOf(verdict);
  for (const [at, inputBytes] of sizes.entries()) {
    const result = resultFor(situation, inputBytes);
    const task = KINDS.find((kind) => result[kind].verdict >= level);
    if (task) return { at, inputBytes, task, causes: summarize(result[task]).causes };
    const ofMaster = master ? masterVerdict(job, master, result.map.tasks + job.reducers) : "fits";
    if (VERDICTS.indexOf(ofMaster) >= level) return { at, inputBytes, task: "am", causes: ["am-memory"] };
  }
  return null;
}

/** The scan starts at the sample's input, or at the job's if that is smaller. */
export function breakingPoint(situation: Situation, verdict: Verdict): Breaking | null {
  const askedBytes = Math.max(1, Math.round(situation.present.detail.totalInputBytes));
  const firstBytes = Math.max(1, Math.min(situation.sample.fits.inputBytes, askedBytes));
  const sizes = [...new Set([...ladder(firstBytes, LARGEST_BYTES, COARSE), askedBytes])].sort((a, b) => a - b);
  const coarse = firstBreak(situation, sizes, verdict);
  if (!coarse) return null;
  const between = ladder(sizes[Math.max(0, coarse.at - 1)]!, coarse.inputBytes, FINE);
  const { inputBytes, task, causes } = firstBreak(situation, between, verdict) ?? coarse;
  return { inputBytes, task, causes };
}
