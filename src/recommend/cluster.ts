import type { Prepared } from "../engines/mapreduce/prepare.ts";
import type { RecommendSettings } from "./types.ts";

/** `count` like nodes. */
export interface NodeGroup {
  name: string | null;
  count: number;
  memoryMB: number;
  slots: number;
  inputShare: number;
}

/** The optimiser needs a size of cluster to count waves. Mnemonic's answer for one node is safe on any number. */
const ASSUMED_NODES = { optimiser: 10, mnemonic: 1 };

/** The worker nodes, with a note where they had to be assumed. A node has a reduce slot for each core. */
export function resolveCluster(
  { job, targetConfig, platform }: Prepared,
  { cluster, nodes, nodeCores, strategy = "optimiser" }: RecommendSettings,
): { nodes: NodeGroup[]; notes: string[] } {
  if (cluster) {
    return { nodes: cluster.map((node) => ({ ...node, count: 1, inputShare: node.inputShare ?? 1 })), notes: [] };
  }
  const statedSlots = targetConfig.reduce.slots.explicit ? targetConfig.reduce.slots.value : null;
  const slots = Math.max(1, statedSlots ?? nodeCores ?? targetConfig.nodeVcores.value ?? platform.cores);
  const memoryMB = Math.floor(
    Math.min(job.cluster.nodeManagerMB || Infinity, job.cluster.nodeMB || job.cluster.nodeManagerMB || platform.ramMB),
  );
  const count = nodes ?? ASSUMED_NODES[strategy];
  const assumed =
    `The job is assumed to have ${count === 1 ? "1 node" : `${count} nodes`} of ${memoryMB} MB, running ${slots} ` +
    "at a time. Give --nodes, --node-memory and --node-cores, or --cluster.";
  return { nodes: [{ name: null, count, memoryMB, slots, inputShare: 1 }], notes: nodes ? [] : [assumed] };
}
