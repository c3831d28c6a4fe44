// From the kernel's seconds for each kind of task to the job's: waves of tasks on the cluster, one phase after the other.
import { sum } from "simple-statistics";
import { JOB_STARTUPS } from "../constants/judged.ts";
import { describeJob, type MapReduceJob } from "../engines/mapreduce/job.ts";
import { judgeMaster } from "../engines/mapreduce/master.ts";
import type { VertexResult } from "../kernel/results.ts";
import { severity, VERDICTS, worstVerdict } from "../model/causes.ts";
import type { TaskKind } from "../model/tasks.ts";
import { maxBy } from "../util/collections.ts";
import type { NodeGroup } from "./cluster.ts";
import type { Plan } from "./problem.ts";
import type { JobForecast, TaskForecast } from "./types.ts";

/** How many tasks run at once: as many as the nodes have memory for, but one a core. Hadoop 1 has its slots. */
export function concurrency(nodes: NodeGroup[], job: MapReduceJob, kind: TaskKind, containerMB: number): number {
  const onNode = (node: NodeGroup): number =>
    job.cluster.hadoop > 1
      ? Math.min(node.slots, Math.floor(node.memoryMB / containerMB))
      : job[kind].process.slots || node.slots;
  return Math.max(
    1,
    nodes.reduce((sum, node) => sum + node.count * onNode(node), 0),
  );
}

export function phaseSeconds(tasks: number, seconds: number, worstSeconds: number, atOnce: number): number {
  return tasks > 0 ? Math.max(worstSeconds, (Math.ceil(tasks / atOnce) * seconds) / tasks) : 0;
}

function forecastTask({ tasks, xmxMB, containerMB, rssMB, verdict }: VertexResult): TaskForecast {
  return { tasks, xmxMB, containerMB, rssMB: Math.round(rssMB), verdict };
}

export function forecastJob({ job, master }: Plan, nodes: NodeGroup[]): JobForecast {
  const result = describeJob(job);
  const inPhase = (kind: TaskKind): number => {
    const { tasks, seconds, worstSeconds, containerMB } = result[kind];
    return phaseSeconds(tasks, seconds, worstSeconds, concurrency(nodes, job, kind, containerMB));
  };
  const seconds = JOB_STARTUPS * job.map.processor.startupSeconds + inPhase("map") + inPhase("reduce");
  const map = forecastTask(result.map);
  const reduce = job.shuffle.partitions > 0 ? forecastTask(result.reduce) : null;
  const am = master && judgeMaster(job.cluster, master, result.map.tasks + job.shuffle.partitions);
  const gbHours =
    result.map.costGBHours + result.reduce.costGBHours + (((am?.containerMB ?? 0) / 1024) * seconds) / 3600;
  const verdict = worstVerdict([map, reduce, am].flatMap((jvm) => jvm?.verdict ?? []));
  return { verdict, gbHours: Number(gbHours.toPrecision(4)), seconds: Math.round(seconds), map, reduce, am };
}

/** Stages run one after another. Each JVM is the worst of its kind. */
export function forecastScript(plans: Plan[], nodes: NodeGroup[]): JobForecast {
  const stages = plans.map((plan) => forecastJob(plan, nodes));
  const results = plans.map(({ job }) => describeJob(job));
  const worst = (kind: TaskKind): JobForecast => {
    const ranks = results.map(({ [kind]: { verdict, rssMB } }) => severity(VERDICTS.indexOf(verdict), rssMB));
    return maxBy(stages, (stage) => (stage[kind] ? ranks[stages.indexOf(stage)]! : -1))!;
  };
  return {
    verdict: worstVerdict(stages.map(({ verdict }) => verdict)),
    gbHours: Number(sum(stages.map(({ gbHours }) => gbHours)).toPrecision(4)),
    seconds: sum(stages.map(({ seconds }) => seconds)),
    map: worst("map").map,
    reduce: worst("reduce").reduce,
    am: maxBy(stages, ({ am }) => VERDICTS.indexOf(am?.verdict ?? "fits"))!.am,
  };
}
