// The default strategy: the cheapest, or the fastest, of the settings that are safe.
import { CLUSTER } from "../../config/properties.ts";
import { changeJob, changeProcessor, type MapReduceJob } from "../../engines/mapreduce/job.ts";
import { inMB } from "../../util/units.ts";
import { planAssignments, toProperties } from "../assignments.ts";
import { HOT_KEY, listChanges, optimiserReasons } from "../changes.ts";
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
const SETTLE_GROUP = "A sample run as `heapcast monitor` says would show whether they do.";

/** The plan's settings on the job as the estimate sees it, without what the search allowed for. */
export function asEstimated({ job: { map, reduce } }: TuningProblem, { job, master }: Plan): Plan {
  return {
    job: changeJob(job, { map: { processor: map.processor }, reduce: { processor: reduce.processor } }),
    master,
  };
}

/** Whether the job's ranges allow for a key group that no collection showed. */
function allowsUnseenGroup({ reduce: { processor } }: MapReduceJob): boolean {
  return processor.hotKeyRetained === 0 && processor.hotKeyRetainedHigh > 0;
}

const withoutUnseenGroup = (job: MapReduceJob): MapReduceJob =>
  changeProcessor(job, "reduce", { hotKeyRetainedHigh: 0 });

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
  const streaming = allowsUnseenGroup(job) ? cheaper(withoutUnseenGroup(job)) : null;
  return [
    unchecked && `With ${CLUSTER.virtualCheck.name} false, the job would reserve ${saved(unchecked)} less.`,
    streaming &&
      `If reducers do not keep a key's values, a heap of ${inMB(streaming.job.reduce.process.xmxMB!)} is enough, and the job ` +
        `would reserve ${saved(streaming)} less. ${SETTLE_GROUP}`,
  ].filter((note) => note !== null);
}

export const UNSEEN_GROUP: Infeasibility = {
  task: "reduce",
  causes: ["key-group-in-memory"],
  why:
    "These settings are safe if reducers stream each key's values. The sample does not show whether they do, and " +
    "no heap that is allowed would hold the hot key's.",
  help: [SETTLE_GROUP],
  wontHelp: [HOT_KEY],
};

/** A search, with the job that it was of. `unseenGroup` is whether that leaves out a key group that no collection showed. */
export interface SafeSearch extends SafetyMargins {
  found: Search;
  unseenGroup: boolean;
}

export function searchSafely(problem: TuningProblem): SafeSearch {
  const margins = withSafetyMargins(problem);
  const safe = search(problem, margins.job, margins.pins);
  // A key group that no collection showed may be too large to allow for. All that the sample did show still counts.
  if (!(safe.nearest.reduce && allowsUnseenGroup(margins.job))) return { ...margins, found: safe, unseenGroup: false };
  const job = withoutUnseenGroup(margins.job);
  return { ...margins, job, found: search(problem, job, margins.pins), unseenGroup: true };
}

export function optimise(problem: TuningProblem, goal: "cost" | "time"): Advice {
  const { job, pins, notes, found, unseenGroup } = searchSafely(problem);
  const chosen = found.plans.at(goal === "cost" ? 0 : -1);
  if (!chosen) {
    const obstacles = taskObstacles(problem, job, pins, found);
    return { plans: null, settings: {}, changes: [], alternatives: [], obstacles, notes };
  }

  const obstacles = masterObstacles(problem, chosen);
  if (unseenGroup) obstacles.unshift({ ...UNSEEN_GROUP });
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
