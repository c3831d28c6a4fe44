// The job's settings as the kernel sees them. A failed job may leave no sample, so its work is a typical job's.
import { resolveConfig } from "../config/index.ts";
import { Layers } from "../config/layers.ts";
import type { JobConfig } from "../config/types.ts";
import { oneFile } from "../engines/mapreduce/input.ts";
import { buildJob } from "../engines/mapreduce/job.ts";
import { defaultCollector, knownPlatform, TYPICAL_RAM_MB } from "../fit/platform.ts";
import { fitRuns } from "../fit/runs.ts";
import type { Sample } from "../fit/sample.ts";
import type { Job } from "../kernel/job.ts";
import type { PropertyRecord } from "../model/files.ts";
import type { HadoopVersion } from "../model/platform.ts";
import type { RunProfile } from "../profile/types.ts";
import { HeapcastError } from "../util/errors.ts";
import { MB } from "../util/units.ts";
import type { Evidence } from "./evidence.ts";

export interface DiagnosisContext {
  evidence: Evidence;
  hadoop: HadoopVersion;
  layers: Layers;
  config: JobConfig;
  job: Job;
  /** If not, the job has Parallel, whose old generation holds the least, and containers are sized for G1. */
  collectorKnown: boolean;
  /** The records that Hadoop or the JVM cannot read, which the rest leaves out. */
  faults: { record: PropertyRecord; problem: string }[];
}

/** The origin of a setting that an error states. */
export const OBSERVED = "the error message";

const TYPICAL_BYTES = 128 * MB;
const TYPICAL_RECORDS = TYPICAL_BYTES / 128;

/** One block of records that pass through a map and a reducer unchanged. */
function typicalSample(): Sample {
  const records = ["MAP_INPUT", "MAP_OUTPUT", "REDUCE_INPUT", "REDUCE_OUTPUT"].map((name) => [
    `${name}_RECORDS`,
    TYPICAL_RECORDS,
  ]);
  const bytes = ["BYTES_READ", "MAP_OUTPUT_BYTES", "REDUCE_SHUFFLE_BYTES"].map((name) => [name, TYPICAL_BYTES]);
  const run: RunProfile = {
    id: "",
    name: null,
    status: "SUCCEEDED",
    maps: 1,
    reduces: 1,
    underYarn: true,
    counters: Object.fromEntries([
      ...records,
      ...bytes,
      ["REDUCE_INPUT_GROUPS", TYPICAL_RECORDS],
    ]) as RunProfile["counters"],
    evidence: [],
    properties: [],
    siteProperties: [],
    tasks: [],
    platform: { hadoop: null, jdk: null, cpus: null, machineMB: null, compressedInput: null },
  };
  return { run, fits: fitRuns([run])! };
}

function jobOf({ run, options }: Evidence, config: JobConfig): Pick<DiagnosisContext, "job" | "collectorKnown"> {
  const sample = typicalSample();
  const known = knownPlatform(run ?? sample.run, config, options);
  const machine = { jdk: known.jdk ?? 8, ramMB: known.ramMB ?? TYPICAL_RAM_MB, cores: known.cores ?? 8 };
  const platform = { ...machine, collector: known.collector ?? defaultCollector(machine) };
  const job = buildJob(sample, config, platform, oneFile(TYPICAL_BYTES));
  for (const task of [job.map, job.reduce]) Object.assign(task, { doubt: 1, heldHighMB: 0 });
  // Where the cluster's rounding is unknown, a container is judged as it was asked for.
  const rounds = config.minAllocationMB.explicit || config.allocationStepMB.explicit;
  return {
    job: {
      ...job,
      hotKeyHeldHigh: 0,
      virtualCheck: Number(config.virtualCheck.explicit && config.virtualCheck.value),
      ...(!rounds && { minAllocationMB: 1, allocationStepMB: 1 }),
      ...(!config.maxAllocationMB.explicit && { maxAllocationMB: 2 ** 22 }),
    },
    collectorKnown: (known.collector ?? known.jdk) !== null,
  };
}

/** `observed` is what an error shows the job to have run with, whatever its files say. */
export function buildContext(evidence: Evidence, observed: PropertyRecord[] = []): DiagnosisContext {
  const hadoop = evidence.hadoop ?? 3;
  const faults: DiagnosisContext["faults"] = [];
  for (let records = [...evidence.layers, observed]; ;) {
    try {
      const config = resolveConfig(records, hadoop);
      return { evidence, hadoop, layers: new Layers(records, hadoop), config, ...jobOf(evidence, config), faults };
    } catch (error) {
      const problem = error instanceof HeapcastError ? error.message : "";
      const record = records
        .flat()
        .findLast(({ name, origin }) => problem.startsWith(name) && problem.includes(origin));
      if (!record) throw error;
      faults.push({ record, problem });
      records = records.map((layer) => layer.filter((other) => other !== record));
    }
  }
}
