// Mnemonic (Nabavinejad, Goudarzi and Mozaffari): reducers sized so that each one's data fits the memory of its slot.
import { sum } from "simple-statistics";
import { changeDataflow } from "../../engines/mapreduce/dataflow-settings.ts";
import { changeProcess, describeJob, type MapReduceJob } from "../../engines/mapreduce/job.ts";
import { prepare, type Prepared } from "../../engines/mapreduce/prepare.ts";
import { grantedWithinMB } from "../../kernel/formulas.ts";
import { checkSettings } from "../../model/setting-rules.ts";
import { largestHeapsMB } from "../../sizing/containers.ts";
import { HeapcastError } from "../../util/errors.ts";
import { inMB } from "../../util/units.ts";
import { reducerAssignments, taskAssignments, toProperties, withoutFinal } from "../assignments.ts";
import { xmsWithin } from "../candidate-jvms.ts";
import { HOT_KEY, listChanges } from "../changes.ts";
import type { NodeGroup } from "../cluster.ts";
import type { Advice } from "../optimiser/optimiser.ts";
import { describePin } from "../pins.ts";
import { baselinePlan, type TuningProblem } from "../problem.ts";
import type { Infeasibility, Mnemonic, MnemonicNode, RecommendSettings } from "../types.ts";
import { fitIntermediate } from "./intermediate.ts";

/** Mnemonic never runs fewer reducers than there are slots, and with more, each one holds no more. */
function reduceDemand({ job, sample }: Prepared, slots: number): Pick<Mnemonic, "demandMB" | "demandOf"> {
  const reducers = job.shuffle.partitions > 0 ? slots : 0;
  const { minHeapMB } = describeJob(changeDataflow(job, { reducers, reduceInputPercent: 0 })).reduce;
  return { demandMB: Math.ceil(minHeapMB), demandOf: sample.run.name ?? sample.run.id };
}

/**
 * In Hadoop 1 the slot's memory is the heap, as in the paper. YARN counts the whole JVM, so there it is the container,
 * rounded down to one that YARN grants.
 */
function inSlot({ job, pins, baseline }: TuningProblem, node: NodeGroup): MapReduceJob {
  const shareMB = Math.floor(node.memoryMB / node.slots);
  const {
    cluster,
    reduce: { process },
  } = job;
  const grantedMB = Math.max(
    Math.min(cluster.minAllocationMB, cluster.maxAllocationMB),
    grantedWithinMB(cluster, shareMB),
  );
  const containerMB =
    job.cluster.hadoop === 1 ? 0 : pins.has("reduceContainer") ? baseline.reduce.containerMB : grantedMB;
  const heapMB = job.cluster.hadoop === 1 ? shareMB : (largestHeapsMB(cluster, process, [containerMB])[0] ?? 0);
  const xmxMB = pins.has("reduceXmx") ? baseline.reduce.xmxMB : heapMB;
  const xmsMB = pins.has("reduceXms") ? process.xmsMB : xmsWithin(process.xmsMB, xmxMB);
  return changeProcess(job, "reduce", { containerMB, xmxMB, xmsMB });
}

function arithmetic(problem: TuningProblem, sharedWith: RecommendSettings["sharedWith"] = []): Mnemonic {
  const { nodes, settings } = problem;
  const { jdk, gc, hadoop, nodeMemoryMB, nodeCores } = settings;
  const others = sharedWith.map(({ profile, input }) => {
    checkSettings({ input });
    return prepare(profile, { input, jdk, gc, hadoop, nodeMemoryMB, nodeCores });
  });
  const slots = sum(nodes.map((node) => node.count * node.slots));
  const demand = [problem, ...others]
    .map((prepared) => reduceDemand(prepared, slots))
    .reduce((a, b) => (b.demandMB > a.demandMB ? b : a));
  const { pattern, exponent, inputMB, intermediateMB } = fitIntermediate(problem);
  const shares = sum(nodes.map((node) => node.count * node.inputShare));

  const sized = nodes.map((node): MnemonicNode => {
    const job = inSlot(problem, node);
    const xmxMB = job.reduce.process.xmxMB!;
    const { containerMB } = job.reduce.process;
    const ownMB = Math.ceil((intermediateMB * node.inputShare) / shares);
    const accessibleMB = Math.max(0, xmxMB - demand.demandMB);
    const waves = accessibleMB > 0 ? Math.max(1, Math.ceil(ownMB / accessibleMB / node.slots)) : 0;
    const { name, count, memoryMB } = node;
    return {
      name,
      count,
      memoryMB,
      slots: node.slots,
      slotMB: containerMB || Math.floor(memoryMB / node.slots),
      xmxMB,
      accessibleMB,
      intermediateMB: ownMB,
      reducers: waves * node.slots,
      settings: waves > 0 ? toProperties(problem, withoutFinal(problem, taskAssignments(problem, job, "reduce"))) : {},
    };
  });
  return {
    pattern,
    exponent: Number(exponent.toFixed(3)),
    inputMB: Math.ceil(inputMB),
    intermediateMB: Math.ceil(intermediateMB),
    ...demand,
    nodes: sized,
    reducers: sum(sized.map((node) => node.count * node.reducers)),
  };
}

