import type { DiagnoseOptions, Diagnosis } from "../diagnose/types.ts";
import type { Estimate } from "../estimate/types.ts";
import type { Profile } from "../fit/types.ts";
import type { InputFile } from "../model/files.ts";
import type { Settings, SweepSettings } from "../model/settings.ts";
import type { Recommendation, RecommendSettings } from "../recommend/types.ts";
import type { SweepResult } from "../sweep/types.ts";

export interface PoolOptions {
  /** The most workers to run at once. The default is one a core, up to 8. */
  workers?: number;
}

export interface CallOptions {
  /** Aborting rejects the call with the code `aborted`, and stops its work. */
  signal?: AbortSignal;
}

/** A sweep counts configurations. */
export interface Progress {
  done: number;
  total: number;
}

export interface SweepOptions extends CallOptions {
  onProgress?(progress: Progress): void;
}

/** The library's calls, run off the main thread. Each gives exactly what the plain call gives. */
export interface Pool {
  readProfile(files: readonly InputFile[], options?: CallOptions & { job?: string }): Promise<Profile>;
  estimate(profile: Profile, settings?: Settings, options?: CallOptions): Promise<Estimate>;
  recommend(profile: Profile, settings?: RecommendSettings, options?: CallOptions): Promise<Recommendation>;
  diagnose(files: readonly InputFile[], settings?: DiagnoseOptions, options?: CallOptions): Promise<Diagnosis>;
  sweep(profiles: Profile | readonly Profile[], settings?: SweepSettings, options?: SweepOptions): Promise<SweepResult>;
  /** Ends the workers. Calls that are under way, and any later ones, reject with the code `aborted`. */
  close(): Promise<void>;
}
