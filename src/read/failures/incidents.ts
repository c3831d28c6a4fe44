// The failures that a log or a paste reports. Only fixed words, numbers, ids and the names of methods and programs are
// taken from it, since the rest can hold a secret.

import type { TaskKind } from "../../model/tasks.ts";
import { isMasterSyslog } from "../mapreduce/syslog.ts";
import { ATTEMPT_ID, attemptIdIn, containerIdIn, jobIdIn } from "../names.ts";
import { readKill, readRequest, type Kill, type Request } from "../yarn/refusals.ts";
import { engineIn, type Engine } from "./engines.ts";

/** A space stands for any white space, so that a wrapped line still matches. */
const MARKS = {
  "physical-kill": "beyond (?:the )?'?physical'? memory limit",
  "virtual-kill": "beyond (?:the )?'?virtual'? memory limit|running beyond memory-limits",
  heap: "Java heap space|GC overhead limit exceeded|OutOfMemoryError(?=\\s+at |\\s*$)|MapJoinMemoryExhaustion",
  "array-limit": "Requested array size exceeds VM limit",
  "area-limit": "(?:Error|Cause): (?:PermGen space|Metaspace|Direct buffer memory)|bytes of direct buffer memory",
  "child-memory": "\\bMemoryError\\b|cannot allocate vector of size|std::bad_alloc|subprocess failed with code 137",
  threads: "unable to create (?:new )?native thread",
  "node-memory":
    "Cannot allocate memory|insufficient memory for the Java Runtime|Could not reserve enough space for|Out of memory: Kill",
  "jvm-refused":
    "Invalid (?:maximum|initial) heap size|Too small (?:initial|maximum) heap|Initial heap size set to a larger value|Incompatible (?:minimum|initial) and maximum heap",
  "sort-limit": "Invalid \\S{0,6}(?:mapreduce\\.task\\.)?io\\.sort\\.mb\\S{0,7}\\s*\\d+",
  "request-refused":
    "Invalid resource request|(?:MAP|REDUCE) capability (?:required )?is more than the supported|exceeds the cluster's max-memory-limit",
  timeout:
    "Timed out after \\d+ secs|failed to report status for \\d+ seconds|task timeout set: \\d+s, taskTimedOut: true",
  "os-kill": "(?:exit\\s*code|exit status|nonzero status)(?: is| of)?\\s*[:=]?\\s*137\\b",
  "master-kill": "exitCode:\\s*-10[34]\\b",
  cluster:
    "Container (?:\\w+ )?preempted|Container released on a \\*lost\\* node|Too many fetch.failures|Exceeded MAX_FAILED_UNIQUE_FETCHES|No space left on device|Could not find any valid local directory|Split metadata size exceeded|Too many counters|taskStuck: true",
  exception: "\\b(?:[a-z]\\w{0,40}\\.){2,12}[A-Z][\\w$]{0,80}(?:Exception|Error)\\b(?<!OutOfMemoryError)",
};
export type IncidentKind = keyof typeof MARKS;
export type Role = TaskKind | "am" | "client";

export interface Incident {
  kind: IncidentKind;
  /** The words that marked it. */
  words: string;
  role: Role | null;
  jobId: string | null;
  attemptId: string | null;
  containerId: string | null;
  /** `package.Class.method`, innermost first. */
  frames: string[];
  kill: Kill | null;
  request: Request | null;
  engine: Engine | null;
}

