import { keepModelProperties } from "../config/keep.ts";
import { Layers } from "../config/layers.ts";
import { describeJob, type JobDescription, type MapReduceJob } from "../engines/mapreduce/job.ts";
import { configuredMaster, type MasterJvm } from "../engines/mapreduce/master.ts";
import { prepare, type Prepared } from "../engines/mapreduce/prepare.ts";
import { targetLayers } from "../fit/sample.ts";
import type { Profile } from "../fit/types.ts";
import type { Settings } from "../model/settings.ts";
import { resolveCluster, type NodeGroup } from "./cluster.ts";
import { estimateSettings } from "./options.ts";
import { findPins, type Pins } from "./pins.ts";
import type { RecommendSettings } from "./types.ts";

/** The job as it is now, on the input and with the pins that were asked for. */
export interface TuningProblem extends Prepared {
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

export function defineProblem(profile: Profile, asked: RecommendSettings): TuningProblem {
  const settings: Settings = estimateSettings(asked);
  const prepared = prepare(profile, settings);
  const { job, sample } = prepared;
  const hadoop = prepared.targetConfig.hadoop;
  const records = targetLayers(sample, settings, hadoop).map(keepModelProperties);
  const layers = new Layers(records, hadoop);
  const pins = findPins(prepared, layers);
  return { ...prepared, profile, baseline: describeJob(job), layers, pins, ...resolveCluster(prepared, asked) };
}

export function baselinePlan({ job, targetConfig, platform }: TuningProblem): Plan {
  return { job, master: job.cluster.hadoop > 1 ? configuredMaster(targetConfig, platform.ramMB) : null };
}
