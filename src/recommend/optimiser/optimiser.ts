// The default strategy: the cheapest, or the fastest, of the settings that are safe.
import { CLUSTER } from "../../config/properties.ts";
import { changeJob, changeProcessor, type MapReduceJob } from "../../engines/mapreduce/job.ts";
import { suggestGroupSample } from "../../engines/mapreduce/program-assumptions.ts";
import type { ChildProcess } from "../../model/dag.ts";
import { describeChild } from "../../model/operators.ts";
import { inMB } from "../../util/units.ts";
import { planAssignments, toProperties } from "../assignments.ts";
import { HOT_KEY, listChanges, optimiserReasons } from "../changes.ts";
import { unmeasuredChildren, withBoundedChildren } from "../children.ts";
import { forecastJob } from "../forecast.ts";
import type { Pins } from "../pins.ts";
import type { Plan, TuningProblem } from "../problem.ts";
import { withSafetyMargins, type SafetyMargins } from "../safety-margins.ts";
import type { Alternative, Infeasibility, Recommendation } from "../types.ts";
import { masterObstacles, taskObstacles } from "./infeasibility.ts";
import { search, type Search } from "./search.ts";

/** What a strategy decides. `plans` has one for each stage, and is null where it has nothing to advise. */
export interface Advice extends Pick<Recommendation, "settings" | "changes" | "alternatives" | "obstacles" | "notes"> {
  plans: Plan[] | null;
  mnemonic?: Recommendation["mnemonic"];
}

/** A smaller saving is not worth an alternative or a note. */
const NOTABLE = 0.95;
const LARGE = 0.75;

/** The plan's settings on the job as the estimate sees it, without what the search allowed for. */
export function asEstimated({ job: { map, reduce } }: TuningProblem, { job, master }: Plan): Plan {
  return {
    job: changeJob(job, { map: { processor: map.processor }, reduce: { processor: reduce.processor } }),
    master,
  };
}

/** Whether a child's range allows for a key group that its measurements did not show. */
const allowsGroupInChild = (child: ChildProcess | null): child is ChildProcess =>
  child !== null && child.measured && child.hotKeyGrown === 0 && child.hotKeyGrownHigh > 0;

/** Whether the job's ranges allow for a key group that the sample did not show, in the heap or in a child. */
function allowsUnseenGroup(job: MapReduceJob): boolean {
  const { hotKeyRetained, hotKeyRetainedHigh, child } = job.reduce.processor;
  return (hotKeyRetained === 0 && hotKeyRetainedHigh > 0) || allowsGroupInChild(child);
}

/** A child that was not seen to grow loses all its allowance, since the hot key makes its partition large too. */
function withoutUnseenGroup(job: MapReduceJob): MapReduceJob {
  const { hotKeyRetained, child } = job.reduce.processor;
  return changeProcessor(job, "reduce", {
    ...(hotKeyRetained === 0 && { hotKeyRetainedHigh: 0 }),
    ...(allowsGroupInChild(child) && {
      child: { ...child, hotKeyGrownHigh: 0, grownHigh: child.grown.value > 0 ? child.grownHigh : child.grown },
    }),
  });
}

function alternativesTo(problem: TuningProblem, chosen: Plan, plans: Plan[]): Alternative[] {
  const described = (plan: Plan): Alternative => ({
    settings: toProperties(problem, planAssignments(problem, plan)),
    ...forecastJob(asEstimated(problem, plan), problem.nodes),
  });
  const kept = [described(chosen)];
  for (const other of plans.map(described)) {
    const adds = ({ gbHours, seconds }: Alternative): boolean =>
      other.gbHours < NOTABLE * gbHours || other.seconds < NOTABLE * seconds;
    if (kept.every(adds)) kept.push(other);
  }
  return kept.slice(1).sort((a, b) => a.gbHours - b.gbHours);
}

