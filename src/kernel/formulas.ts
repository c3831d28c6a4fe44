import type { JobConfig } from "../config/types.ts";
import { kernel } from "./instance.ts";

/** How many records of this width fill a sort buffer to its soft limit. */
export function recordsPerSpill(config: JobConfig, sortMB: number, recordBytes: number): number {
  const { hadoop, spillPercent, recordPercent } = config;
  return kernel().recordsPerSpill(hadoop, sortMB, spillPercent.value, recordPercent.value, recordBytes);
}
