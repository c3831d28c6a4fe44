import * as v from "valibot";
import { keepModelProperties } from "../config/index.ts";
import type { SavedProfile } from "../read/types.ts";
import { HeapcastError } from "../util/errors.ts";
import { SAVED_PROFILE } from "./saved-schema.ts";
import type { RunProfile } from "./types.ts";

const LATER_FORMAT = v.object({ formatVersion: v.pipe(v.number(), v.gtValue(2)) });

/** The place of a fault, such as `runs[0].tasks[3].kind`. A counter's name is left out, since it is the file's text. */
function formatPlace(path: readonly v.IssuePathItem[] = []): string {
  const keys = path.map(({ key }) => key);
  const named = keys.includes("counters") ? keys.slice(0, keys.indexOf("counters") + 1) : keys;
  return (
    named
      .map((key) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`))
      .join("")
      .slice(1) || "formatVersion"
  );
}

/** Checks a saved profile, and returns what it observed. */
export function openSaved({ name, json }: SavedProfile): { runs: RunProfile[]; warnings: string[] } {
  if (v.is(LATER_FORMAT, json)) {
    const cure = "Upgrade heapcast to open it.";
    throw new HeapcastError(
      "unsupported-version",
      `${name} is a profile of format version ${json.formatVersion}. ${cure}`,
    );
  }
  const { issues } = v.safeParse(SAVED_PROFILE, json, { abortEarly: true });
  if (issues) {
    const cure = "Make it again with `heapcast profile -o`.";
    throw new HeapcastError(
      "malformed-input",
      `${name} is a damaged profile: ${formatPlace(issues[0].path)} is missing or wrong. ${cure}`,
    );
  }
  // The file's own objects keep the order of their keys, and the fields that a later release added.
  const { runs, warnings } = json as v.InferOutput<typeof SAVED_PROFILE>;
  // An edited file could have gained a secret.
  const kept = runs.map((run) => ({
    ...run,
    properties: keepModelProperties(run.properties),
    siteProperties: keepModelProperties(run.siteProperties),
  }));
  return { runs: kept, warnings };
}
