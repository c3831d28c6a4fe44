import type { TaskKind } from "../../model/tasks.ts";
import { parseAttemptId } from "../names.ts";
import type { AttemptRecord } from "../types.ts";

export function emptyAttempt(id: string, kind: TaskKind): AttemptRecord {
  return {
    id,
    kind,
    taskIndex: parseAttemptId(id)?.taskIndex ?? null,
    containerId: null,
    status: null,
    failure: null,
    startMs: null,
    finishMs: null,
    mapFinishMs: null,
    shuffleFinishMs: null,
    sortFinishMs: null,
    counters: {},
    physMemKbytes: [],
  };
}
