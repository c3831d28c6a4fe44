import { SingleBar } from "cli-progress";

/** A run that ends sooner than this shows no bar. */
const QUIET_MS = 500;

/** Passes the steps on, and draws a bar on standard error if that is a terminal. */
export async function* withProgress<T extends { done: number }>(
  steps: AsyncIterable<T>,
  total: number,
): AsyncGenerator<T> {
  if (!process.stderr.isTTY || process.env.TERM === "dumb") return yield* steps;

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
  try {
    for await (const step of steps) {
      if (shown) bar.update(step.done);
      else if (performance.now() - startMs > QUIET_MS) {
        shown = true;
        process.once("SIGINT", interrupt);
        bar.start(total, step.done);
      }
      yield step;
    }
  } finally {
    process.off("SIGINT", interrupt);
    bar.stop();
  }
}
