// What the job's finished tasks, or a sample run beside it, show of what its code retains.
import { oneFile } from "../engines/mapreduce/input.ts";
import { changeJob, changeProcess, describeJob } from "../engines/mapreduce/job.ts";
import { prepare } from "../engines/mapreduce/prepare.ts";
import { jobTotal, splitBytes } from "../fit/dataflow.ts";
import { fitProfile } from "../fit/runs.ts";
import { isSameStage } from "../fit/stages.ts";
import type { Cause } from "../model/causes.ts";
import type { TaskKind } from "../model/tasks.ts";
import { isOneApplication } from "../profile/select.ts";
import type { DiagnosisContext } from "./context.ts";
import { resolveJvm } from "./jvms.ts";

const RETAINING_CAUSES: readonly Cause[] = ["side-data-in-memory", "map-aggregation-in-memory", "key-group-in-memory"];

export interface SampledHeap {
  /** What the failed job's worst task needs. */
  heapMB: number;
  /** What overruns the heap that it has. */
  cause: Cause | null;
}

/** Null unless GC evidence shows retained data. */
export function estimateFromSample(context: DiagnosisContext, kind: TaskKind): SampledHeap | null {
  const { run, runs, options } = context.evidence;
  const profile = fitProfile(
    runs.filter((other) => !run || (isOneApplication([run, other]) && isSameStage(run, other))),
  );
  if (profile.stages || profile.fits?.evidence !== "gc") return null;
  if (profile.fits[kind].held.value === 0 && (kind === "map" || profile.fits.hotKeyHeld === 0)) return null;

  const { job } = prepare(profile, { hadoop: context.hadoop, jdk: options.jdk, gc: options.gc }, context.config);
  const fromSplits = (run?.maps ?? 0) * describeJob(job).map.dataflow.splitBytes;
  const inputBytes = (run && jobTotal(run, "map", splitBytes)) || fromSplits;
  const sized = inputBytes > 0 ? changeJob(job, { map: { input: oneFile(inputBytes) } }) : job;
  const result = describeJob(changeProcess(sized, kind, { xmxMB: resolveJvm(context, kind).xmxMB }))[kind];
  return {
    heapMB: result.minHeapHighMB,
    cause: result.causes.find((cause) => RETAINING_CAUSES.includes(cause)) ?? null,
  };
}
