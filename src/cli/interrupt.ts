import { HeapcastError } from "../util/errors.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/**
 * Gives work that must tidy up a signal that fires on Ctrl-C. Everywhere else, and on a second Ctrl-C, the system ends
 * the process at once.
 */
export async function interruptible<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const release = (): void => SIGNALS.forEach((name) => process.off(name, interrupt));
  function interrupt(): void {
    release();
    controller.abort();
  }
  SIGNALS.forEach((name) => process.on(name, interrupt));
  try {
    return await work(controller.signal);
  } catch (error) {
    throw controller.signal.aborted ? new HeapcastError("aborted", "Interrupted.") : error;
  } finally {
    release();
  }
}