/** What the user could settle or ask of the cluster, where that would save much. */
function savings(problem: TuningProblem, job: MapReduceJob, pins: Pins, cheapest: Plan): string[] {
  const gbHours = (plan: Plan): number => forecastJob(plan, problem.nodes).gbHours;
  const cheaper = (changed: MapReduceJob): Plan | null => {
    const [plan] = search(problem, changed, pins).plans;
    return plan && gbHours(plan) < LARGE * gbHours(cheapest) ? plan : null;
  };
  const saved = (plan: Plan): string => `${Math.round(100 - (100 * gbHours(plan)) / gbHours(cheapest))}%`;
  const unchecked = job.cluster.virtualCheck ? cheaper(changeJob(job, { cluster: { virtualCheck: false } })) : null;
  const isMeasured = problem.job.reduce.processor.child?.measured !== false;
  const streaming = allowsUnseenGroup(problem.job) && isMeasured ? cheaper(withoutUnseenGroup(job)) : null;
  const enough = ({
    job: {
      reduce: { processor, process },
    },
  }: Plan): string =>
    processor.child && process.containerMB
      ? `a container of ${inMB(process.containerMB)}`
      : `a heap of ${inMB(process.xmxMB!)}`;
  return [
    unchecked && `With ${CLUSTER.virtualCheck.name} false, the job would reserve ${saved(unchecked)} less.`,
    streaming &&
      `If reducers do not keep a key's values, ${enough(streaming)} is enough, and the job ` +
        `would reserve ${saved(streaming)} less. ${suggestGroupSample(problem.sample.run)}`,
  ].filter((note) => note !== null);
}

export function unseenGroupObstacle({ job, sample }: TuningProblem): Infeasibility {
  const { child } = job.reduce.processor;
  const reducers = child ? `reducers and their ${describeChild(child.name)}` : "reducers";
  return {
    task: "reduce",
    causes: [child ? "non-heap-exceeds-container" : "key-group-in-memory"],
    why:
      `These settings are safe if ${reducers} stream each key's values. The sample does not show whether they do, and ` +
      `no ${child ? "container" : "heap"} that is allowed would hold the hot key's.`,
    help: [suggestGroupSample(sample.run)],
    wontHelp: [HOT_KEY],
  };
}

/** A search, with the job that it was of. `unseenGroup` is whether that leaves out a key group that no collection showed. */
export interface SafeSearch extends SafetyMargins {
  found: Search;
  unseenGroup: boolean;
}

export function searchSafely(problem: TuningProblem): SafeSearch {
  const margins = withSafetyMargins(problem);
  const searched = (job: MapReduceJob, unseenGroup: boolean): SafeSearch => {
    const bounded = withBoundedChildren(job);
    return { ...margins, job: bounded, found: search(problem, bounded, margins.pins), unseenGroup };
  };
  const safe = searched(margins.job, false);
  // A key group that no collection showed may be too large to allow for. All that the sample did show still counts.
  if (!(safe.found.nearest.reduce && allowsUnseenGroup(margins.job))) return safe;
  return searched(withoutUnseenGroup(margins.job), true);
}

export function optimise(problem: TuningProblem, goal: "cost" | "time"): Advice {
  const { job, pins, notes, found, unseenGroup } = searchSafely(problem);
  const chosen = found.plans.at(goal === "cost" ? 0 : -1);
  if (!chosen) {
    const obstacles = taskObstacles(problem, job, pins, found);
    return { plans: null, settings: {}, changes: [], alternatives: [], obstacles, notes };
  }

  const obstacles = [...unmeasuredChildren(problem.job), ...masterObstacles(problem, chosen)];
  if (unseenGroup) obstacles.unshift(unseenGroupObstacle(problem));
  else notes.push(...savings(problem, job, pins, found.plans[0]!));
  if (chosen.job.shuffle.partitions !== problem.job.shuffle.partitions) {
    notes.push("Each reducer writes a file. If the job or its readers need a fixed number, pin it with --reducers.");
  }
  const assignments = planAssignments(problem, chosen);
  return {
    plans: [asEstimated(problem, chosen)],
    settings: toProperties(problem, assignments),
    changes: listChanges(problem, assignments, optimiserReasons(problem, chosen.job)),
    alternatives: alternativesTo(problem, chosen, found.plans),
    obstacles,
    notes,
  };
}
