// Sorts log files into containers, each the files of one task attempt.

import type { TaskKind } from "../../model/tasks.ts";
import { groupBy, uniqueBy } from "../../util/collections.ts";
import { attemptIdIn, containerIdIn, jobIdIn, parentFolders, parseAttemptId } from "../names.ts";
import { filterByKind, type ParsedFile } from "./parsed-file.ts";
import type { Problem } from "./problems.ts";

export interface Container {
  /** The first of its files. */
  file: string;
  jobId: string | null;
  attemptId: string | null;
  containerId: string | null;
  kind: TaskKind | null;
  parsedFiles: ParsedFile[];
}

const LOG_KINDS = new Set<ParsedFile["kind"]>(["task-log", "gc-log", "jstat", "crash", "master-log"]);

export function findContainers(parsedFiles: readonly ParsedFile[], problems: Problem[]): Container[] {
  // An id in a file's own name sets it apart within its folder, as with -Xloggc:/logs/@taskid@.gc.
  const places = groupBy(
    parsedFiles.filter((parsed) => LOG_KINDS.has(parsed.kind)),
    ({ file }) => [parentFolders(file).join("/"), attemptIdIn(file), containerIdIn(file)].join("\n"),
  );
  return [...places.values()].flatMap((place) =>
    splitByAttempt(
      uniqueBy(place, (parsed) => `${parsed.kind} ${parsed.fingerprint}`),
      problems,
    ),
  );
}

/** A folder is usually one attempt's, but logs gathered by hand can lie side by side. */
function splitByAttempt(place: ParsedFile[], problems: Problem[]): Container[] {
  const logs = filterByKind(place, "task-log");
  const master = place.find((parsed) => parsed.kind === "master-log");
  if (master) {
    const text = "the ApplicationMaster's log, not a task's. Give the other containers' logs, or the .jhist file.";
    problems.push({ file: master.file, code: "not-enough-evidence", text, routine: true });
    if (logs.length === 0) return [];
  }

  const distinct = (values: (string | null)[]): number => new Set(values.filter((value) => value !== null)).size;
  const attempts = distinct(logs.map(({ syslog }) => syslog.attemptId));
  const kinds = distinct(logs.map(({ syslog }) => syslog.kind));
  if (attempts <= 1 && kinds <= 1) return [makeContainer(place)];

  for (const parsed of place) {
    if (parsed.kind === "gc-log" || parsed.kind === "jstat") problems.push(unmatchedLog(parsed));
  }
  return [...groupBy(logs, (log) => log.syslog.attemptId ?? log).values()].map(makeContainer);
}

function makeContainer(parsedFiles: ParsedFile[]): Container {
  const syslogs = filterByKind(parsedFiles, "task-log").map((parsed) => parsed.syslog);
  const file = parsedFiles[0]?.file ?? "";
  const attemptId = syslogs.find((log) => log.attemptId)?.attemptId ?? attemptIdIn(file);
  const containerId = containerIdIn(file);
  return {
    file,
    jobId: jobIdIn(attemptId ?? containerId ?? "") ?? syslogs.find((log) => log.jobId)?.jobId ?? jobIdIn(file),
    attemptId,
    containerId,
    kind: parseAttemptId(attemptId ?? "")?.kind ?? syslogs.find((log) => log.kind)?.kind ?? null,
    parsedFiles,
  };
}

/** The problem of a file that cannot be tied to a task. */
export function unmatchedLog({ file, kind }: ParsedFile): Problem {
  const text =
    kind === "task-log"
      ? "cut short before it shows which task it is from. Give the job's .jhist file too, or a complete log."
      : "not tied to any task. Put it in a folder with that task's syslog and no other, or put the attempt id in its name.";
  return { file, code: "not-enough-evidence", text, routine: kind === "crash" };
}
