import { PIG } from "../config/properties.ts";
import { withoutSamplingFlags } from "../config/sampling-flags.ts";
import { maskNotes } from "../config/secrets.ts";
import { findGaps, type Gap } from "../engines/mapreduce/gaps.ts";
import type { Workload } from "../engines/mapreduce/workload.ts";
import { estimate } from "../estimate/estimate.ts";
import type { Profile } from "../fit/types.ts";
import { worstVerdict } from "../model/causes.ts";
import type { Properties } from "../model/files.ts";
import { refuse } from "../model/setting-rules.ts";
import type { Settings } from "../model/settings.ts";
import { forecastScript } from "./forecast.ts";
import { mnemonicAdvice } from "./mnemonic/mnemonic.ts";
import { optimise, type Advice } from "./optimiser/optimiser.ts";
import { optimiseScript } from "./optimiser/script.ts";
import { baselinePlan, defineProblems, type TuningProblem } from "./problem.ts";
import { findScaleLimit } from "./scale-limit.ts";
import type { Infeasibility, JobForecast, Recommendation, RecommendSettings } from "./types.ts";

/** The advice goes in as a user would paste it. Pins that it does not state stay as they were given. */
function withAdvice({ settings }: TuningProblem, advised: Properties, whole: boolean): Settings {
  const given = Object.entries(settings.properties ?? {}).filter(([name]) => !(name in advised));
  const properties = { ...Object.fromEntries(given), ...advised };
  if (!whole) return { ...settings, properties };
  const { input, inputs, inputFiles, conf, hadoop, jdk, gc, nodeMemoryMB, nodeCores } = settings;
  return { input, inputs, inputFiles, conf, hadoop, jdk, gc, nodeMemoryMB, nodeCores, properties };
}

function notesOnOptions({ sample, settings }: TuningProblem, advised: Properties): string[] {
  if (Object.keys(advised).length === 0) return [];
  const unknown = !sample.run.evidence.includes("configuration") && !settings.conf;
  return [
    ...Object.values(advised).flatMap(maskNotes),
    ...(sample.run.properties.some((record) => withoutSamplingFlags(record) !== record)
      ? ["The flags that `heapcast monitor` adds to a sample are left out. Give them with -D to keep them."]
      : []),
    ...(PIG.defaultParallel.name in advised
      ? [
          "Pig takes default_parallel only from a SET in the script, and a SET beats -D. Use --format pig, after the script's own.",
        ]
      : []),
    ...(unknown ? ["These JVM options replace the job's own, which its _conf.xml would let them keep."] : []),
  ];
}

/** Settings reach every stage, so none are safe while a stage of several is unknown. */
function withhold(gaps: Gap[]): Advice {
  const obstacles = gaps.map(({ name, kind }): Infeasibility => ({
    task: "map",
    causes: ["unknown"],
    why: `The stage ${name} ${kind === "failed" ? "failed in the sample" : "is not among the sources"}, so nothing shows what it needs.`,
    help: [
      kind === "failed" ? "Run `heapcast diagnose` on it, and sample again." : "Add that job's files.",
      "Or choose one job with --job.",
    ],
    wontHelp: [],
  }));
  return { plans: null, settings: {}, changes: [], alternatives: [], obstacles, notes: [] };
}

function advise(
  workload: Workload,
  problems: TuningProblem[],
  { strategy, goal = "cost", sharedWith }: RecommendSettings,
): Advice {
  const gaps = findGaps(workload.graph);
  if (gaps.some(({ kind }) => kind === "missing" || workload.graph.stages.length > 1)) return withhold(gaps);
  if (strategy !== "mnemonic")
    return problems[1] ? optimiseScript(workload, problems, goal) : optimise(problems[0]!, goal);
  if (problems[1])
    refuse(
      "Mnemonic sizes one job, and this script has several. Choose one with --job, or leave out --strategy.",
      "strategy",
    );
  return mnemonicAdvice(problems[0]!, sharedWith);
}

/** Recommends settings for a profile's application on another input. Whatever `settings` gives is pinned. */
export function recommend(profile: Profile, settings: RecommendSettings = {}): Recommendation {
  const { workload, problems } = defineProblems(profile, settings);
  const problem = problems[workload.stages.indexOf(workload.main)]!;
  const { strategy = "optimiser" } = settings;
  const advice = advise(workload, problems, settings);
  const { plans, changes, alternatives, obstacles, mnemonic = null } = advice;
  const least = findGaps(workload.graph).length > 0 ? "at-risk" : "fits";
  const withGaps = <T extends JobForecast>(forecast: T): T => ({
    ...forecast,
    verdict: worstVerdict([forecast.verdict, least]),
  });
  const before = withGaps(forecastScript(problems.map(baselinePlan), problem.nodes));
  return {
    strategy,
    settings: advice.settings,
    estimate: estimate(profile, withAdvice(problem, advice.settings, plans !== null && strategy === "optimiser")),
    changes,
    before,
    after: plans ? withGaps(forecastScript(plans, problem.nodes)) : before,
    alternatives: alternatives.map(withGaps),
    atRiskFrom: findScaleLimit(workload, "at-risk"),
    failsFrom: findScaleLimit(workload, "fails"),
    obstacles,
    mnemonic,
    notes: [...new Set([...notesOnOptions(problem, advice.settings), ...advice.notes, ...problem.notes])],
  };
}
