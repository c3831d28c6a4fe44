// What an estimate's memory figures do not show.
import { VALIDATED_SCALE_UP } from "../constants/judged.ts";
import type { PreparedStage } from "../engines/mapreduce/workload.ts";
import { sampledBytes } from "../fit/runs.ts";
import { hasFailed } from "../profile/select.ts";
import type { Risk } from "./types.ts";

/** A stage's input over that of its largest sample. A run that failed has not shown that its size works. */
export function computeScaleUp({ stage, sample }: PreparedStage, inputBytes: number): number {
  const finished = stage.profile.runs.filter((run) => !hasFailed(run));
  return Number((inputBytes / (Math.max(0, ...finished.map(sampledBytes)) || sample.fits.inputBytes)).toPrecision(4));
}

export function listRisks(scaleUp: number): Risk[] {
  if (scaleUp <= VALIDATED_SCALE_UP) return [];
  const message = `The input is ${Math.round(scaleUp)} times the largest sample's, and estimates are validated up to ${VALIDATED_SCALE_UP} times. Run a larger sample, or try these settings on a part of the input.`;
  return [{ code: "scale-up", message }];
}
