// A .jhist file is a line naming its encoding, a line with the Avro schema, and then the job's events.

import { decodeAvro } from "./avro.ts";
import { clue } from "./clues.ts";
import { linesOf, type Content } from "./content.ts";
import { hadoopCounters } from "./counters.ts";
import { countOf, fieldsOf, listOf, textOf, timeOf, type Fields } from "./fields.ts";
import { attemptIn, emptyHistory, endAttempt, statusOf, type History } from "./history.ts";
import { jobIdIn } from "./names.ts";
import type { Counters, Status } from "./types.ts";

const JOB_ENDINGS = new Map<unknown, Status>([
  ["JOB_FINISHED", "SUCCEEDED"],
  ["JOB_FAILED", "FAILED"],
  ["JOB_ERROR", "FAILED"],
  ["JOB_KILLED", "KILLED"],
]);

export const isJhist = (text: string): boolean => /^\s*Avro-(?:Json|Binary)\b/.test(text);

export function readJhist({ bytes, text }: Content): History & { events: number } {
  const binary = text.startsWith("Avro-Binary");
  const history = { ...emptyHistory(), events: 0 };
  history.clues.push(
    binary
      ? clue("hadoop", 3, "likely", "the binary history file, Hadoop 3's default")
      : clue("hadoop", 2, "possible", "the JSON history file, Hadoop 2's default"),
  );
  for (const value of binary ? binaryEvents(bytes) : jsonEvents(text)) {
    const { type, event } = fieldsOf(value);
    if (typeof type === "string") applyEvent(history, type, unwrap(event));
    else history.damaged = true;
    history.events++;
  }
  return history;
}

/** Both decoders yield null in place of what they cannot read. */
function* binaryEvents(bytes: Uint8Array): Generator<unknown> {
  const schemaStart = bytes.indexOf(0x0a) + 1;
  const schemaEnd = bytes.indexOf(0x0a, schemaStart);
  try {
    const schema = new TextDecoder().decode(bytes.subarray(schemaStart, Math.max(schemaEnd, 0)));
    yield* decodeAvro(schema, bytes.subarray(schemaEnd + 1));
  } catch {
    yield null;
  }
}

function* jsonEvents(text: string): Generator<unknown> {
  let headerLines = 2;
  for (const line of linesOf(text)) {
    if (line.trim() === "" || headerLines-- > 0) continue;
    try {
      yield JSON.parse(line);
    } catch {
      yield null;
    }
  }
}

function applyEvent(history: History, type: string, event: Fields): void {
  history.jobId ??= jobIdIn(textOf(event.jobid) ?? textOf(event.taskid) ?? "");
  const attemptStep = /^(?:MAP|REDUCE)_ATTEMPT_(\w+)$/.exec(type)?.[1];
  if (attemptStep) {
    applyAttemptEvent(history, attemptStep, event);
  } else if (type === "AM_STARTED") {
    history.masterContainerIds.add(textOf(event.containerId) ?? "");
  } else if (type === "JOB_SUBMITTED") {
    history.jobName = textOf(event.jobName);
  } else if (type === "JOB_INITED") {
    history.maps = countOf(event.totalMaps);
    history.reduces = countOf(event.totalReduces);
    history.uber = event.uberized === true;
  } else if (JOB_ENDINGS.has(type)) {
    history.status = event.jobStatus === "KILLED" ? "KILLED" : (JOB_ENDINGS.get(type) ?? null);
    history.totalCounters = countersOf(event.totalCounters);
    // Avro's JSON wraps a string that may be null.
    const diagnostics = textOf(event.diagnostics) ?? textOf(fieldsOf(event.diagnostics).string);
    if (diagnostics) history.diagnostics.set(history.jobId ?? "", diagnostics);
  }
}

function applyAttemptEvent(history: History, step: string, event: Fields): void {
  const attempt = attemptIn(history, textOf(event.attemptId));
  if (!attempt) return;

  if (step === "STARTED") {
    attempt.startMs = timeOf(event.startTime);
    attempt.containerId = textOf(event.containerId);
    return;
  }
  // A map that has finished fails later if its output is lost. That event must not erase what the first recorded.
  attempt.finishMs ??= timeOf(event.finishTime);
  attempt.mapFinishMs ??= timeOf(event.mapFinishTime);
  attempt.shuffleFinishMs ??= timeOf(event.shuffleFinishTime);
  attempt.sortFinishMs ??= timeOf(event.sortFinishTime);
  attempt.counters = { ...countersOf(event.counters), ...attempt.counters };
  if (attempt.physMemKbytes.length === 0) {
    attempt.physMemKbytes = listOf(event.physMemKbytes).map((value) => countOf(value) ?? -1);
  }
  endAttempt(history, attempt, step === "FINISHED" ? "SUCCEEDED" : statusOf(step), textOf(event.error) ?? "");
}

function countersOf(value: unknown): Counters | null {
  const groups = listOf(unwrap(value).groups).map(fieldsOf);
  return hadoopCounters(groups.map((group) => [group.name, group.counts]));
}

/** Avro's JSON encoding wraps a union's record in an object whose one key is the record's type. */
function unwrap(value: unknown): Fields {
  const fields = fieldsOf(value);
  const values = Object.values(fields);
  return values.length === 1 ? fieldsOf(values[0]) : fields;
}