const PATTERNS = Object.entries(MARKS).map(
  ([kind, mark]) =>
    [kind as IncidentKind, new RegExp(mark.replaceAll(" ", "\\s+"), kind === "exception" ? "g" : "gi")] as const,
);
/** A job that fails reports the same few things over and over. */
const MOST_OF_A_KIND = 200;
const WINDOW = 16_000;
const LOG_LEVEL = / (?:INFO|WARN|ERROR|FATAL) /g;
const FRAME = /\bat\s+(?:[\w.@-]{0,60}\/{1,2})?([\w$]{1,100}(?:\.[\w$<>]{1,100}){1,20})\s?\(/g;
/** A message, a line's prefix or a jar's name fits between two frames of one trace. */
const FRAME_GAP = 500;
/** A reducer names the maps that it fetches from. */
const OWN_TASK = new RegExp(
  `(?<!(?:of|(?<!report )from|for) (?:map |output )?)(?:${ATTEMPT_ID}|task_\\w{1,30}_[mr]_\\d+)|AM Container`,
  "g",
);
const FATAL_CONTEXT = /FAILED|FATAL|running child|Error: |Exception in thread|Diagnostic|Job [Ff]ailed/;

const ROLES_OF_FRAMES: [Role, RegExp][] = [
  ["client", /LocalJobRunner|MapredLocalTask/],
  ["am", /LocalContainerLauncher/],
  ["reduce", /\.ReduceTask\b|\.task\.reduce\./],
  ["map", /\.MapTask\b|\.MapRunner\./],
  ["reduce", /Reducer?\b|\.reduce$/],
  ["map", /Mapper\b|\.map$/],
  ["am", /\.v2\.app\.|AsyncDispatcher|\.jobhistory\./],
  ["client", /\.(?:RunJar|JobSubmitter|JobClient|ToolRunner|CliDriver)\b|\.getSplits$/],
];

/** Undoes what JSON and a web page do to a stack trace. */
const plain = (text: string): string =>
  text
    .replace(/\\[nt]|<br ?\/?>/g, " ")
    .replace(/&lt;|\\u003c/gi, "<")
    .replace(/&gt;|\\u003e/gi, ">")
    .replace(/[\u2018\u2019]/g, "'");

function framesIn(text: string): string[] {
  const frames: string[] = [];
  let end = 0;
  for (const { 0: whole, 1: frame, index } of text.matchAll(FRAME)) {
    if (index - end > FRAME_GAP || /\bException in thread|Task Id/.test(text.slice(end, index))) break;
    frames.push(frame!);
    end = index + whole.length;
  }
  return frames;
}

function roleOfId(id: string | null | undefined): Role | null {
  if (id === "AM Container") return "am";
  return /_m_\d/.test(id ?? "") ? "map" : /_r_\d/.test(id ?? "") ? "reduce" : null;
}

/** Whose log this is, or else which kind of task the job's last words blame. */
function roleOfText(text: string): Role | null {
  if (isMasterSyslog(text)) return "am";
  const map = /mapred\.MapTask[: ]|MapTask metrics|failedMaps: ?[1-9]|failed Map Tasks/.test(text);
  const reduce =
    /mapred\.ReduceTask[: ]|ReduceTask metrics|MergeManager|failedReduces: ?[1-9]|failed Reduce Tasks/.test(text);
  return map === reduce ? null : map ? "map" : "reduce";
}

interface Surroundings {
  /** Up to the mark, and from it on: as far as the window reaches, and within the mark's own log entry. */
  before: string;
  entry: string;
  after: string;
}

function surroundings(text: string, at: number): Surroundings {
  const before = text.slice(Math.max(0, at - WINDOW), at);
  const after = text.slice(at, at + WINDOW);
  const next = after.search(LOG_LEVEL);
  return {
    before,
    entry: before.slice([...before.matchAll(LOG_LEVEL)].at(-1)?.index ?? 0),
    after: next < 0 ? after : after.slice(0, next),
  };
}

/** `name` is the file's path, or the id of the attempt whose diagnostics these are. */
export function readIncidents(name: string, original: string): Incident[] {
  const text = plain(original);
  const ofText = { role: roleOfText(text), engine: engineIn(text), attemptId: attemptIdIn(name) };

  function incidentAt(kind: IncidentKind, words: string, at: number): Incident | null {
    const { before, entry, after } = surroundings(text, at);
    const own = framesIn(after);
    const outer = /Caused by:[^\n]{0,200}$/.test(entry) ? framesIn(entry.slice(Math.max(0, entry.search(FRAME)))) : [];
    const frames = [...own, ...outer];
    const fatal = name === ofText.attemptId || FATAL_CONTEXT.test(entry) || /Child\b|Task\.run/.test(frames.join());
    if (kind === "exception" && !fatal) return null;

    const kill = kind === "physical-kill" || kind === "virtual-kill" ? readKill(after) : null;
    const containerId = (kill && containerIdIn(entry.slice(-200))) ?? containerIdIn(name);
    const named = entry.match(OWN_TASK)?.at(-1) ?? (ofText.role === "am" ? null : before.match(OWN_TASK)?.at(-1));
    const attemptId = kill?.attemptId ?? ofText.attemptId ?? attemptIdIn(entry.match(OWN_TASK)?.at(-1) ?? "");
    const inMaster =
      kill?.ofMaster || kind === "master-kill" || (!attemptId && containerId?.endsWith("_000001") && kill);
    const role =
      ROLES_OF_FRAMES.find(([, mark]) => frames.some((frame) => mark.test(frame)))?.[0] ??
      roleOfId(attemptId) ??
      (inMaster ? "am" : (roleOfId(named) ?? (kill && ofText.role === "am" ? null : ofText.role)));
    const ofMapReduce = /YarnChild|mapred\.Child|MRAppMaster/.test(after);
    return {
      kind,
      words: words.replace(/\s+/g, " "),
      role,
      attemptId,
      containerId,
      frames,
      kill,
      jobId: jobIdIn(attemptId ?? containerId ?? named ?? ""),
      request: kind === "request-refused" ? readRequest(entry.slice(-200) + after) : null,
      engine: ofMapReduce ? null : ofText.engine,
    };
  }

  return PATTERNS.flatMap(([kind, pattern]) => {
    const incidents: Incident[] = [];
    let tried = 0;
    for (const { 0: words, index } of text.matchAll(pattern)) {
      const incident = incidentAt(kind, words, index);
      if (incident) incidents.push(incident);
      if (incidents.length >= MOST_OF_A_KIND || ++tried >= 10 * MOST_OF_A_KIND) break;
    }
    return incidents;
  });
}
