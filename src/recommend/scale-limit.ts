// The input sizes at which the present settings stop being safe, and fail.
import { inputFiles } from "../engines/mapreduce/input.ts";
import { summarize } from "../estimate/summary.ts";
import { runJob, type JobResult } from "../kernel/run.ts";
import { VERDICTS, type Verdict } from "../model/causes.ts";
import { TASK_KINDS } from "../model/tasks.ts";
import { masterVerdict } from "../sizing/master.ts";
import { geometricSteps } from "../util/collections.ts";
import { baselinePlan, type TuningProblem } from "./problem.ts";
import type { ScaleLimit } from "./types.ts";

const LARGEST_BYTES = 2 ** 50;
/** Risk comes and goes as segments cross Hadoop's limits, so sizes are scanned, not bisected. */
const COARSE = 1.15;
const FINE = 1.01;

function resultFor({ job, settings, sample, calibration, baseline }: TuningProblem, bytes: number): JobResult {
  const files = settings.inputFiles
    ? job.files.map((group) => ({
        ...group,
        count: (group.count * bytes) / Math.max(1, baseline.detail.totalInputBytes),
      }))
    : inputFiles({ input: `${bytes / sample.fits.inputBytes}x` }, sample.fits.inputBytes, calibration.shape);
  return runJob({ ...job, files });
}

function firstBreak(problem: TuningProblem, sizes: number[], verdict: Verdict): (ScaleLimit & { at: number }) | null {
  const { job, master } = baselinePlan(problem);
  const level = VERDICTS.indexOf(verdict);
  for (const [at, inputBytes] of sizes.entries()) {
    const result = resultFor(problem, inputBytes);
    const task = TASK_KINDS.find((kind) => result[kind].verdict >= level);
    if (task) return { at, inputBytes, task, causes: summarize(result[task]).causes };
    const ofMaster = master ? masterVerdict(job, master, result.map.tasks + job.reducers) : "fits";
    if (VERDICTS.indexOf(ofMaster) >= level) return { at, inputBytes, task: "am", causes: ["am-memory"] };
  }
  return null;
}

/** The scan starts at the sample's input, or at the job's if that is smaller. */
export function findScaleLimit(problem: TuningProblem, verdict: Verdict): ScaleLimit | null {
  const askedBytes = Math.max(1, Math.round(problem.baseline.detail.totalInputBytes));
  const firstBytes = Math.max(1, Math.min(problem.sample.fits.inputBytes, askedBytes));
  const sizes = [...new Set([...geometricSteps(firstBytes, LARGEST_BYTES, COARSE), askedBytes])].sort((a, b) => a - b);
  const coarse = firstBreak(problem, sizes, verdict);
  if (!coarse) return null;
  const between = geometricSteps(sizes[Math.max(0, coarse.at - 1)]!, coarse.inputBytes, FINE);
  const { inputBytes, task, causes } = firstBreak(problem, between, verdict) ?? coarse;
  return { inputBytes, task, causes };
}
