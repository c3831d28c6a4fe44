import { maskNotes } from "../config/secrets.ts";
import { estimate } from "../estimate/estimate.ts";
import type { Settings } from "../estimate/types.ts";
import type { Profile } from "../profile/types.ts";
import { breakingPoint } from "./breaking.ts";
import { mnemonicAdvice } from "./mnemonic.ts";
import { optimise } from "./optimiser.ts";
import { outlookOf } from "./outlook.ts";
import { presentPlan, situationOf, type Situation } from "./situation.ts";
import type { Properties, Recommendation, RecommendSettings } from "./types.ts";

/** The advice goes in as a user would paste it. Pins that it does not state stay as they were given. */
function withAdvice({ settings }: Situation, advised: Properties, whole: boolean): Settings {
  const given = Object.entries(settings.properties ?? {}).filter(([name]) => !(name in advised));
  const properties = { ...Object.fromEntries(given), ...advised };
  if (!whole) return { ...settings, properties };
  const { input, inputFiles, conf, hadoop, jdk, gc, nodeMemoryMB, nodeCores } = settings;
  return { input, inputFiles, conf, hadoop, jdk, gc, nodeMemoryMB, nodeCores, properties };
}

function notesOnOptions({ sample, settings }: Situation, advised: Properties): string[] {
  if (Object.keys(advised).length === 0) return [];
  const unknown = !sample.run.evidence.includes("configuration") && !settings.conf;
  return [
    ...Object.values(advised).flatMap(maskNotes),
    ...(unknown ? ["These JVM options replace the job's own, which its _conf.xml would let them keep."] : []),
  ];
}

/** Recommends settings for a profile's application on another input. Whatever `settings` gives is pinned. */
export function recommend(profile: Profile, settings: RecommendSettings = {}): Recommendation {
  const situation = situationOf(profile, settings);
  const { strategy = "optimiser", goal = "cost", sharedWith } = settings;
  const advice = strategy === "mnemonic" ? mnemonicAdvice(situation, sharedWith) : optimise(situation, goal);
  const { plan, changes, alternatives, obstacles, mnemonic = null } = advice;
  const before = outlookOf(presentPlan(situation), situation.nodes);
  return {
    strategy,
    settings: advice.settings,
    estimate: estimate(profile, withAdvice(situation, advice.settings, plan !== null && strategy === "optimiser")),
    changes,
    before,
    after: plan ? outlookOf(plan, situation.nodes) : before,
    alternatives,
    atRiskFrom: breakingPoint(situation, "at-risk"),
    failsFrom: breakingPoint(situation, "fails"),
    obstacles,
    mnemonic,
    notes: [...new Set([...notesOnOptions(situation, advice.settings), ...advice.notes, ...situation.notes])],
  };
}
