// The table of formats. A new one needs a row here and, unless it yields an existing kind of finding, a kind of its own.

import type { PropertyRecord } from "../../model/files.ts";
import type { ErrorCode } from "../../util/errors.ts";
import { engineIn } from "../failures/engines.ts";
import { classifyFailure } from "../failures/failure.ts";
import type { Content } from "../io/content.ts";
import { extentOf, MOST_NESTING } from "../io/json.ts";
import { ByteStream } from "../io/stream.ts";
import { isConfigurationXml, readConfiguration, type Configuration } from "../io/xml.ts";
import { isGcLog, readGcLog, type GcReading } from "../jvm/gc/index.ts";
import { isJstat, readJstat, type JstatReading } from "../jvm/jstat.ts";
import { isConsole, readConsole } from "../mapreduce/console.ts";
import { isHistoryV1, readHistoryV1 } from "../mapreduce/history-v1.ts";
import type { History } from "../mapreduce/history.ts";
import { isJhist, readJhist } from "../mapreduce/jhist.ts";
import { isReply, readReplies, type Reply } from "../mapreduce/replies.ts";
import { isRumen, readRumen } from "../mapreduce/rumen.ts";
import { isMasterSyslog, isTaskSyslog, readSyslog, type Syslog } from "../mapreduce/syslog.ts";
import { baseName } from "../names.ts";
import type { Failure, Monitored } from "../types.ts";
import { isNodeLog, readNodeLog } from "../yarn/node-log.ts";

export type ParseResult =
  | { kind: "history"; history: History }
  | { kind: "console"; history: History }
  | { kind: "replies"; replies: Reply[] }
  | { kind: "node-log"; containers: Map<string, Monitored> }
  | { kind: "configuration"; configuration: Configuration }
  | { kind: "task-log"; syslog: Syslog }
  | ({ kind: "gc-log" } & GcReading)
  | ({ kind: "jstat" } & JstatReading)
  | { kind: "crash"; failure: Failure }
  | { kind: "master-log" }
  | { kind: "profile"; json: unknown };

/** A finding with the file that it came from. */
export type ParsedFile<Kind extends ParseResult["kind"] = ParseResult["kind"]> = Extract<
  ParseResult,
  { kind: Kind }
> & {
  file: string;
  fingerprint: string;
};

export function piecesOf<Kind extends ParseResult["kind"]>(
  pieces: readonly ParsedFile[],
  kind: Kind,
): ParsedFile<Kind>[] {
  return pieces.filter((piece) => piece.kind === kind) as unknown as ParsedFile<Kind>[];
}

export type Report = (code: ErrorCode, text: string) => void;

interface Format {
  recognises(text: string): boolean;
  /** Null, after a report, where the file holds nothing usable. */
  read(content: Content, report: Report): ParseResult | ParseResult[] | null;
  /** It can share a file with later formats in the table, as a GC log does with a task's output. */
  mixes?: boolean;
  /** It is data, so that error messages in it are not searched for as in a log. */
  structured?: boolean;
}

export const CUT_SHORT = "cut short or damaged, so only part was read. Copy it again to use all of it.";
export const CUT_TOO_SHORT = "cut short before anything usable. Copy it again, after the job has ended.";
export const NO_PROPERTIES = "sets no properties. Give the job's _conf.xml instead.";
const ONE_TASK_A_FILE = "Give the output of `yarn logs` whole, or each container's logs in a folder of their own.";
/** A TFile's first four bytes, as Windows-1252 reads them. */
const TFILE_MAGIC = "\u00d1\u0011\u00d3h";
const RECORD_JSTAT = "Record it with: jstat -J-Duser.language=en -gc -t PID 1000";
const UNCAUGHT_OUT_OF_MEMORY = /^(?:Exception in thread "[^"\n]{0,200}" |Caused by: |# )?java\.lang\.OutOfMemoryError/m;

