export type TaskKind = "map" | "reduce";

export const TASK_KINDS = ["map", "reduce"] as const;

/** `am` is the ApplicationMaster. */
export type JvmRole = "map" | "reduce" | "am";

export type PhaseName = "map" | "shuffle" | "merge" | "reduce";
