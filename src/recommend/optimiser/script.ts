// One set of settings for all the stages of a script. Each stage's own best dataflow is tried on every stage, with the
// smallest JVMs that are safe in all of them.
import { sum } from "simple-statistics";
import { changeDataflow, readDataflow, type DataflowSettings } from "../../engines/mapreduce/dataflow-settings.ts";
import { changeJob, changeProcess, describeJob, type MapReduceJob } from "../../engines/mapreduce/job.ts";
import { masterHeapMB } from "../../engines/mapreduce/master.ts";
import { findShufflingStage, readsFreeReducers, type Workload } from "../../engines/mapreduce/workload.ts";
import { TASK_KINDS, type TaskKind } from "../../model/tasks.ts";
import { maxBy, omit, uniqueBy } from "../../util/collections.ts";
import { inMB } from "../../util/units.ts";
import { planAssignments, toProperties } from "../assignments.ts";
import { isSafeJvm, jvmsToTry, type TaskJvm } from "../candidate-jvms.ts";
import { listChanges, TASK_NAMES } from "../changes.ts";
import { describeChildNeed, unmeasuredChildren } from "../children.ts";
import { forecastScript } from "../forecast.ts";
import type { Tunable } from "../pins.ts";
import { baselinePlan, type Plan, type TuningProblem } from "../problem.ts";
import type { Infeasibility } from "../types.ts";
import { masterObstacles, taskObstacles } from "./infeasibility.ts";
import { masterSizer } from "./master-sizes.ts";
import { asEstimated, searchSafely, unseenGroupObstacle, type Advice, type SafeSearch } from "./optimiser.ts";

type StageSearch = SafeSearch & { problem: TuningProblem };

const countTasks = (job: MapReduceJob): number => describeJob(job).map.tasks + job.shuffle.partitions;
const nameStage = ({ problem }: StageSearch, obstacle: Infeasibility): Infeasibility => ({
  ...obstacle,
  why: `In ${problem.stage.name}: ${obstacle.why}`,
});

/** A stage under the shared dataflow. Its reducers stay if the plan fixes them, or if none are given. */
function withDataflow(
  workload: Workload,
  { problem, job }: StageSearch,
  dataflow: Partial<DataflowSettings>,
): MapReduceJob {
  const changed = changeDataflow(job, problem.reducers.rule === "plan" ? omit(dataflow, "reducers") : dataflow);
  const fileCount = readsFreeReducers(workload, problem) && dataflow.reducers;
  return fileCount ? changeJob(changed, { map: { input: { fileCount } } }) : changed;
}

/** The JVM with the smallest container that fits at the top of every range, in each stage that has such tasks. */
function findSharedJvm(
  { problem, job: own, pins }: StageSearch,
  jobs: MapReduceJob[],
  kind: TaskKind,
): TaskJvm | undefined {
  const childMB = Math.max(...jobs.map((job) => describeJob(job)[kind].childHighMB));
  return jvmsToTry(problem, own, pins, kind, [childMB])
    .sort((a, b) => (a.containerMB || a.xmxMB) - (b.containerMB || b.xmxMB))
    .find((jvm) => jobs.every((job) => isSafeJvm(job, kind, jvm)));
}

/** A plan for each stage, or the kind of task that no JVM suits. `lead` is the stage whose properties are printed. */
function planStages(lead: StageSearch, dataflowJobs: MapReduceJob[]): Plan[] | TaskKind {
  let jobs = dataflowJobs;
  for (const kind of lead.job.shuffle.partitions > 0 ? TASK_KINDS : (["map"] as const)) {
    const jvm = findSharedJvm(lead, jobs, kind);
    if (!jvm) return kind;
    jobs = jobs.map((job) => changeProcess(job, kind, jvm));
  }
  const present = baselinePlan(lead.problem).master;
  const master = present && masterSizer(lead.job, lead.pins, present)(Math.max(...jobs.map(countTasks)));
  return jobs.map((job) => ({ job, master }));
}