export const FORMATS: Format[] = [
  { recognises: isJhist, read: resavedJhist, structured: true },
  { recognises: isConfigurationXml, read: configuration, structured: true },
  {
    recognises: (text) => /^\s*\{/.test(text) && text.includes('"formatVersion"'),
    read: savedProfile,
    structured: true,
  },
  {
    recognises: isHistoryV1,
    read: (content, report) => history(readHistoryV1(content.text), content, report),
    structured: true,
  },
  { recognises: isRumen, read: rumen, structured: true },
  { recognises: isReply, read: replies, structured: true },
  refused(
    (text) => text.startsWith(TFILE_MAGIC),
    "YARN's own binary log file. Print it with: yarn logs -applicationId ID",
  ),
  { recognises: isMasterSyslog, read: () => ({ kind: "master-log" }) },
  { recognises: isConsole, read: jobConsole },
  { recognises: isNodeLog, read: nodeLog },
  { recognises: isTaskSyslog, read: taskLog, mixes: true },
  { recognises: isGcLog, read: gcLog, mixes: true },
  { recognises: isJstat, read: jstat },
  refused((text) => engineIn(text) !== null, "a log of Tez or Spark. heapcast models only MapReduce."),
  {
    recognises: (text) => UNCAUGHT_OUT_OF_MEMORY.test(text) && !isTaskSyslog(text),
    read: ({ text }) => ({ kind: "crash", failure: classifyFailure(text) }),
  },
];

/** A format that is recognised only so that it is not mistaken for one further down. */
function refused(recognises: Format["recognises"], why: string): Format {
  return { recognises, read: (_, report) => unusable(report, "unsupported-version", why) };
}

function unusable(report: Report, code: ErrorCode, text: string): null {
  report(code, text);
  return null;
}

/** A JSON history that an editor has saved again, or that was pasted. */
function resavedJhist(content: Content, report: Report): ParseResult | null {
  const bytes = new TextEncoder().encode(content.text.trimStart());
  return history(readJhist(new ByteStream({ name: content.name, bytes })), content, report);
}

export function history(history: History, content: Pick<Content, "cutShort">, report: Report): ParseResult | null {
  if (history.jobId === null) return unusable(report, "malformed-input", CUT_TOO_SHORT);
  if (history.damaged) report("malformed-input", CUT_SHORT);
  else if (history.status === null && !content.cutShort) {
    report("malformed-input", "cut short before the job's end. If the job was still running, copy it again.");
  }
  return { kind: "history", history };
}

function ofJob(jobId: string | null, properties: PropertyRecord[]): ParseResult[] {
  const configuration = { properties, jobId, ofJob: true, cutShort: false, includes: false };
  return properties.length > 0 ? [{ kind: "configuration", configuration }] : [];
}

function rumen({ name: file, text }: Content, report: Report): ParseResult[] {
  const { jobs, damaged } = readRumen(text);
  if (damaged) report("malformed-input", jobs.length > 0 ? CUT_SHORT : CUT_TOO_SHORT);
  return jobs.flatMap(({ history, properties }) => {
    const records = properties.map(([name, value]) => ({ name, value, origin: baseName(file) }));
    return [{ kind: "history", history }, ...ofJob(history.jobId, records)];
  });
}

function replies({ name, text }: Content, report: Report): ParseResult[] {
  const { replies, configurations, damaged } = readReplies(name, text);
  if (damaged) report("malformed-input", "a History Server's reply that is cut short or not valid. Save it again.");
  const findings = configurations.flatMap(({ jobId, properties }) => ofJob(jobId, properties));
  return replies.length > 0 ? [{ kind: "replies", replies }, ...findings] : findings;
}

function jobConsole({ text }: Content, report: Report): ParseResult[] {
  const histories = readConsole(text);
  if (histories.some(({ damaged }) => damaged)) {
    report("malformed-input", "lacks some of the counters that it announces. Copy the output to its end.");
  }
  return histories.map((history) => ({ kind: "console", history }));
}

function nodeLog({ text }: Content, report: Report): ParseResult | null {
  const containers = readNodeLog(text);
  if (containers.size > 0) return { kind: "node-log", containers };
  return unusable(report, "not-enough-evidence", "a NodeManager's log that has no reading of a container's memory.");
}

function configuration(content: Content, report: Report): ParseResult | null {
  const configuration = readConfiguration(content);
  if (configuration.includes) report("not-found", "includes other files, which were not read. Give those too.");
  if (configuration.properties.length === 0) {
    return configuration.cutShort
      ? unusable(report, "malformed-input", CUT_TOO_SHORT)
      : unusable(report, "empty-input", NO_PROPERTIES);
  }
  if (configuration.cutShort) report("malformed-input", CUT_SHORT);
  return { kind: "configuration", configuration };
}

function savedProfile({ text }: Content, report: Report): ParseResult | null {
  if (extentOf(text, text.indexOf("{")).depth > MOST_NESTING) {
    return unusable(
      report,
      "too-large",
      `nested more than ${MOST_NESTING} deep, which no saved profile is. Save it again.`,
    );
  }
  try {
    const json = JSON.parse(text) as object;
    if ("formatVersion" in json) return { kind: "profile", json };
    return unusable(report, "unknown-format", "JSON, but not a saved profile. Give the output of heapcast profile.");
  } catch {
    return unusable(report, "malformed-input", "a saved profile that is cut short or not valid JSON. Save it again.");
  }
}

function taskLog({ text }: Content, report: Report): ParseResult | null {
  const syslog = readSyslog(text);
  if (syslog.finishedAttempts > 1) {
    return unusable(report, "unsupported-version", `the logs of several tasks in one file. ${ONE_TASK_A_FILE}`);
  }
  if (syslog.firstMs === null) {
    return unusable(
      report,
      "malformed-input",
      "no whole line in Hadoop's log layout. Give the task's syslog as written.",
    );
  }
  if (syslog.cutShort) report("malformed-input", CUT_SHORT);
  return { kind: "task-log", syslog };
}

function gcLog({ text }: Content, report: Report): ParseResult {
  const reading = readGcLog(text);
  if (reading.cutShort) report("malformed-input", CUT_SHORT);
  return { kind: "gc-log", ...reading };
}

function jstat({ text }: Content, report: Report): ParseResult | null {
  const reading = readJstat(text);
  const { brokenRows, foreignRows } = reading;
  if (foreignRows > 0) report("malformed-input", `has jstat rows that are not plain numbers. ${RECORD_JSTAT}`);
  if (reading.jstat.rows.length + reading.shares.length + reading.capacities.length === 0) {
    if (foreignRows > 0) return null;
    const why = brokenRows > 0 ? CUT_TOO_SHORT : `has jstat's header but no rows of numbers. ${RECORD_JSTAT}`;
    return unusable(report, "malformed-input", why);
  }
  if (brokenRows > 0) report("malformed-input", CUT_SHORT);
  return { kind: "jstat", ...reading };
}
