// The operators of a run's maps and reducers, from its configuration and from its tasks' logs.
import { childName, type Operators } from "../model/operators.ts";
import { TASK_KINDS, type TaskKind } from "../model/tasks.ts";
import type { RunRecord } from "../read/types.ts";

type Lookup = (name: string) => string;

/** StreamJob URL-encodes its commands, and Pipes names one executable for both kinds of task. */
function configuredChild(property: Lookup, kind: TaskKind): string | null {
  const command = property(`stream.${kind}.streamprocessor`) || property("mapreduce.pipes.executable");
  return command ? childName(command.replace(/%2F/gi, "/").split(/\+|%20|\s/)) : null;
}

function pigOperators(property: Lookup, kind: TaskKind): Operators {
  const features = property("pig.job.feature").split(",");
  // The features are the whole job's, so a STREAM or a replicated join may be in either kind of task.
  return {
    ...(features.includes("STREAMING") && { child: "the command of Pig's STREAM" }),
    ...(kind === "reduce" && { bags: true }),
    ...(kind === "map" && features.includes("REPLICATED_JOIN") && { mapJoin: true }),
    ...(kind === "map" &&
      features.includes("COMBINER") &&
      property("pig.exec.mapPartAgg") === "true" && { partialAggregation: true }),
  };
}

function configuredOperators(property: Lookup, kind: TaskKind, writes: boolean): Operators {
  const outputFormat = `${property("mapreduce.job.outputformat.class")} ${property("mapred.output.format.class")}`;
  const format = /parquet/i.test(outputFormat) ? "parquet" : /\borc\b/i.test(outputFormat) ? "orc" : null;
  const child = configuredChild(property, kind);
  return {
    ...(property("pig.script.id") && pigOperators(property, kind)),
    ...(writes && format && { writers: { format, open: 1 } }),
    ...(child && { child }),
  };
}

/** Null if nothing is known of either kind. */
export function observeOperators(
  run: Pick<RunRecord, "properties" | "attempts">,
  mapOnly: boolean,
): Record<TaskKind, Operators> | null {
  const values = new Map(run.properties.map(({ name, value }) => [name, value.trim()]));
  const property: Lookup = (name) => values.get(name) ?? "";
  const [map, reduce] = TASK_KINDS.map((kind) => {
    if (mapOnly && kind === "reduce") return {};
    const logged = run.attempts.flatMap((attempt) => (attempt.kind === kind && attempt.log?.operators) || []);
    const merged = logged.reduce(
      (all, own) => ({
        ...all,
        ...own,
        ...((all.writers?.open ?? 0) > (own.writers?.open ?? 0) && { writers: all.writers }),
      }),
      configuredOperators(property, kind, mapOnly === (kind === "map")),
    );
    // In a reducer a vectorized GROUP BY merges sorted groups, and keeps no table.
    if (kind === "reduce" && merged.hashAggregation === "vectors") delete merged.hashAggregation;
    return merged;
  });
  return Object.keys({ ...map, ...reduce }).length > 0 ? { map: map!, reduce: reduce! } : null;
}
