// A log4j file from a container: whose it is, and the entries that tell of memory. task-log.ts interprets them.
import type { TaskKind } from "../../model/tasks.ts";
import { classifyFailure, combineFailures } from "../failures/failure.ts";
import { clockMs } from "../io/clock.ts";
import { splitLines } from "../io/content.ts";
import { ATTEMPT_ID, jobIdIn, parseAttemptId } from "../names.ts";
import type { Failure } from "../types.ts";
import { jdkMajor, versionHint, type VersionHint } from "../version-hints.ts";
import { isOperatorEntry } from "./operators.ts";

export interface LogEntry {
  timeMs: number | null;
  /** The class name, without its package. */
  logger: string;
  message: string;
  /** The lines below it that have no header: a stack trace, or counters. */
  more: string[];
}

export interface Syslog {
  attemptId: string | null;
  jobId: string | null;
  kind: TaskKind | null;
  firstMs: number | null;
  lastMs: number | null;
  entries: LogEntry[];
  /** How many attempts say here that they are done. More than one is not a container's log. */
  finishedAttempts: number;
  failure: Failure | null;
  hints: VersionHint[];
  cutShort: boolean;
}

/**
 * A clock, a level and a logger, with the thread before the logger (Hadoop 2 and 3), after it (EMR) or absent.
 * `2024-05-01 12:00:00,123 INFO [main] org.apache.hadoop.mapred.MapTask: Finished spill 0`
 */
const HEADER =
  /^\d[\d/-]{7,9}[ T][\d:.,]{8,12} +[A-Z]{4,5} +(?:\[.{0,200}?\] +)?([\w.$]{1,200})(?: \(.{0,200}?\))?(?::| -) */;
const TASK_LOGGER =
  /^(?:MapTask|ReduceTask|Task|TaskRunner|YarnChild|Child|Merger|MergeManager(?:Impl)?|(?:Local|Event)?Fetcher|CodecPool|PigRecordReader|FileSinkOperator|YarnUncaughtExceptionHandler)$/;
const SHUFFLE_LOGGER = /^(?:ReduceTask|MergeManager(?:Impl)?|\w*Fetcher)$/;
const ATTEMPTS = new RegExp(ATTEMPT_ID, "g");
/** `Task 'attempt_1700000000000_0042_m_000003_0' done.` */
const DONE = new RegExp(`^Task(?::| ')(${ATTEMPT_ID})'? (?:is )?done`);
/** `Error running child : java.lang.OutOfMemoryError: Java heap space` */
const FATAL = /^(?:Error|Exception) running child|^FSError from child|threw an Error|Map output copy failure/;

export const isTaskSyslog = (text: string): boolean =>
  /\b(?:mapred\.(?:MapTask|ReduceTask|YarnChild|Child|Task)|reduce\.(?:MergeManager(?:Impl)?|\w{0,5}Fetcher))(?::| \(| -)|(?:Map|Reduce)Task metrics system/.test(
    text,
  );

export const isMasterSyslog = (text: string): boolean => /\.v2\.app\.MRAppMaster(?::| \()/.test(text);

export function readSyslog(text: string): Syslog {
  // A last line with no line end may have lost digits, and a wrong number is worse than none.
  const endsInNumber = /\d/.test(text.slice(-1));
  const whole = endsInNumber ? text.slice(0, text.lastIndexOf("\n") + 1) : text;

  const entries: LogEntry[] = [];
  let firstMs: number | null = null;
  let lastMs: number | null = null;
  let open: LogEntry | null = null;
  for (const line of splitLines(whole)) {
    const header = HEADER.exec(line);
    if (!header) {
      open?.more.push(line);
      continue;
    }
    lastMs = clockMs(line) ?? lastMs;
    firstMs ??= lastMs;
    const logger = header[1]?.split(".").at(-1) ?? "";
    const message = line.slice(header[0].length);
    open =
      TASK_LOGGER.test(logger) || isOperatorEntry(logger, message)
        ? { timeMs: lastMs, logger, message, more: [] }
        : null;
    if (open) entries.push(open);
  }

  const finished = new Set(entries.flatMap((entry) => DONE.exec(entry.message)?.[1] ?? []));
  const [finishedId] = finished;
  const kind = parseAttemptId(finishedId ?? "")?.kind ?? inferTaskKind(entries, whole);
  // A reducer names the maps that it fetches from, but no task names another of its own kind.
  const attemptId = finishedId ?? whole.match(ATTEMPTS)?.find((id) => parseAttemptId(id)?.kind === kind) ?? null;
  const fatal = entries.filter((entry) => FATAL.test(entry.message));
  return {
    attemptId,
    jobId: jobIdIn(attemptId ?? /Service: job_\w+|appcache\/application_\w+/.exec(whole)?.[0] ?? ""),
    kind,
    firstMs,
    lastMs,
    entries,
    finishedAttempts: finished.size,
    failure: combineFailures(fatal.map((entry) => classifyFailure(`${entry.message}\n${entry.more.join("\n")}`))),
    hints: findVersionHints(whole),
    cutShort: endsInNumber || (!text.endsWith("\n") && finished.size === 0) || (open !== null && lacksCounters(open)),
  };
}

function lacksCounters({ message, more }: LogEntry): boolean {
  const announced = Number(/^Final Counters for \S+ Counters: (\d+)/.exec(message)?.[1] ?? 0);
  return more.filter((line) => line.includes("=")).length < announced;
}

function inferTaskKind(entries: readonly LogEntry[], text: string): TaskKind | null {
  if (entries.some((entry) => entry.logger === "MapTask") || text.includes("MapTask metrics system")) return "map";
  if (entries.some((entry) => SHUFFLE_LOGGER.test(entry.logger))) return "reduce";
  return text.includes("ReduceTask metrics system") ? "reduce" : null;
}

function findVersionHints(text: string): VersionHint[] {
  const hints: VersionHint[] = [];
  const java = /^java\.version: (\d[\d.]*)/m.exec(text)?.[1];
  if (java) hints.push(versionHint("jdk", jdkMajor(java), "stated", "java.version in a task log"));
  const jar = /hadoop-(?:common|mapreduce-client-core)-([23])\.\d/.exec(text)?.[1];
  if (jar) hints.push(versionHint("hadoop", Number(jar), "stated", "the class path in a task log"));

  const wording = "the wording of a task log";
  if (/: (?:record buffer = \d|ShuffleRamManager: )/.test(text))
    hints.push(versionHint("hadoop", 1, "stated", wording));
  else if (text.includes("Executing with tokens: [")) hints.push(versionHint("hadoop", 3, "likely", wording));
  else if (text.includes("Executing with tokens:\n")) hints.push(versionHint("hadoop", 2, "possible", wording));
  return hints;
}
