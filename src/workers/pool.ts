import { partResult } from "../estimate/rows.ts";
import { collectorFor } from "../estimate/sweep.ts";
import { Crew, type Platform } from "./crew.ts";
import { spreadParts } from "./parts.ts";
import type { Pool, PoolOptions } from "./types.ts";

export function createPoolOn(platform: Platform, options: PoolOptions = {}): Pool {
  return poolOf(new Crew(platform, options.workers));
}

export function poolOf(crew: Crew): Pool {
  return {
    readProfile: (files, { signal, job } = {}) =>
      crew.run(({ service }) => service.readProfile([...files], { job }), signal),

    estimate: (profile, settings, { signal } = {}) =>
      crew.run(({ service }) => service.estimate(profile, settings), signal),

    recommend: (profile, settings, { signal } = {}) =>
      crew.run(({ service }) => service.recommend(profile, settings), signal),

    diagnose: (files, options, { signal } = {}) =>
      crew.run(({ service }) => service.diagnose([...files], options), signal),

    async sweep(profiles, settings = {}, { signal, onProgress } = {}) {
      const plan = await crew.run(({ service }) => service.planSweep([profiles].flat(), settings), signal);
      const collector = collectorFor(plan);
      for await (const { part, done } of spreadParts(crew, plan, { signal })) {
        collector.add(part);
        onProgress?.({ done, total: plan.configurations });
      }
      return partResult(plan, collector.part());
    },

    close: () => crew.close(),
  };
}
