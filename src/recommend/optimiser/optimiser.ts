// The default strategy: the cheapest, or the fastest, of the settings that are safe.
import { CLUSTER } from "../../config/properties.ts";
import type { Job } from "../../kernel/job.ts";
import { inMB } from "../../util/units.ts";
import { planAssignments, toProperties } from "../assignments.ts";
import { HOT_KEY, listChanges, optimiserReasons } from "../changes.ts";
import { forecastJob } from "../forecast.ts";
import type { Pins } from "../pins.ts";
import type { Plan, TuningProblem } from "../problem.ts";
import { withSafetyMargins } from "../safety-margins.ts";
import type { Alternative, Recommendation } from "../types.ts";
import { masterObstacles, taskObstacles } from "./infeasibility.ts";
import { search } from "./search.ts";

/** What a strategy decides. `plan` is null where it has nothing to advise. */
export interface Advice extends Pick<Recommendation, "settings" | "changes" | "alternatives" | "obstacles" | "notes"> {
  plan: Plan | null;
  mnemonic?: Recommendation["mnemonic"];
}

/** A smaller saving is not worth an alternative or a note. */
const NOTABLE = 0.95;
const LARGE = 0.75;
const SETTLE_GROUP = "A sample with GC logs and a small reducer heap, such as -Xmx100m, would show whether they do.";

/** The plan's settings on the job as the estimate sees it, without what the search allowed for. */
function asEstimated({ job: seen }: TuningProblem, { job, master }: Plan): Plan {
  const held = (kind: "map" | "reduce"): Job["map"] => {
    return { ...job[kind], heldHighMB: seen[kind].heldHighMB, heldHighExponent: seen[kind].heldHighExponent };
  };
  return { job: { ...job, hotKeyHeldHigh: seen.hotKeyHeldHigh, map: held("map"), reduce: held("reduce") }, master };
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
function savings(problem: TuningProblem, job: Job, pins: Pins, cheapest: Plan): string[] {
  const costOf = (plan: Plan): number => forecastJob(plan, problem.nodes).gbHours;
  const cheaper = (change: Partial<Job>): Plan | null => {
    const [plan] = search(problem, { ...job, ...change }, pins).plans;
    return plan && costOf(plan) < LARGE * costOf(cheapest) ? plan : null;
  };
  const saved = (plan: Plan): string => `${Math.round(100 - (100 * costOf(plan)) / costOf(cheapest))}%`;
  const unchecked = job.virtualCheck ? cheaper({ virtualCheck: 0 }) : null;
  const streaming = job.hotKeyHeld === 0 && job.hotKeyHeldHigh > 0 ? cheaper({ hotKeyHeldHigh: 0 }) : null;
  return [
    unchecked && `With ${CLUSTER.virtualCheck.name} false, the job would reserve ${saved(unchecked)} less.`,
    streaming &&
      `If reducers do not keep a key's values, a heap of ${inMB(streaming.job.reduce.xmxMB)} is enough, and the job ` +
        `would reserve ${saved(streaming)} less. ${SETTLE_GROUP}`,
  ].filter((note) => note !== null);
}

export function optimise(problem: TuningProblem, goal: "cost" | "time"): Advice {
  const { job, pins, notes } = withSafetyMargins(problem);
  const safe = search(problem, job, pins);
  // A key group that no collection showed may be too large to allow for. All that the sample did show still counts.
  const unseenGroup = safe.nearest.reduce && job.hotKeyHeld === 0 && job.hotKeyHeldHigh > 0;
  const searched = unseenGroup ? { ...job, hotKeyHeldHigh: 0 } : job;
  const found = unseenGroup ? search(problem, searched, pins) : safe;
  const chosen = found.plans.at(goal === "cost" ? 0 : -1);
  if (!chosen) {
    const obstacles = taskObstacles(problem, searched, pins, found);
    return { plan: null, settings: {}, changes: [], alternatives: [], obstacles, notes };
  }

  const obstacles = masterObstacles(problem, chosen);
  if (unseenGroup) {
    obstacles.unshift({
      task: "reduce",
      causes: ["key-group-in-memory"],
      why:
        "These settings are safe if reducers stream each key's values. The sample does not show whether they do, and " +
        "no heap that is allowed would hold the hot key's.",
      help: [SETTLE_GROUP],
      wontHelp: [HOT_KEY],
    });
  } else notes.push(...savings(problem, job, pins, found.plans[0]!));
  if (chosen.job.reducers !== problem.job.reducers) {
    notes.push("Each reducer writes a file. If the job or its readers need a fixed number, pin it with --reducers.");
  }
  const assignments = planAssignments(problem, chosen);
  return {
    plan: asEstimated(problem, chosen),
    settings: toProperties(problem, assignments),
    changes: listChanges(problem, assignments, optimiserReasons(problem, chosen.job)),
    alternatives: alternativesTo(problem, chosen, found.plans),
    obstacles,
    notes,
  };
}