/** The present dataflow and each stage's best ones, without what is pinned in any stage. */
function listDataflows(lead: StageSearch, searches: StageSearch[]): Partial<DataflowSettings>[] {
  const present = readDataflow(lead.job);
  const keepsSplit = searches.some(({ pins }) => pins.has("splitBytes"));
  const proposed = searches.flatMap(({ problem, found }) =>
    found.plans.map(({ job }): DataflowSettings => {
      const own = readDataflow(job);
      if (own.reducers === 0) return { ...present, splitBytes: own.splitBytes };
      return problem.reducers.rule === "plan" ? { ...own, reducers: present.reducers } : own;
    }),
  );
  const dataflows = [present, ...proposed].map((dataflow) => {
    const splitStays = keepsSplit || dataflow.splitBytes === null || dataflow.splitBytes === present.splitBytes;
    const staying = [
      ...(splitStays ? (["splitBytes"] as const) : []),
      ...(lead.pins.has("reducers") ? (["reducers"] as const) : []),
    ];
    return omit(dataflow, ...staying);
  });
  return uniqueBy(dataflows, (dataflow) => JSON.stringify(dataflow));
}

function explainChanges(plans: Plan[]): (tunable: Tunable) => string {
  const results = plans.map(({ job }) => describeJob(job));
  const ofTasks = (kind: TaskKind): string => {
    const worst = maxBy(results.keys(), (at) => results[at]![kind].minHeapHighMB)!;
    const needs = `${plans[worst]!.job[kind].name} needs the most heap, up to ${inMB(results[worst]![kind].minHeapHighMB)}`;
    const { job } = plans[maxBy(results.keys(), (at) => results[at]![kind].childHighMB)!]!;
    const child = describeChildNeed(job, kind);
    return `Of all stages, ${needs}.${child ? ` In ${job[kind].name}, ${child}.` : ""} This is the smallest size that is safe for every ${TASK_NAMES[kind]}.`;
  };
  const tasks = Math.max(...plans.map(({ job }) => countTasks(job)));
  return (tunable) => {
    const kind = TASK_KINDS.find((each) => tunable === `${each}Xmx` || tunable === `${each}Container`);
    if (kind) return ofTasks(kind);
    if (tunable === "amXmx" || tunable === "amContainer") {
      return `For the largest stage's ${tasks} tasks the ApplicationMaster needs a heap of ${inMB(masterHeapMB(tasks))}.`;
    }
    return `The stages then run ${sum(results.map(({ map }) => map.tasks))} maps and ${sum(results.map(({ reduce }) => reduce.tasks))} reducers in all, and each is safe.`;
  };
}

const conflict = (task: TaskKind): Infeasibility => ({
  task,
  causes: ["unknown"],
  why: "Each stage has safe settings of its own, but none that was tried is safe for all of them.",
  help: ["Advise each stage by itself with --job, and run the stages as separate scripts."],
  wontHelp: [],
});

export function optimiseScript(workload: Workload, problems: TuningProblem[], goal: "cost" | "time"): Advice {
  const searches = problems.map((problem) => ({ problem, ...searchSafely(problem) }));
  const place = workload.stages.indexOf(findShufflingStage(workload));
  const lead = searches[place]!;
  const nothing = {
    plans: null,
    settings: {},
    changes: [],
    alternatives: [],
    notes: searches.flatMap(({ notes }) => notes),
  };
  const stuck = searches.flatMap((one) =>
    taskObstacles(one.problem, one.job, one.pins, one.found).map((each) => nameStage(one, each)),
  );
  if (stuck.length > 0) return { ...nothing, obstacles: stuck };

  const tried = listDataflows(lead, searches).map((dataflow) =>
    planStages(
      lead,
      searches.map((one) => withDataflow(workload, one, dataflow)),
    ),
  );
  const chosen = maxBy(
    tried.filter((plans) => typeof plans !== "string"),
    (plans) => -forecastScript(plans, lead.problem.nodes)[goal === "cost" ? "gbHours" : "seconds"],
  );
  if (!chosen) return { ...nothing, obstacles: [conflict(tried[0] as TaskKind)] };

  const assignments = planAssignments(lead.problem, chosen[place]!);
  return {
    ...nothing,
    plans: chosen.map((plan, at) => asEstimated(problems[at]!, plan)),
    settings: toProperties(lead.problem, assignments),
    changes: listChanges(lead.problem, assignments, explainChanges(chosen)),
    obstacles: searches.flatMap((one, at) =>
      [
        ...(one.unseenGroup ? [unseenGroupObstacle(one.problem)] : []),
        ...unmeasuredChildren(one.problem.job),
        ...masterObstacles(one.problem, chosen[at]!),
      ].map((each) => nameStage(one, each)),
    ),
  };
}
