// What the job's finished tasks, or a sample run beside it, show of what its code holds.
import { oneFile } from "../../estimate/input.ts";
import { prepare } from "../../estimate/prepare.ts";
import { summarize } from "../../estimate/summary.ts";
import type { Cause } from "../../estimate/types.ts";
import { describeJob } from "../../kernel/run.ts";
import { jobTotal, splitBytes } from "../../profile/fit-dataflow.ts";
import { profileOf } from "../../profile/fits.ts";
import { isOneApplication } from "../../profile/select.ts";
import type { TaskKind } from "../../read/types.ts";
import type { Scene } from "./scene.ts";
import { jvmOf } from "./sizing.ts";

const HELD: readonly Cause[] = ["side-data-in-memory", "map-aggregation-in-memory", "key-group-in-memory"];

/** The heap that the failed job's worst task needs, and what overruns its own. Null unless GC evidence shows held data. */
export function seenInSample(scene: Scene, kind: TaskKind): { heapMB: number; cause: Cause | null } | null {
  const { run, runs, options } = scene.evidence;
  const profile = profileOf(runs.filter((other) => !run || isOneApplication([run, other])));
  if (profile.fits?.evidence !== "gc") return null;
  if (profile.fits[kind].held.value === 0 && (kind === "map" || profile.fits.hotKeyHeld === 0)) return null;

  const { job } = prepare(profile, { hadoop: scene.hadoop, jdk: options.jdk, gc: options.gc }, scene.config);
  const fromSplits = (run?.maps ?? 0) * describeJob(job).detail.splitBytes;
  const inputBytes = (run && jobTotal(run, "map", splitBytes)) || fromSplits;
  const files = inputBytes > 0 ? oneFile(inputBytes) : job.files;
  const result = describeJob({ ...job, files, [kind]: { ...job[kind], xmxMB: jvmOf(scene, kind).xmxMB } })[kind];
  return {
    heapMB: result.minHeapHighMB,
    cause: summarize(result).causes.find((cause) => HELD.includes(cause)) ?? null,
  };
}
