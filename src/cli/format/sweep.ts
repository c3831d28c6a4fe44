// JSON, a batch of rows at a time, so that a sweep of any size needs little memory.

import type { SweepPlan } from "../../sweep/plan.ts";
import type { SweepResult } from "../../sweep/types.ts";
import { escapeControls } from "../../text/format.ts";

const BATCH_ROWS = 512;

export async function* sweepJson(
  { configurations, assumptions }: Pick<SweepPlan, "configurations" | "assumptions">,
  results: AsyncIterable<SweepResult>,
): AsyncGenerator<string> {
  yield escapeControls(`{"configurations":${configurations},"assumptions":${JSON.stringify(assumptions)},"rows":[`);
  let separator = "\n";
  for await (const result of results) {
    for (let start = 0; start < result.length; start += BATCH_ROWS) {
      let text = "";
      for (let index = start; index < Math.min(start + BATCH_ROWS, result.length); index++) {
        // These two are the same in every row, and a listing can be long.
        text += separator + JSON.stringify({ ...result.row(index), properties: undefined, inputFiles: undefined });
        separator = ",\n";
      }
      yield escapeControls(text);
    }
  }
  yield "\n]}\n";
}