function explainShortfall(
  { job }: TuningProblem,
  { demandMB, demandOf: owner }: Mnemonic,
  node: MnemonicNode,
): Infeasibility {
  const hotKey = job.reduce.processor.hotKeyRetained > 0;
  return {
    task: "reduce",
    causes: [hotKey ? "key-group-in-memory" : "node-overcommitted"],
    why:
      `The reduce function of ${owner} needs a heap of ${inMB(demandMB)}, and a slot of ${node.name ?? "each node"} ` +
      `has room for ${inMB(node.xmxMB)}.`,
    help: ["Give the node fewer reduce slots, or more memory."],
    wontHelp: [hotKey ? HOT_KEY : "More reducers."],
  };
}

function notesOn({ job, pins }: TuningProblem, { pattern, nodes, intermediateMB, reducers }: Mnemonic): string[] {
  const leastMB = Math.min(...nodes.map((node) => node.accessibleMB));
  const unlike = new Set(nodes.map((node) => node.xmxMB)).size > 1;
  return [
    pattern === "none" &&
      "The runs show no pattern in their intermediate data, so the largest ratio to the input is used. Mnemonic is a guess on such a job.",
    intermediateMB / reducers > leastMB + 1 &&
      `Hadoop makes partitions of one size, ${inMB(intermediateMB / reducers)}, so on the smallest node some of each goes to disk.`,
    unlike &&
      (job.cluster.hadoop === 1
        ? "The job's own options override a node's. Leave them out of the job for each node's mapred-site.xml to apply."
        : "YARN gives all of a job's reducers one size, so the job gets the smallest node's. A node's mapred-site.xml applies to the jobs that are submitted from it."),
    nodes.some((node) => node.slotMB * node.slots > node.memoryMB) &&
      "A slot's share of the node is under the container that it gets, so fewer reducers run at once than there are slots.",
    pins.has("reducers") &&
      `Mnemonic would run ${reducers} reducers, but ${describePin(pins.get("reducers")!)} pins their number.`,
    "Mnemonic sizes only the reducers. The default strategy sizes the maps and the ApplicationMaster too.",
  ].filter((note) => typeof note === "string");
}

export function mnemonicAdvice(problem: TuningProblem, sharedWith: RecommendSettings["sharedWith"]): Advice {
  if (problem.job.shuffle.partitions === 0) {
    throw new HeapcastError("invalid-setting", "Mnemonic sizes reducers, and this job has none. Leave out --strategy.");
  }
  const mnemonic = arithmetic(problem, sharedWith);
  const smallest = mnemonic.nodes.reduce((a, b) => (b.xmxMB < a.xmxMB ? b : a));
  if (smallest.reducers === 0) {
    const obstacles = [explainShortfall(problem, mnemonic, smallest)];
    return { plans: null, settings: {}, changes: [], alternatives: [], obstacles, notes: [], mnemonic };
  }

  const reducers = problem.pins.has("reducers") ? problem.job.shuffle.partitions : mnemonic.reducers;
  const job = changeDataflow(inSlot(problem, problem.nodes[mnemonic.nodes.indexOf(smallest)]!), { reducers });
  const assignments = withoutFinal(problem, [
    ...reducerAssignments(problem, reducers),
    ...taskAssignments(problem, job, "reduce"),
  ]);
  const share = `${inMB(smallest.memoryMB)} shared by ${smallest.slots} slots`;
  const reasonFor = (tunable: string): string =>
    tunable === "reducers"
      ? "Each node's intermediate data over a slot's accessible memory, rounded up to a multiple of its slots."
      : tunable === "reduceXmx" && job.cluster.hadoop > 1
        ? "The largest heap that is safe in the slot's container."
        : `${share}${job.cluster.hadoop > 1 ? ", as YARN grants it" : ""}.`;
  return {
    plans: [{ ...baselinePlan(problem), job }],
    settings: toProperties(problem, assignments),
    changes: listChanges(problem, assignments, reasonFor),
    alternatives: [],
    obstacles: [],
    notes: notesOn(problem, mnemonic),
    mnemonic,
  };
}
