import { partResult } from "../sweep/rows.ts";
import { collectorFor } from "../sweep/sweep.ts";
import { spreadParts } from "./parts.ts";
import type { Pool, PoolOptions } from "./types.ts";
import { WorkerPool, type WorkerRuntime } from "./worker-pool.ts";

export function createPoolOn(runtime: WorkerRuntime, options: PoolOptions = {}): Pool {
  return wrapPool(new WorkerPool(runtime, options.workers));
}

/** The library's calls, run on these workers. */
export function wrapPool(workerPool: WorkerPool): Pool {
  return {
    readProfile: (files, { signal, job } = {}) =>
      workerPool.run(({ service }) => service.readProfile([...files], { job }), signal),

    estimate: (profile, settings, { signal } = {}) =>
      workerPool.run(({ service }) => service.estimate(profile, settings), signal),

    recommend: (profile, settings, { signal } = {}) =>
      workerPool.run(({ service }) => service.recommend(profile, settings), signal),

    diagnose: (files, options, { signal } = {}) =>
      workerPool.run(({ service }) => service.diagnose([...files], options), signal),

    async sweep(profiles, settings = {}, { signal, onProgress } = {}) {
      const plan = await workerPool.run(({ service }) => service.planSweep([profiles].flat(), settings), signal);
      const collector = collectorFor(plan);
      for await (const { part, done } of spreadParts(workerPool, plan, { signal })) {
        collector.add(part);
        onProgress?.({ done, total: plan.configurations });
      }
      return partResult(plan, collector.part());
    },

    close: () => workerPool.close(),
  };
}
