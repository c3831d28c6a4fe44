// A JobTracker's history, Hadoop 0.18 to 1.x: records such as `MapAttempt KEY="value" …`, whose values can span lines.

import { asCount, asTime } from "../io/json.ts";
import { jobIdIn } from "../names.ts";
import type { AttemptRecord, Counters } from "../types.ts";
import { versionHint } from "../version-hints.ts";
import { counterNamed, isHadoopCounter } from "./counters.ts";
import { attemptIn, emptyHistory, endAttempt, parseStatus, type History } from "./history.ts";

type Values = Partial<Record<string, string>>;

/** `Job JOBID="job_201301010000_0001" JOBNAME="word count" USER="hadoop" …` */
export const isHistoryV1 = (text: string): boolean => /^Job JOBID="job_\w+" [A-Z_]+="/m.test(text);

const unescape = (value: string): string => value.replace(/\\([^])/g, "$1");

/** The closing quote is the first unescaped one before a space or a line's end. 0.18 escapes nothing. */
function endOfValue(text: string, start: number): number {
  for (let at = start; at < text.length; at++) {
    if (text[at] === "\\") at++;
    else if (text[at] === '"' && /^\s?$/.test(text[at + 1] ?? "")) return at;
  }
  return -1;
}

function* parseRecords(text: string): Generator<[type: string, values: Values]> {
  const opening = /^(Job|Task|MapAttempt|ReduceAttempt)(?= [A-Z_]+=")/gm;
  const key = / +([A-Z_]+)="/y;
  for (let record = opening.exec(text); record; record = opening.exec(text)) {
    const values: Values = {};
    key.lastIndex = opening.lastIndex;
    for (let pair = key.exec(text); pair; pair = key.exec(text)) {
      const end = endOfValue(text, key.lastIndex);
      if (end < 0) return;
      values[pair[1]!] = unescape(text.slice(key.lastIndex, end));
      opening.lastIndex = key.lastIndex = end + 1;
    }
    yield [record[1]!, values];
  }
}

/** `{(group)(label)[(NAME)(label)(value)]…}…` from 0.19, and `Group.Label:value,…` before. */
function parseCounters(text = ""): Counters | null {
  const counters: Counters = {};
  if (text.startsWith("{")) {
    let group = "";
    const entries = /(?<!\\)\{\(([^()]{1,300})\)|\[\((\w{1,100})\)\((?:\\.|[^\\)]){0,300}\)\((\d{1,19})\)\]/g;
    for (const [, opened, name = "", value] of text.matchAll(entries)) {
      if (opened) group = opened;
      else if (isHadoopCounter(group, name)) counters[name] = Number(value);
    }
  } else {
    for (const entry of text.split(",")) {
      const [, group = "", label = "", value] = /^([^.]+)\.([^:]+):(\d{1,19})$/.exec(entry) ?? [];
      const name = counterNamed(group.trim(), label);
      if (name) counters[name] = Number(value);
    }
  }
  return Object.keys(counters).length > 0 ? counters : null;
}

function applyJob(history: History, values: Values): void {
  history.jobName ??= values.JOBNAME ?? null;
  history.maps ??= asCount(values.TOTAL_MAPS);
  history.reduces ??= asCount(values.TOTAL_REDUCES);
  history.status = parseStatus(values.JOB_STATUS) ?? history.status;
  history.totalCounters = parseCounters(values.COUNTERS) ?? history.totalCounters;
  if (values.FAIL_REASON) history.diagnostics.set(history.jobId ?? "", values.FAIL_REASON);
}

function applyAttempt(history: History, attempt: AttemptRecord, values: Values): void {
  attempt.startMs ??= asTime(values.START_TIME);
  attempt.finishMs ??= asTime(values.FINISH_TIME);
  attempt.shuffleFinishMs ??= asTime(values.SHUFFLE_FINISHED);
  attempt.sortFinishMs ??= asTime(values.SORT_FINISHED);
  attempt.counters = { ...parseCounters(values.COUNTERS), ...attempt.counters };
  endAttempt(history, attempt, parseStatus(values.TASK_STATUS), values.ERROR);
}

export function readHistoryV1(text: string): History {
  const history = emptyHistory(jobIdIn(/^Job JOBID="(\w+)"/m.exec(text)?.[1] ?? ""));
  history.hints.push(versionHint("hadoop", 1, "stated", "a JobTracker's history file"));
  const succeeded = new Map<string | undefined, AttemptRecord>();
  for (const [type, values] of parseRecords(text)) {
    if (type === "Job") applyJob(history, values);
    // Set-up and clean-up tasks have a map's or a reducer's id.
    if (values.TASK_TYPE !== "MAP" && values.TASK_TYPE !== "REDUCE") continue;
    const attempt = type === "Task" ? succeeded.get(values.TASKID) : attemptIn(history, values.TASK_ATTEMPT_ID);
    if (!attempt) continue;
    // In 0.18 only the task's record has counters.
    applyAttempt(history, attempt, type === "Task" ? { COUNTERS: values.COUNTERS } : values);
    if (attempt.status === "SUCCEEDED") succeeded.set(values.TASKID, attempt);
  }
  return history;
}
