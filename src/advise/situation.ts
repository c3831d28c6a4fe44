import { Layers } from "../config/layers.ts";
import { prepare, type Prepared } from "../estimate/prepare.ts";
import { sampleLayers, userLayers } from "../estimate/sample.ts";
import type { Settings } from "../estimate/types.ts";
import type { Job } from "../kernel/job.ts";
import { describeJob, type JobDescription } from "../kernel/run.ts";
import { keepModelProperties } from "../config/keep.ts";
import type { Profile } from "../profile/types.ts";
import { clusterOf, type NodeGroup } from "./cluster.ts";
import { pinsOf, type Pins } from "./pins.ts";
import { estimateSettings } from "./settings.ts";
import type { RecommendSettings } from "./types.ts";

/** The job as it is now, on the input and with the pins that were asked for. */
export interface Situation extends Prepared {
  profile: Profile;
  present: JobDescription;
  /** The present properties as text, with secrets masked. */
  layers: Layers;
  pins: Pins;
  nodes: NodeGroup[];
  notes: string[];
}

export interface MasterJvm {
  xmxMB: number;
  /** As requested. */
  containerMB: number;
}

/** One whole choice of settings. Hadoop 1 has no ApplicationMaster. */
export interface Plan {
  job: Job;
  master: MasterJvm | null;
}

export function situationOf(profile: Profile, asked: RecommendSettings): Situation {
  const settings: Settings = estimateSettings(asked);
  const prepared = prepare(profile, settings);
  const { job, sample } = prepared;
  const hadoop = prepared.asked.hadoop;
  const records = [...sampleLayers(sample, hadoop), ...userLayers(settings)].map(keepModelProperties);
  const layers = new Layers(records, hadoop);
  const pins = pinsOf(prepared, layers);
  return { ...prepared, profile, present: describeJob(job), layers, pins, ...clusterOf(prepared, asked) };
}

/** HotSpot takes a quarter of the node's memory where the options have no -Xmx. */
export function presentPlan({ job, asked, platform }: Situation): Plan {
  const xmxMB = Math.floor(asked.masterXmxMB.value ?? platform.ramMB / 4);
  return { job, master: job.hadoop > 1 ? { xmxMB, containerMB: asked.masterMB.value } : null };
}
