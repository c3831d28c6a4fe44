// What a job's configuration shows of its code, where no history or log makes a run of it.
import type { PropertyRecord } from "../model/files.ts";
import { observeOperators } from "../profile/operators.ts";

export function observeConfiguredOperators(properties: PropertyRecord[]): ReturnType<typeof observeOperators> {
  return observeOperators({ properties, attempts: [] }, false);
}
