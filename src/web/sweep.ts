// A sweep of any size on every core: its cheapest rows, or all of them as CSV.
import { SETTINGS } from "../model/setting-table.ts";
import type { Settings, SweepSettings } from "../model/settings.ts";
import type { SweepPart } from "../sweep/part.ts";
import type { SweepResult } from "../sweep/types.ts";
import { formatCount, formatNumber, plural } from "../text/format.ts";
import { sweepCsv } from "../text/sweep-csv.ts";
import { parseAxis } from "../text/values.ts";
import { browserRuntime } from "../workers/browser-runtime.ts";
import { spreadParts } from "../workers/parts.ts";
import { wrapPool } from "../workers/pool.ts";
import type { SweepOptions } from "../workers/types.ts";
import { WorkerPool } from "../workers/worker-pool.ts";
import { button, card, errorText, field, fill, h, isAbort, table } from "./dom.ts";
import type { Panel, Session } from "./session.ts";

const LISTS = {
  splitMB: "64,128,256,512",
  sortMB: "50..800:50",
  reducers: "5..100:5",
  xmxMB: "256..4096:128",
  xmsMB: "unset,xmx",
};
const KEYS = Object.keys(LISTS) as (keyof typeof LISTS)[];
const TOP = 8;
/** A row is about 200 bytes, and a browser keeps the file in memory. */
const MAX_CSV_ROWS = 2_000_000;
const FRAME_MS = 12;

async function buildCsv(
  workerPool: WorkerPool,
  { profile }: Session,
  settings: SweepSettings,
  { signal, onProgress }: SweepOptions,
): Promise<Blob> {
  const plan = await workerPool.run(({ service }) => service.planSweep([profile], settings), signal);
  if (plan.configurations > MAX_CSV_ROWS) {
    throw new Error(
      `The page saves up to ${formatCount(MAX_CSV_ROWS)} rows. Give shorter lists, or use heapcast sweep --csv.`,
    );
  }
  async function* finished(): AsyncGenerator<SweepPart> {
    for await (const { part, done } of spreadParts(workerPool, plan, { signal, streamed: true })) {
      yield part;
      onProgress?.({ done, total: plan.configurations });
    }
  }
  const parts: Blob[] = [];
  let sinceMs = performance.now();
  for await (const chunk of sweepCsv(plan, finished())) {
    parts.push(new Blob([chunk as BlobPart]));
    if (performance.now() - sinceMs < FRAME_MS) continue;
    await new Promise((resolve) => setTimeout(resolve));
    sinceMs = performance.now();
  }
  return new Blob(parts, { type: "text/csv" });
}

function cheapest(session: Session, result: SweepResult): HTMLElement {
  const rows = [...result.rows()].map((row) => [
    ...KEYS.map((key) => String(row[key] ?? "unset")),
    formatNumber(row.costGBHours),
    button("Use", () => session.change(Object.fromEntries(KEYS.map((key) => [key, row[key]])))),
  ]);
  const summary = `${plural(result.configurations, "configuration")}: ${rows.length > 0 ? "these are the cheapest that fit." : "none fits."}`;
  return h(
    "div",
    {},
    h("p", {}, summary),
    rows.length > 0 && table([...KEYS.map((key) => SETTINGS[key].label!), "GB-hours", ""], rows),
  );
}

export function createSweep(session: Session): Panel {
  const workerPool = new WorkerPool(browserRuntime);
  session.signal.addEventListener("abort", () => void workerPool.close());
  let latest: Settings = {};
  let controller = new AbortController();
  const inputs = KEYS.map((key) => h("input", { type: "text", value: LISTS[key] }));
  const progress = h("progress", { hidden: true, ariaLabel: "Progress" });
  const outcome = h("div", { role: "status" });

  async function run(work: (settings: SweepSettings, options: SweepOptions) => Promise<HTMLElement>): Promise<void> {
    const busy = (running: boolean): void => {
      starters.forEach((starter) => (starter.disabled = running));
      cancel.hidden = progress.hidden = !running;
    };
    const opener = document.activeElement as HTMLElement | null;
    controller = new AbortController();
    progress.value = 0;
    busy(true);
    cancel.focus({ preventScroll: true });
    try {
      const lists = KEYS.flatMap((key, at) => {
        const text = inputs[at]!.value.trim();
        return text === "" ? [] : [[key, parseAxis(key, text, SETTINGS[key].label!)]];
      });
      const onProgress: SweepOptions["onProgress"] = ({ done, total }) => void (progress.value = done / total);
      fill(
        outcome,
        await work({ ...latest, ...Object.fromEntries(lists) } as SweepSettings, {
          signal: controller.signal,
          onProgress,
        }),
      );
    } catch (error) {
      fill(outcome, isAbort(error) ? h("p", {}, "Cancelled.") : errorText(error));
    }
    const waiting = document.activeElement === cancel;
    busy(false);
    if (waiting) opener?.focus({ preventScroll: true });
  }
  const find = async (settings: SweepSettings, options: SweepOptions): Promise<HTMLElement> =>
    cheapest(session, await wrapPool(workerPool).sweep(session.profile, { ...settings, top: TOP }, options));
  async function save(settings: SweepSettings, options: SweepOptions): Promise<HTMLElement> {
    const href = URL.createObjectURL(await buildCsv(workerPool, session, settings, options));
    h("a", { href, download: "heapcast-sweep.csv" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    return h("p", {}, "Saved as heapcast-sweep.csv.");
  }
  const starters = [button("Find the cheapest", () => run(find), "primary"), button("Save as CSV", () => run(save))];
  const cancel = Object.assign(
    button("Cancel", () => controller.abort()),
    { hidden: true },
  );
  return {
    element: card(
      "sweep",
      "Sweep",
      h("p", { className: "soft" }, "Every combination of these lists. A range is first..last:step."),
      h(
        "div",
        { className: "row" },
        ...KEYS.map((key, at) => field(`sweep-${key}`, SETTINGS[key].label!, inputs[at]!)),
      ),
      h("div", { className: "row" }, ...starters, cancel, progress),
      outcome,
    ),
    show: (settings) => void (latest = settings),
  };
}
