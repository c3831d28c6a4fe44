// From the kernel's seconds for each kind of task to the job's: waves of tasks on the cluster, one phase after the other.
import type { Job } from "../kernel/job.ts";
import type { TaskResult } from "../kernel/results.ts";
import { describeJob } from "../kernel/run.ts";
import { VERDICTS } from "../model/causes.ts";
import type { TaskKind } from "../model/tasks.ts";
import { grantedMB } from "../sizing/containers.ts";
import { masterVerdict } from "../sizing/master.ts";
import type { NodeGroup } from "./cluster.ts";
import type { Plan } from "./problem.ts";
import type { JobForecast, TaskForecast } from "./types.ts";

/** The ApplicationMaster starts, registers and cleans up in about the time that this many tasks take to start. */
const JOB_STARTUPS = 2;

/** How many tasks run at once: as many as the nodes have memory for, but one a core. Hadoop 1 has its slots. */
export function concurrency(nodes: NodeGroup[], job: Job, kind: TaskKind, containerMB: number): number {
  const onNode = (node: NodeGroup): number =>
    job.hadoop > 1 ? Math.min(node.slots, Math.floor(node.memoryMB / containerMB)) : job[kind].slots || node.slots;
  return Math.max(
    1,
    nodes.reduce((sum, node) => sum + node.count * onNode(node), 0),
  );
}

export function phaseSeconds(tasks: number, seconds: number, worstSeconds: number, atOnce: number): number {
  return tasks > 0 ? Math.max(worstSeconds, (Math.ceil(tasks / atOnce) * seconds) / tasks) : 0;
}

function taskOutlook({ tasks, xmxMB, containerMB, rssMB, verdict }: TaskResult): TaskForecast {
  return { tasks, xmxMB, containerMB, rssMB: Math.round(rssMB), verdict: VERDICTS[verdict]! };
}

export function forecastJob({ job, master }: Plan, nodes: NodeGroup[]): JobForecast {
  const result = describeJob(job);
  const inPhase = (kind: TaskKind): number => {
    const { tasks, seconds, worstSeconds, containerMB } = result[kind];
    return phaseSeconds(tasks, seconds, worstSeconds, concurrency(nodes, job, kind, containerMB));
  };
  const seconds = JOB_STARTUPS * job.map.startupSeconds + inPhase("map") + inPhase("reduce");
  const [map, reduce] = [taskOutlook(result.map), job.reducers > 0 ? taskOutlook(result.reduce) : null];
  const am = master && {
    xmxMB: master.xmxMB,
    containerMB: grantedMB(job, [master.containerMB])[0]!,
    verdict: masterVerdict(job, master, result.map.tasks + job.reducers),
  };
  const gbHours =
    result.map.costGBHours + result.reduce.costGBHours + (((am?.containerMB ?? 0) / 1024) * seconds) / 3600;
  const verdict = VERDICTS[Math.max(...[map, reduce, am].map((jvm) => VERDICTS.indexOf(jvm?.verdict ?? "fits")))]!;
  return { verdict, gbHours: Number(gbHours.toPrecision(4)), seconds: Math.round(seconds), map, reduce, am };
}
