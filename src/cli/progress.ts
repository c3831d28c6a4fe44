import type { Progress } from "../workers/types.ts";

/** A run that ends sooner than this shows no bar. */
const QUIET_MS = 500;

/** A bar on standard error, if that is a terminal. */
export async function progressBar(): Promise<{ update(progress: Progress): void; stop(): void }> {
  if (!process.stderr.isTTY || process.env.TERM === "dumb") return { update() {}, stop() {} };
  const { SingleBar } = (await import("cli-progress")).default;
  // The cursor and line wrapping are left alone, so that the terminal is sound however the process ends.
  const bar = new SingleBar({
    format: "[{bar}] {percentage}%  {value} of {total}  {eta_formatted} left",
    stream: process.stderr,
    barsize: 24,
    clearOnComplete: true,
    hideCursor: false,
    linewrap: true,
  });
  const interrupt = (): void => {
    bar.stop();
    process.kill(process.pid, "SIGINT");
  };
  const startMs = performance.now();
  let shown = false;
  return {
    update({ done, total }) {
      if (shown) {
        bar.setTotal(total);
        bar.update(done);
      } else if (performance.now() - startMs > QUIET_MS) {
        shown = true;
        process.once("SIGINT", interrupt);
        bar.start(total, done);
      }
    },
    stop() {
      process.off("SIGINT", interrupt);
      bar.stop();
    },
  };
}

/** Passes the steps on, and draws their progress. */
export async function* withProgress<T extends { done: number }>(
  steps: AsyncIterable<T>,
  total: number,
): AsyncGenerator<T> {
  const bar = await progressBar();
  try {
    for await (const step of steps) {
      bar.update({ done: step.done, total });
      yield step;
    }
  } finally {
    bar.stop();
  }
}
