// What is assumed of a workload as a whole, and of each of its stages.
import { isChanged } from "../../config/origin.ts";
import { groupBy } from "../../util/collections.ts";
import { listAssumptions } from "./assumptions.ts";
import { describeFailure } from "./failed-runs.ts";
import { findGaps, type Gap } from "./gaps.ts";
import { growsByKeys } from "./stage-sizes.ts";
import type { PreparedStage, Workload } from "./workload.ts";

/** A job's name as Pig and Hive make it. */
const SCRIPT_JOB_NAME = /^PigLatin:|\(Stage-\d+\)$/;

function describeGap({ name, kind, stage }: Gap): string {
  if (kind === "missing") {
    return `The script's stage ${name} is not among the sources, so the script is not said to fit. Add that job's files, or choose one job with --job.`;
  }
  const outcome = stage!.profile.fits ? "failed in the sample" : "has no map that finished, and is not estimated";
  return `Stage ${name} (${stage!.run.id}) ${outcome}, so the script is not said to fit. Run \`heapcast diagnose\` on it, and sample again.`;
}

function aboutSources({ graph, given, scales, stages }: Workload): (string | false)[] {
  const { sources, main } = graph;
  const sampled = sources.filter((source) => !given.has(source) && (given.size > 0 || source !== main));
  const { runs } = stages[0]!.stage.profile;
  return [
    given.size === 0 && "The input is the sample's own. Give --input or --input-listing for the big job's.",
    sampled.length > 0 &&
      `A plain --input is the size of ${main.name}. These stay as sampled: ${sampled.map(({ name }) => name).join(", ")}. Give --input NAME=SIZE for each that grows, as in --input ${sampled[0]!.name}=5x.`,
    ...sources.map(
      (source) =>
        !source.split &&
        given.has(source) &&
        stages[0]!.sample.run.engine === "hive" &&
        `A size for ${source.name} is taken as that file's, which was ${source.bytes} bytes in the sample. Hive packs a map join's table, so a multiple of the sampled table is surer.`,
    ),
    ...graph.stages.map(
      (stage) =>
        (scales.get(stage) ?? 1) !== 1 &&
        growsByKeys(stage, graph.stages) &&
        `What ${stage.name} writes is taken to grow with its distinct keys, to ${Number(scales.get(stage)!.toPrecision(3))} times the sample's. A second, larger sample would show how they grow.`,
    ),
    runs.length > 1 &&
      runs.every(({ name, engine }) => !engine && SCRIPT_JOB_NAME.test(name ?? "")) &&
      "These jobs are taken for repeats, though they may be stages of a script. Give each job's configuration XML.",
  ];
}

function aboutEngine({
  sample: { run },
  reducers,
  sampleConfig,
  targetConfig,
  settings,
  onLocalFiles,
}: PreparedStage): (string | false)[] {
  const asked = settings.reducers !== undefined || isChanged(sampleConfig.reducers, targetConfig.reducers);
  return [
    reducers.rule === "plan" &&
      reducers.count > 0 &&
      `The plan fixes the reducers at ${reducers.count}, whatever is set.`,
    run.engine === "pig" &&
      asked &&
      settings.reducers === undefined &&
      "Pig overwrites mapreduce.job.reduces. Give --reducers, or -D default_parallel for the script's SET.",
    run.engine === "hive" &&
      reducers.rule === "input" &&
      !asked &&
      "Hive is taken to choose the number of reducers from the input's size. Give --reducers if the query sets it.",
    onLocalFiles &&
      "The input is taken to be on the local file system, as the sample's was. Give -D dfs.blocksize for HDFS.",
  ];
}

/** `heapChanged` is whether any configuration's heap differs from a stage's own. A note that holds for some stages names them. */
export function listWorkloadAssumptions(workload: Workload, heapChanged: (stage: PreparedStage) => boolean): string[] {
  const { graph, stages } = workload;
  const notes = stages.flatMap((one) =>
    [
      ...new Set([
        ...one.failures.map(describeFailure),
        ...aboutEngine(one),
        ...listAssumptions(one, heapChanged(one)),
      ]),
    ].map((text) => ({
      text,
      name: one.stage.name,
    })),
  );
  const ofStages = [...groupBy(notes, ({ text }) => text)].map(
    ([text, holders]) =>
      text && (holders.length === stages.length ? text : `${holders.map(({ name }) => name).join(", ")}: ${text}`),
  );
  return [...findGaps(graph).map(describeGap), ...aboutSources(workload), ...ofStages].filter((note) => note !== false);
}
