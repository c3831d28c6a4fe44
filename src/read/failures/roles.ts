// Which process a failure is in: a map, a reducer, the ApplicationMaster or the client.

import type { TaskKind } from "../../model/tasks.ts";
import { isMasterSyslog } from "../mapreduce/syslog.ts";

export type Role = TaskKind | "am" | "client";

/** Surest first. A frame reads `org.apache.hadoop.mapred.MapTask.runNewMapper`. */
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

export function inferRoleFromFrames(frames: readonly string[]): Role | null {
  return ROLES_OF_FRAMES.find(([, pattern]) => frames.some((frame) => pattern.test(frame)))?.[0] ?? null;
}

/** `id` is a task's or an attempt's, or the words `AM Container`. */
export function inferRoleFromId(id: string | null | undefined): Role | null {
  if (id === "AM Container") return "am";
  return /_m_\d/.test(id ?? "") ? "map" : /_r_\d/.test(id ?? "") ? "reduce" : null;
}

/** Whose log this is, or else which kind of task the job's last words blame. */
export function inferRoleFromLog(text: string): Role | null {
  if (isMasterSyslog(text)) return "am";
  const map = /mapred\.MapTask[: ]|MapTask metrics|failedMaps: ?[1-9]|failed Map Tasks/.test(text);
  const reduce =
    /mapred\.ReduceTask[: ]|ReduceTask metrics|MergeManager|failedReduces: ?[1-9]|failed Reduce Tasks/.test(text);
  return map === reduce ? null : map ? "map" : "reduce";
}
