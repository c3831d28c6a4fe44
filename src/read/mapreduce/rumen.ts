// A Rumen trace: one JSON object a job, with its tasks, their attempts and its properties.

import { sum } from "simple-statistics";
import { propertyNamed } from "../../config/properties.ts";
import { asCount, asFields, asList, asText, asTime, jsonObjects, type Fields } from "../io/json.ts";
import type { AttemptRecord } from "../types.ts";
import { attemptIn, emptyHistory, endAttempt, parseStatus, type History } from "./history.ts";

export interface TracedJob {
  history: History;
  properties: [name: string, value: string][];
}

const COUNTERS = {
  hdfsBytesRead: "HDFS_BYTES_READ",
  hdfsBytesWritten: "HDFS_BYTES_WRITTEN",
  fileBytesRead: "FILE_BYTES_READ",
  fileBytesWritten: "FILE_BYTES_WRITTEN",
  mapInputRecords: "MAP_INPUT_RECORDS",
  mapInputBytes: "MAP_INPUT_BYTES",
  mapOutputBytes: "MAP_OUTPUT_BYTES",
  mapOutputRecords: "MAP_OUTPUT_RECORDS",
  combineInputRecords: "COMBINE_INPUT_RECORDS",
  reduceInputGroups: "REDUCE_INPUT_GROUPS",
  reduceInputRecords: "REDUCE_INPUT_RECORDS",
  reduceShuffleBytes: "REDUCE_SHUFFLE_BYTES",
  reduceOutputRecords: "REDUCE_OUTPUT_RECORDS",
  spilledRecords: "SPILLED_RECORDS",
};
/** Rumen writes 0 for each of these where the history had none. */
const USAGE = {
  cumulativeCpuUsage: "CPU_MILLISECONDS",
  virtualMemoryUsage: "VIRTUAL_MEMORY_BYTES",
  physicalMemoryUsage: "PHYSICAL_MEMORY_BYTES",
  heapUsage: "COMMITTED_HEAP_BYTES",
};

/** `"jobID" : "job_1700000000000_0042",` */
export const isRumen = (text: string): boolean => /"jobID"\s*:\s*"job_/.test(text) && text.includes('"mapTasks"');

function addAttempt(history: History, fields: Fields): void {
  const attempt = attemptIn(history, asText(fields.attemptID));
  if (!attempt) return;
  attempt.startMs = asTime(fields.startTime);
  attempt.finishMs = asTime(fields.finishTime);
  attempt.shuffleFinishMs = asTime(fields.shuffleFinished);
  attempt.sortFinishMs = asTime(fields.sortFinished);
  for (const [key, name] of Object.entries(COUNTERS)) {
    const count = asCount(fields[key]);
    if (count !== null) attempt.counters[name] = count;
  }
  for (const [key, name] of Object.entries(USAGE)) {
    const count = asCount(asFields(fields.resourceUsageMetrics)[key]);
    if (count) attempt.counters[name] = count;
  }
  endAttempt(history, attempt, parseStatus(fields.result));
}

/** A trace lacks the combiner's output. What never reached a reducer is taken from each map in proportion. */
function inferCombinerOutput(attempts: AttemptRecord[]): void {
  const total = (name: string): number =>
    sum(attempts.map(({ status, counters }) => (status === "SUCCEEDED" && counters[name]) || 0));
  const keptShare = Math.min(1, total("REDUCE_INPUT_RECORDS") / total("MAP_OUTPUT_RECORDS") || 1);
  for (const { counters } of attempts) {
    const { COMBINE_INPUT_RECORDS: combined, MAP_OUTPUT_RECORDS: emitted = 0 } = counters;
    if (combined) counters.COMBINE_OUTPUT_RECORDS = Math.max(0, Math.round(combined - emitted * (1 - keptShare)));
  }
}

function readJob(job: Fields): TracedJob {
  const history = emptyHistory(asText(job.jobID));
  history.jobName = asText(job.jobName);
  history.status = parseStatus(job.outcome);
  history.maps = asCount(job.totalMaps);
  history.reduces = asCount(job.totalReduces);
  for (const task of [asList(job.mapTasks), asList(job.reduceTasks)].flat()) {
    for (const attempt of asList(asFields(task).attempts)) addAttempt(history, asFields(attempt));
  }
  inferCombinerOutput([...history.attempts.values()]);
  const properties = Object.entries(asFields(job.jobProperties));
  // Rumen writes today's names, even of a JobTracker's job.
  const nameAsSet = (name: string): string => (history.hints.length > 0 && propertyNamed(name)?.oldName) || name;
  return { history, properties: properties.map(([name, value]) => [nameAsSet(name), String(value)]) };
}

export function readRumen(text: string): { jobs: TracedJob[]; damaged: boolean } {
  const jobs: TracedJob[] = [];
  let damaged = false;
  for (const job of jsonObjects(text)) {
    if (job === null) damaged = true;
    else if (/^job_\w{1,60}$/.test(asText(job.jobID) ?? "")) jobs.push(readJob(job));
  }
  return { jobs, damaged };
}
