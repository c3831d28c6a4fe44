import { keepModelProperties } from "../config/keep.ts";
import { Layers } from "../config/layers.ts";
import { prepare, type Prepared } from "../engines/mapreduce/prepare.ts";
import { sampleLayers, userLayers } from "../fit/sample.ts";
import type { Profile } from "../fit/types.ts";
import type { Job } from "../kernel/job.ts";
import { describeJob, type JobDescription } from "../kernel/run.ts";
import type { Settings } from "../model/settings.ts";
import type { MasterJvm } from "../sizing/master.ts";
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
  job: Job;
  master: MasterJvm | null;
}

export function defineProblem(profile: Profile, asked: RecommendSettings): TuningProblem {
  const settings: Settings = estimateSettings(asked);
  const prepared = prepare(profile, settings);
  const { job, sample } = prepared;
  const hadoop = prepared.targetConfig.hadoop;
  const records = [...sampleLayers(sample, hadoop), ...userLayers(settings)].map(keepModelProperties);
  const layers = new Layers(records, hadoop);
  const pins = findPins(prepared, layers);
  return { ...prepared, profile, baseline: describeJob(job), layers, pins, ...resolveCluster(prepared, asked) };
}

/** HotSpot takes a quarter of the node's memory where the options have no -Xmx. */
export function baselinePlan({ job, targetConfig, platform }: TuningProblem): Plan {
  const xmxMB = Math.floor(targetConfig.masterXmxMB.value ?? platform.ramMB / 4);
  return { job, master: job.hadoop > 1 ? { xmxMB, containerMB: targetConfig.masterMB.value } : null };
}
