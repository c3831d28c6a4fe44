// side-data-in-memory: every task loads a table or a model. The cure is a larger heap, or a join in the reducers.
import { JOB } from "../../config/properties.ts";
import type { Incident } from "../../read/failures/incidents.ts";
import { otherTaskProperties, type FindingInput } from "../finding.ts";
import { hasFrame, prescribeMoreHeap, type TaskHeapError } from "../heap-errors.ts";
import type { DiagnosisRule, FailureReport } from "../rule.ts";

/**
 * A task's set-up, a static initialiser, or the table of a map-side join in Hive, Pig, Cascading or Crunch:
 * `at org.apache.hadoop.hive.ql.exec.mr.HashTableLoader.load(`
 */
const LOADING =
  /\.(?:setup|configure|<clinit>|initialize(?:Op)?)$|MapJoin|HashTable(?:Loader|Sink)|POFRJoin|HashJoin|Mapside|DistributedCache/;

export const NO_HIVE_MAP_JOIN = "Or join in the reducers: SET hive.auto.convert.join=false;";

export const isLoadingSideData = (incident: Incident): boolean =>
  hasFrame(incident, LOADING) && !hasFrame(incident, /RecordReader\w*\.initialize$/);

function prescribe({ context, incident }: FailureReport, error: TaskHeapError): FindingInput {
  return prescribeMoreHeap(context, error, {
    cause: "side-data-in-memory",
    detail: `${error.hasStack ? "It was loading" : "The error has no stack trace, but the task loads"} a table or a model, whose size does not depend on the task's share of the input.`,
    steps: [
      hasFrame(incident, /\.hive\./) && NO_HIVE_MAP_JOIN,
      "Or load less, or join in the reducers. A table takes three to five times its file's size as objects.",
    ],
    wontHelp: [
      [JOB.splitMaxBytes, JOB.reducers, JOB.sortMB, ...otherTaskProperties(error.kind)],
      "Every task loads the whole table.",
    ],
  });
}

export const sideDataInMemory: DiagnosisRule = {
  explain(failure) {
    const error = failure.taskHeapError;
    return error && isLoadingSideData(failure.incident) ? prescribe(failure, error) : null;
  },
};

/**
 * A table that was loaded earlier can fail the task in any of its code, as early as its first record. With no stack
 * trace, a map-side join's table is the likeliest thing to have filled the heap.
 */
export const sideDataLoadedEarlier: DiagnosisRule = {
  explain(failure) {
    const error = failure.taskHeapError;
    if (!error) return null;
    const early = error.hasStack && error.kind === "map" && (error.counters.MAP_INPUT_RECORDS ?? Infinity) <= 1;
    const joins = !error.hasStack && failure.context.evidence.operators?.[error.kind].mapJoin;
    return early || joins || error.sampled()?.cause === "side-data-in-memory" ? prescribe(failure, error) : null;
  },
};
