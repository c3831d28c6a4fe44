import { withoutSamplingFlags } from "../config/sampling-flags.ts";
import { maskNotes } from "../config/secrets.ts";
import { estimate } from "../estimate/estimate.ts";
import type { Profile } from "../fit/types.ts";
import type { Properties } from "../model/files.ts";
import type { Settings } from "../model/settings.ts";
import { forecastJob } from "./forecast.ts";
import { mnemonicAdvice } from "./mnemonic/mnemonic.ts";
import { optimise } from "./optimiser/optimiser.ts";
import { baselinePlan, defineProblem, type TuningProblem } from "./problem.ts";
import { findScaleLimit } from "./scale-limit.ts";
import type { Recommendation, RecommendSettings } from "./types.ts";

/** The advice goes in as a user would paste it. Pins that it does not state stay as they were given. */
function withAdvice({ settings }: TuningProblem, advised: Properties, whole: boolean): Settings {
  const given = Object.entries(settings.properties ?? {}).filter(([name]) => !(name in advised));
  const properties = { ...Object.fromEntries(given), ...advised };
  if (!whole) return { ...settings, properties };
  const { input, inputFiles, conf, hadoop, jdk, gc, nodeMemoryMB, nodeCores } = settings;
  return { input, inputFiles, conf, hadoop, jdk, gc, nodeMemoryMB, nodeCores, properties };
}

function notesOnOptions({ sample, settings }: TuningProblem, advised: Properties): string[] {
  if (Object.keys(advised).length === 0) return [];
  const unknown = !sample.run.evidence.includes("configuration") && !settings.conf;
  return [
    ...Object.values(advised).flatMap(maskNotes),
    ...(sample.run.properties.some((record) => withoutSamplingFlags(record) !== record)
      ? ["The flags that `heapcast monitor` adds to a sample are left out. Give them with -D to keep them."]
      : []),
    ...(unknown ? ["These JVM options replace the job's own, which its _conf.xml would let them keep."] : []),
  ];
}

/** Recommends settings for a profile's application on another input. Whatever `settings` gives is pinned. */
export function recommend(profile: Profile, settings: RecommendSettings = {}): Recommendation {
  const problem = defineProblem(profile, settings);
  const { strategy = "optimiser", goal = "cost", sharedWith } = settings;
  const advice = strategy === "mnemonic" ? mnemonicAdvice(problem, sharedWith) : optimise(problem, goal);
  const { plan, changes, alternatives, obstacles, mnemonic = null } = advice;
  const before = forecastJob(baselinePlan(problem), problem.nodes);
  return {
    strategy,
    settings: advice.settings,
    estimate: estimate(profile, withAdvice(problem, advice.settings, plan !== null && strategy === "optimiser")),
    changes,
    before,
    after: plan ? forecastJob(plan, problem.nodes) : before,
    alternatives,
    atRiskFrom: findScaleLimit(problem, "at-risk"),
    failsFrom: findScaleLimit(problem, "fails"),
    obstacles,
    mnemonic,
    notes: [...new Set([...notesOnOptions(problem, advice.settings), ...advice.notes, ...problem.notes])],
  };
}
