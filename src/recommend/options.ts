import type { ClusterNode } from "../model/files.ts";
import { between, checkSettings, listOf, oneOf, refuse, whole, type Rule } from "../model/setting-rules.ts";
import type { Settings } from "../model/settings.ts";
import { NODE_NAME } from "../read/cluster/nodes.ts";
import type { RecommendSettings } from "./types.ts";

const isNode = ({ name, memoryMB, slots, inputShare = 1 }: Record<string, unknown>): boolean =>
  typeof name === "string" &&
  NODE_NAME.test(name) &&
  between(256, 2 ** 26)(memoryMB) &&
  whole(1, 4096)(slots) &&
  between(0, 2 ** 60)(inputShare);

const RULES: Record<Exclude<keyof RecommendSettings, keyof Settings>, Rule> = {
  strategy: { flag: "--strategy", wanted: "optimiser or mnemonic", accepts: oneOf("optimiser", "mnemonic") },
  goal: { flag: "--goal", wanted: "cost or time", accepts: oneOf("cost", "time") },
  nodes: { flag: "--nodes", wanted: "a whole number from 1 to 100000", accepts: whole(1, 1e5) },
  cluster: {
    flag: "--cluster",
    wanted: "a list of { name, memoryMB, slots }, with 256 MB and a slot or more each, and input on at least one",
    accepts: (value) => listOf(isNode)(value) && (value as ClusterNode[]).some((node) => node.inputShare !== 0),
  },
  sharedWith: {
    flag: "--shared-with",
    wanted: "a list of { profile, input }",
    accepts: listOf((other) => typeof other.profile === "object"),
  },
};

/** Checks a recommendation's settings, and returns those that an estimate takes. */
export function estimateSettings(settings: RecommendSettings): Settings {
  checkSettings(settings, RULES);
  const { strategy, goal, nodes, cluster, sharedWith, ...rest } = settings;
  if (nodes && cluster) refuse("Give nodes (--nodes) or cluster (--cluster), not both.", "nodes");
  if (strategy === "mnemonic" && goal)
    refuse("Mnemonic has no goal (--goal). Leave it out, or use the optimiser.", "goal");
  if (strategy !== "mnemonic" && sharedWith?.length) {
    refuse("Only Mnemonic uses sharedWith (--shared-with). Add --strategy mnemonic.", "sharedWith");
  }
  // A task may land on any node, so the smallest one judges it.
  const smallestMB = cluster?.reduce((least, node) => Math.min(least, node.memoryMB), Infinity);
  return { ...rest, nodeMemoryMB: rest.nodeMemoryMB ?? smallestMB };
}
