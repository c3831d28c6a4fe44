import type { Estimate } from "../estimate/types.ts";
import type { Profile } from "../fit/types.ts";
import type { Settings } from "../model/settings.ts";
import type { Pool } from "../workers/types.ts";

/** One job on the page. */
export interface Session {
  profile: Profile;
  /** For work that takes milliseconds. Longer work has workers of its own, so that this never waits. */
  pool: Pool;
  /** Fires when the page goes on to other files. */
  signal: AbortSignal;
  /** Puts these values in the controls. */
  change(settings: Settings): void;
}

/** A part of the page that follows the controls. */
export interface Panel {
  element: HTMLElement;
  show(settings: Settings, estimate: Estimate): void;
}
