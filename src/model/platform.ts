export type Collector = "serial" | "parallel" | "g1" | "cms" | "other";

/** Something that the files show about the platform, and what showed it. */
export interface Hint<T> {
  value: T;
  origin: string;
}

export type HadoopVersion = 1 | 2 | 3;

export type ModelledCollector = Exclude<Collector, "other">;
