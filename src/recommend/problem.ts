import { keepModelProperties } from "../config/keep.ts";
import { Layers } from "../config/layers.ts";
import { describeJob, type JobDescription, type MapReduceJob } from "../engines/mapreduce/job.ts";
import { configuredMaster, type MasterJvm } from "../engines/mapreduce/master.ts";
import { prepareWorkload, type PreparedStage, type Workload } from "../engines/mapreduce/workload.ts";
import { targetLayers } from "../fit/sample.ts";
import type { Profile } from "../fit/types.ts";
import type { Settings } from "../model/settings.ts";
import { resolveCluster, type NodeGroup } from "./cluster.ts";
import { estimateSettings } from "./options.ts";
import { findPins, type Pins } from "./pins.ts";
import type { RecommendSettings } from "./types.ts";

/** The job as it is now, on the input and with the pins that were asked for. */
export interface TuningProblem extends PreparedStage {
  profile: Profile;
  baseline: JobDescription;
  /** The present properties as text, with secrets masked. */
  layers: Layers;
  pins: Pins;
  nodes: NodeGroup[];
  notes: string[];
}

/** One whole choice of settings. Hadoop 1 has no ApplicationMaster. */
export interface Plan {
  job: MapReduceJob;
  master: MasterJvm | null;
}

/** A problem for each stage that can be estimated, in the workload's order. */
export function defineProblems(
  profile: Profile,
  asked: RecommendSettings,
): { workload: Workload; problems: TuningProblem[] } {
  const settings: Settings = estimateSettings(asked);
  const workload = prepareWorkload(profile, settings);
  const problems = workload.stages.map((prepared) => {
    const { job, sample, stage } = prepared;
    const hadoop = prepared.targetConfig.hadoop;
    const layers = new Layers(targetLayers(sample, settings, hadoop).map(keepModelProperties), hadoop);
    const pins = findPins(prepared, layers);
    return {
      ...prepared,
      profile: stage.profile,
      baseline: describeJob(job),
      layers,
      pins,
      ...resolveCluster(prepared, asked),
    };
  });
  return { workload, problems };
}

export function baselinePlan({ job, targetConfig, platform }: PreparedStage): Plan {
  return { job, master: job.cluster.hadoop > 1 ? configuredMaster(targetConfig, platform.ramMB) : null };
}
