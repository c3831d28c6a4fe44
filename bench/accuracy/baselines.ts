// What one could say without heapcast.
import { finishedTasks } from "../../src/profile/select.ts";
import { largest } from "../../src/util/collections.ts";
import type { Case, Figure } from "./corpus.ts";
import { fmem } from "./fmem.ts";

export type Guess = (one: Case, figure: Figure) => number;

/** "Equal to -Xmx" gives each generation its default share of the heap. */
const SHARE_OF_XMX: Record<Figure, number> = { oldMB: 2 / 3, youngMB: 1 / 3, heapMB: 1, rssMB: 1 };

export const BASELINES: Record<string, Guess> = {
  "FMEM's rules": (one, figure) => fmem(one.profile)(one.spec, one.kind)[figure],
  "Same as the sample": (one, figure) =>
    largest(finishedTasks(one.profile.runs[0]!, one.kind).map((task) => task.peaks[figure])) ?? 0,
  "Equal to -Xmx": (one, figure) => one.spec.xmxMB * SHARE_OF_XMX[figure],
};
