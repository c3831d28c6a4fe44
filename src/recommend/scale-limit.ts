// The input sizes at which the baseline's settings stop being safe, and fail.
import { changeJob, describeJob, toDag, vertexIndex } from "../engines/mapreduce/job.ts";
import { masterVerdict } from "../engines/mapreduce/master.ts";
import { gridAxis, runGrid } from "../kernel/grid.ts";
import { packDag } from "../kernel/pack.ts";
import { readColumn } from "../kernel/results.ts";
import { VERDICTS, type Verdict } from "../model/causes.ts";
import { TASK_KINDS, type JvmRole } from "../model/tasks.ts";
import { geometricSteps } from "../util/collections.ts";
import { baselinePlan, type Plan, type TuningProblem } from "./problem.ts";
import type { ScaleLimit } from "./types.ts";

const LARGEST_BYTES = 2 ** 50;
/** Risk comes and goes as segments cross Hadoop's limits, so sizes are scanned, not bisected. */
const COARSE = 1.15;
const FINE = 1.01;

/** The first of the sizes at which one of the plan's JVMs has this verdict or a worse one. */
function firstLimit({ job, master }: Plan, sizes: number[], verdict: Verdict): { at: number; task: JvmRole } | null {
  const level = VERDICTS.indexOf(verdict);
  const axes = [gridAxis("inputBytes", [vertexIndex("map")], sizes)];
  const grid = { graphs: [packDag(toDag(job))], vertices: TASK_KINDS.length, axes };
  const rows: { maps: number; task: JvmRole | undefined }[] = [];
  runGrid(grid, { count: sizes.length, columns: ["verdict", "tasks"] }, ({ vertices }) => {
    const verdicts = vertices.map((results) => readColumn(results, "verdict"));
    readColumn(vertices[vertexIndex("map")]!, "tasks").forEach((maps, row) => {
      rows.push({ maps, task: TASK_KINDS.find((kind) => verdicts[vertexIndex(kind)]![row]! >= level) });
    });
  });
  const masterBreaks = (maps: number): boolean =>
    master !== null && VERDICTS.indexOf(masterVerdict(job.cluster, master, maps + job.shuffle.partitions)) >= level;
  const at = rows.findIndex(({ maps, task }) => task !== undefined || masterBreaks(maps));
  return at < 0 ? null : { at, task: rows[at]!.task ?? "am" };
}

/** The scan starts at the sample's input, or at the job's if that is smaller. */
export function findScaleLimit(problem: TuningProblem, verdict: Verdict): ScaleLimit | null {
  const plan = baselinePlan(problem);
  const targetBytes = Math.max(1, Math.round(problem.baseline.map.dataflow.totalInputBytes));
  const firstBytes = Math.max(1, Math.min(problem.sample.fits.inputBytes, targetBytes));
  const sizes = [...new Set([...geometricSteps(firstBytes, LARGEST_BYTES, COARSE), targetBytes])].sort((a, b) => a - b);
  const coarse = firstLimit(plan, sizes, verdict);
  if (!coarse) return null;
  const between = geometricSteps(sizes[Math.max(0, coarse.at - 1)]!, sizes[coarse.at]!, FINE);
  const { at, task } = firstLimit(plan, between, verdict)!;
  const inputBytes = between[at]!;
  if (task === "am") return { inputBytes, task, causes: ["am-memory"] };
  return {
    inputBytes,
    task,
    causes: describeJob(changeJob(plan.job, { map: { input: { bytes: inputBytes } } }))[task].causes,
  };
}
