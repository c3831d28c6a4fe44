// What a job's configuration shows of its code, where no history or log makes a run of it.
import type { PropertyRecord } from "../model/files.ts";
import { observeOperators } from "../profile/operators.ts";
import type { RunRecord } from "../read/types.ts";

export function observeConfiguredOperators(properties: PropertyRecord[]): ReturnType<typeof observeOperators> {
  const run: Pick<RunRecord, "properties" | "attempts"> = { properties, attempts: [] };
  return observeOperators(run as RunRecord, false);
}
