import { XMS_AS_XMX } from "../../assembly/layout.ts";
import { prepare } from "../../src/engines/mapreduce/prepare.ts";
import type { Profile } from "../../src/index.ts";
import type { Job } from "../../src/kernel/job.ts";
import { MB } from "../../test/reference/dataflow.ts";
import { referenceEstimate } from "../../test/reference/model.ts";

const steps = (length: number, first: number, step: number): number[] =>
  Array.from({ length }, (_, index) => first + index * step);

export const GRID = {
  input: "36GB",
  splitMB: steps(10, 32, 32),
  sortMB: steps(20, 50, 50),
  reducers: steps(50, 2, 2),
  xmxMB: steps(50, 200, 100),
  xmsMB: ["unset", "xmx"] as const,
};

export const CONFIGURATIONS = [GRID.splitMB, GRID.sortMB, GRID.reducers, GRID.xmxMB, GRID.xmsMB].reduce(
  (size, values) => size * values.length,
  1,
);

/** Objects built field by field get V8's fast layout, which those made by spreading and overriding may not have. */
export function referenceJob(profile: Profile): Job {
  return JSON.parse(JSON.stringify(prepare(profile, { input: GRID.input }).job)) as Job;
}

/** Visits the configurations in the sweep's order. One job is changed in place, so nothing is copied for a row. */
export function eachJob(profile: Profile, visit: (job: Job, row: number) => void): void {
  const job = referenceJob(profile);
  let row = 0;
  for (const splitMB of GRID.splitMB) {
    job.splitBytes = splitMB * MB;
    for (job.sortMB of GRID.sortMB) {
      for (job.reducers of GRID.reducers) {
        for (const xmxMB of GRID.xmxMB) {
          job.map.xmxMB = job.reduce.xmxMB = xmxMB;
          for (const xms of GRID.xmsMB) {
            job.map.xmsMB = job.reduce.xmsMB = xms === "xmx" ? XMS_AS_XMX : 0;
            visit(job, row++);
          }
        }
      }
    }
  }
}

/** Works out every figure of every configuration. It stores only their cost, where `sweep` has to store them all. */
export function referenceSweep(profile: Profile): Float32Array {
  const costGBHours = new Float32Array(CONFIGURATIONS);
  eachJob(profile, (job, row) => {
    const { map, reduce } = referenceEstimate(job);
    costGBHours[row] = map.costGBHours + (reduce?.costGBHours ?? 0);
  });
  return costGBHours;
}
