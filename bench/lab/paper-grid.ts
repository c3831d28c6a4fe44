import { range } from "./plan.ts";
import type { Kind, TaskSpec } from "./records.ts";
import type { Spec } from "./spec.ts";

// FMEM's experiment on TeraSort: 192 configurations of a 1 GB sample, and 192 of a 9 GB job. A map does not depend on
// the reducer count, nor a reducer on the sort buffer, so each task stands in several configurations.

export function gridSpecs(size: "sample" | "big"): Spec[] {
  const base = {
    app: "terasort",
    platform: "jdk8-parallel",
    data: "big",
    inputMB: size === "big" ? 9216 : 1024,
  } as const;
  return [64, 128, 256].flatMap((splitMB) =>
    (size === "big" ? [9, 18] : [2, 4]).flatMap((reducers) =>
      [200, 400, 600, 800].flatMap((sortMB) =>
        [1000, 2000, 3000, 4000].flatMap((xmxMB) =>
          (["unset", "xmx"] as const).map((xms) => ({ ...base, splitMB, sortMB, reducers, xmxMB, xms })),
        ),
      ),
    ),
  );
}

/** The recorded task that stands for this configuration's maps or reducers. */
export function gridTask(spec: Spec, kind: Kind): TaskSpec {
  const big = spec.inputMB > 1024;
  const set = big ? "grid" : "grid-sample";
  if (kind === "reduce") return { ...spec, sortMB: 200, set, kind, index: 0 };
  return { ...spec, reducers: big ? 9 : 2, set, kind, index: big ? 1 : 0 };
}

/** Keys are random, so two maps' outputs, fetched in turn, load a reducer as distinct ones would. */
export function gridOutputs(spec: Spec): TaskSpec[] {
  const settings = { sortMB: 400, xmxMB: 1000, xms: "unset" } as const;
  return range(2).map((index) => ({ ...spec, ...settings, set: "outputs", kind: "map", index }));
}
