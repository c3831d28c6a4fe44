// What advice allows for, and says of, a process that a task starts.
import { changeProcessor, describeJob, type MapReduceJob } from "../engines/mapreduce/job.ts";
import { MEASURE_CHILD } from "../engines/mapreduce/program-assumptions.ts";
import { describeChild } from "../model/operators.ts";
import { TASK_KINDS, type TaskKind } from "../model/tasks.ts";
import { inMB } from "../util/units.ts";
import type { Infeasibility } from "./types.ts";

/** The job with the top of each child's range as its bound, even where that is a guess. Otherwise no search could end. */
export function withBoundedChildren(job: MapReduceJob): MapReduceJob {
  return TASK_KINDS.reduce((changed, kind) => {
    const { child } = job[kind].processor;
    return child ? changeProcessor(changed, kind, { child: { ...child, measured: true } }) : changed;
  }, job);
}

/** The clause for the room that a task's child needs, such as "its child process (cat) needs up to 12 MB". */
export function describeChildNeed(job: MapReduceJob, kind: TaskKind): string | null {
  const { child } = job[kind].processor;
  return child && `its ${describeChild(child.name)} needs up to ${inMB(describeJob(job)[kind].childHighMB)}`;
}

/** One for each of these kinds of task whose child the sample did not show. */
export function unmeasuredChildren(job: MapReduceJob, kinds: readonly TaskKind[] = TASK_KINDS): Infeasibility[] {
  return kinds.flatMap((kind): Infeasibility[] => {
    const { child } = job[kind].processor;
    if (!child || child.measured || (kind === "reduce" && job.shuffle.partitions === 0)) return [];
    const why = `The sample does not show what their ${describeChild(child.name)} takes, so the room that is left for it is a guess.`;
    return [{ task: kind, causes: ["non-heap-exceeds-container"], why, help: [MEASURE_CHILD], wontHelp: [] }];
  });
}
