// A .jhist file is a line naming its encoding, a line with the Avro schema, and then the job's events.

import { emptyAttempt } from "./attempt.ts";
import { decodeAvro } from "./avro.ts";
import { clue, type Clue } from "./clues.ts";
import { linesOf, type Content } from "./content.ts";
import { isHadoopCounter } from "./counters.ts";
import { classifyFailure } from "./failure.ts";
import { jobIdIn, parseAttemptId } from "./names.ts";
import type { AttemptRecord, Counters, Status } from "./types.ts";

export interface History {
  jobId: string | null;
  jobName: string | null;
  status: Status | null;
  maps: number | null;
  reduces: number | null;
  uber: boolean;
  totalCounters: Counters | null;
  attempts: Map<string, AttemptRecord>;
  masterContainerIds: Set<string>;
  clues: Clue[];
  events: number;
  /** Some of the file could not be decoded. */
  damaged: boolean;
}

type Fields = Record<string, unknown>;

const JOB_ENDINGS = new Map<unknown, Status>([
  ["JOB_FINISHED", "SUCCEEDED"],
  ["JOB_FAILED", "FAILED"],
  ["JOB_ERROR", "FAILED"],
  ["JOB_KILLED", "KILLED"],
]);

export const isJhist = (text: string): boolean => /^\s*Avro-(?:Json|Binary)\b/.test(text);

export function readJhist({ bytes, text }: Content): History {
  const binary = text.startsWith("Avro-Binary");
  const history: History = {
    jobId: null,
    jobName: null,
    status: null,
    maps: null,
    reduces: null,
    uber: false,
    totalCounters: null,
    attempts: new Map(),
    masterContainerIds: new Set(),
    clues: [
      binary
        ? clue("hadoop", 3, "likely", "the binary history file, Hadoop 3's default")
        : clue("hadoop", 2, "possible", "the JSON history file, Hadoop 2's default"),
    ],
    events: 0,
    damaged: false,
  };
  for (const value of binary ? binaryEvents(bytes) : jsonEvents(text)) {
    const { type, event } = fieldsOf(value);
    if (typeof type === "string") applyEvent(history, type, unwrap(event));
    else history.damaged = true;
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
  history.events++;
  history.jobId ??= jobIdIn(textOf(event.jobid) ?? textOf(event.taskid) ?? "");
  const attemptStep = /^(?:MAP|REDUCE)_ATTEMPT_(\w+)$/.exec(type)?.[1];
  if (attemptStep) {
    applyAttemptEvent(history.attempts, attemptStep, event);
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
  }
}

function applyAttemptEvent(attempts: Map<string, AttemptRecord>, step: string, event: Fields): void {
  const id = textOf(event.attemptId) ?? "";
  const kind = parseAttemptId(id)?.kind;
  if (!kind) return;
  const attempt = attempts.get(id) ?? emptyAttempt(id, kind);
  attempts.set(id, attempt);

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
  if (step === "FINISHED") {
    attempt.status = "SUCCEEDED";
    return;
  }
  attempt.status = step === "KILLED" ? "KILLED" : "FAILED";
  const failure = classifyFailure(textOf(event.error) ?? "");
  attempt.failure = attempt.status === "KILLED" && failure.kind === "other" ? null : failure;
}

function countersOf(value: unknown): Counters | null {
  const counters: Counters = {};
  for (const group of listOf(unwrap(value).groups).map(fieldsOf)) {
    for (const counter of listOf(group.counts).map(fieldsOf)) {
      const name = textOf(counter.name) ?? "";
      const count = countOf(counter.value);
      if (count !== null && isHadoopCounter(textOf(group.name) ?? "", name)) counters[name] = count;
    }
  }
  return Object.keys(counters).length > 0 ? counters : null;
}

/** Avro's JSON encoding wraps a union's record in an object whose one key is the record's type. */
function unwrap(value: unknown): Fields {
  const fields = fieldsOf(value);
  const values = Object.values(fields);
  return values.length === 1 ? fieldsOf(values[0]) : fields;
}

const fieldsOf = (value: unknown): Fields => (typeof value === "object" && value !== null ? (value as Fields) : {});
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const textOf = (value: unknown): string | null => (typeof value === "string" ? value : null);
const countOf = (value: unknown): number | null =>
  typeof value === "number" && Number.isFinite(value) && value >= 0 ? value : null;
/** Hadoop writes 0 or -1 for a moment that never came. */
const timeOf = (value: unknown): number | null => countOf(value) || null;
