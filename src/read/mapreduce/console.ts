// What `hadoop jar` prints: for each job its id, its failed attempts, its end and its counters.

import { splitLines } from "../io/content.ts";
import { ATTEMPT_ID, jobIdIn } from "../names.ts";
import type { Status } from "../types.ts";
import { versionHint } from "../version-hints.ts";
import { readCounterLines } from "./counters.ts";
import { attemptIn, countTasks, emptyHistory, endAttempt, type History } from "./history.ts";

interface Printed {
  history: History;
  /** As `Counters: N` announces them, and the lines from there on. */
  declared: number | null;
  counterLines: string[];
}

const CLIENT = /\b(?:Running job|Job complete): job_|\bJob job_\w+ (?:completed successfully|failed with state)/;
/** A quotation mark of mail or Markdown, then the header that Hadoop 1 puts on every line, even a counter's. */
const PREFIX = /^[\s>]*(?:.{0,40}?\b(?:INFO|WARN|ERROR)\b.{0,160}?(?::| -) )?/;
const FAILED_ATTEMPT = new RegExp(`Task Id ?: (${ATTEMPT_ID}), Status ?: FAILED`);
const ENDINGS: [RegExp, Status][] = [
  [/ completed successfully/, "SUCCEEDED"],
  [/ failed with state KILLED/, "KILLED"],
  [/ failed with state |^Job [Ff]ailed|^Job not [Ss]uccessful/, "FAILED"],
];
const MOST_ERROR_LINES = 80;

/** A task's own log has counters too, under another heading. */
export const isConsole = (text: string): boolean =>
  CLIENT.test(text) || (/Map input records ?= ?\d/.test(text) && !text.includes("Final Counters for "));

function finish({ history, declared, counterLines }: Printed): History {
  const counters = readCounterLines(counterLines);
  if (Object.keys(counters).length > 0) history.totalCounters = counters;
  // Hadoop 1 says "Job complete" of a failed job too, and a paste may start at the counters.
  const lostTasks = [...history.attempts.keys()].some((id) => id.endsWith("_2"));
  history.status ??= "MAP_INPUT_RECORDS" in counters && !lostTasks ? "SUCCEEDED" : null;
  const cutShort = counterLines.filter((line) => /= ?\d/.test(line)).length < (declared ?? 0);
  history.damaged = cutShort && history.status === "SUCCEEDED";
  // The counters after this one are not needed.
  if (history.damaged && !("SPILLED_RECORDS" in counters)) history.totalCounters = null;
  countTasks(history);
  return history;
}

export function readConsole(text: string): History[] {
  const jobs: Printed[] = [];
  const begin = (jobId: string | null): Printed => {
    jobs.push({ history: emptyHistory(jobId), declared: null, counterLines: [] });
    return jobs.at(-1)!;
  };
  let splits: number | null = null;
  let ofTask = false;
  const lines = [...splitLines(text)];
  for (const [at, whole] of lines.entries()) {
    const line = whole.replace(PREFIX, "").trim();
    const failed = FAILED_ATTEMPT.exec(line)?.[1];
    const jobId = failed || CLIENT.test(line) ? jobIdIn(failed ?? /job_\w*/.exec(line)![0]) : null;
    let job = jobs.at(-1);
    if (jobId)
      job =
        jobs.slice(-100).findLast(({ history }) => history.jobId === jobId && !line.startsWith("Running")) ??
        begin(jobId);
    if (job && jobId) [job.history.maps, splits] = [job.history.maps ?? splits, null];
    splits = Number(/^number of splits: ?(\d+)/.exec(line)?.[1]) || splits;

    const declared = /^Counters: (\d+)/.exec(line)?.[1];
    // The local runner prints each task's counters among the job's lines.
    ofTask = line.startsWith("Final Counters for ") || (ofTask && !declared && !jobId);
    if (declared && job?.declared !== null) job = begin(null);
    if (!job && /^[\w :()/-]+= ?[\d,]+$/.test(line)) job = begin(null);
    if (!job || ofTask) continue;
    if (declared) [job.declared, job.counterLines] = [Number(declared), []];
    else job.counterLines.push(line);

    const { history } = job;
    history.status = ENDINGS.find(([pattern]) => pattern.test(line))?.[1] ?? history.status;
    history.uber ||= /running in uber mode ?: true/.test(line);
    if (/mapred\.JobClient/.test(whole) && history.hints.length === 0) {
      history.hints.push(versionHint("hadoop", 1, "likely", "JobClient's console output"));
    }
    if (failed) endAttempt(history, attemptIn(history, failed)!, "FAILED", errorBelow(lines, at));
  }
  return jobs.map(finish).filter(({ jobId, totalCounters }) => jobId !== null || totalCounters !== null);
}

function errorBelow(lines: readonly string[], at: number): string {
  const below = lines.slice(at + 1, at + MOST_ERROR_LINES);
  const next = below.findIndex((line) => / INFO |Task Id ?:/.test(line));
  return below.slice(0, next < 0 ? undefined : next).join("\n");
}
