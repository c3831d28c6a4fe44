import { transfer } from "comlink";
import { survey } from "../advise/audit/facts.ts";
import { review } from "../advise/audit/review.ts";
import { HeapcastError, type ErrorCode } from "../errors.ts";
import { partBuffers } from "../estimate/part.ts";
import { planSweep, type SweepPlan } from "../estimate/plan.ts";
import { runPart } from "../estimate/sweep.ts";
import { diagnose, estimate, readProfile, recommend } from "../index.ts";

/** An error crosses between threads as plain data, since cloning would lose its class and its code. */
export type Outcome<T> = { value: T } | { code: ErrorCode; message: string };

function reported<A extends unknown[], T>(call: (...args: A) => T | Promise<T>, buffers?: (value: T) => ArrayBuffer[]) {
  return async (...args: A): Promise<Outcome<T>> => {
    try {
      const value = await call(...args);
      return transfer({ value }, buffers?.(value) ?? []);
    } catch (error) {
      if (error instanceof HeapcastError) return { code: error.code, message: error.message };
      return { code: "worker-failed", message: `A worker failed: ${String(error)}` };
    }
  };
}

let lastPlan: SweepPlan;

/** What a worker does for the pool. */
export const service = {
  readProfile: reported(readProfile),
  estimate: reported(estimate),
  recommend: reported(recommend),
  diagnose: reported(diagnose),
  survey: reported(survey),
  review: reported(review),
  planSweep: reported(planSweep),
  /** A null plan means the one that this worker ran last, so that a sweep sends its plan to each worker once. */
  runPart: reported(
    (plan: SweepPlan | null, start: number, count: number, dearest: number) =>
      runPart((lastPlan = plan ?? lastPlan), start, count, dearest),
    partBuffers,
  ),
};

export type Service = typeof service;
