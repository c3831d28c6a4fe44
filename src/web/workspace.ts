// A profile's controls, and the panels that follow them.
import type { Profile } from "../fit/types.ts";
import type { Settings } from "../model/settings.ts";
import { formatBytes, formatCount, plural } from "../text/format.ts";
import type { Pool } from "../workers/types.ts";
import { createAdvice } from "./advice.ts";
import { createControls } from "./controls.ts";
import { badge, bullets, card, coalesced, fill, h, table } from "./dom.ts";
import { createHeatMap } from "./heat-map.ts";
import { createTaskCard } from "./phases.ts";
import type { Panel, Session } from "./session.ts";
import { createSweep } from "./sweep.ts";

function createSources({ runs, warnings }: Profile): Panel {
  const rows = runs.map(({ id, name, status, maps, reduces, evidence }) => [
    ...[id, name, status?.toLowerCase(), `${plural(maps, "map")}, ${plural(reduces, "reducer")}`, evidence.join(", ")],
  ]);
  const assumed = h("div");
  return {
    element: card(
      "sources",
      "What was read",
      table(["Run", "Name", "Outcome", "Tasks", "From"], rows),
      bullets("Warnings", warnings),
      assumed,
    ),
    show: (_, { assumptions }) => fill(assumed, bullets("What was assumed", assumptions)),
  };
}

/** The whole workload's verdict, where the cards of the worst map and reducer do not say it all. */
function createStages(): Panel {
  const element = h("div");
  const show: Panel["show"] = (_, { verdict, vertices, am, stages, worst, risks }) => {
    const rows = [
      ...vertices.map((each) => [
        each.name + (Object.values(worst).includes(each.name) ? " (shown below)" : ""),
        ...[each.tasks, each.rssMB, each.minHeapMB].map(formatCount),
        each.verdict,
      ]),
      ...(am ? [["ApplicationMaster", "", "", "", am.verdict]] : []),
      ...stages.flatMap(({ name, status }) => (status === "sampled" ? [] : [[name, "", "", "", status]])),
    ];
    const figures = table(["Vertex", "Tasks", "Resident, MB", "Smallest heap, MB", "Verdict"], rows);
    const messages = risks.map(({ message }) => message);
    element.hidden =
      stages.length === 1 &&
      stages[0]!.status === "sampled" &&
      risks.length === 0 &&
      (am?.verdict ?? "fits") === "fits";
    fill(
      element,
      !element.hidden && card("stages", "The whole workload", badge(verdict), figures, bullets("Risks", messages)),
    );
  };
  return { element, show };
}

export function createWorkspace(profile: Profile, initial: Settings, pool: Pool, signal: AbortSignal): HTMLElement {
  const update = coalesced(async () => {
    const settings = controls.read();
    const estimate = settings && (await pool.estimate(profile, settings).catch(controls.showError));
    results.classList.toggle("stale", !estimate);
    if (!settings || !estimate) return;
    const run = profile.runs[profile.fits!.baseRun]!;
    const sample = h("small", {}, ` from a sample of ${formatBytes(profile.fits!.inputBytes)}`);
    fill(title, `${run.name ?? run.id} on ${formatBytes(estimate.totals.inputBytes)}`, sample);
    controls.reflect(estimate);
    map.show(estimate.map);
    reduce.show(estimate.reduce);
    for (const panel of [stages, ...panels]) panel.show(settings, estimate);
  });
  const controls = createControls(initial, update);
  const session: Session = { profile, pool, signal, change: controls.set };
  const title = h("h2", { id: "title", tabIndex: -1 });
  const stages = createStages();
  const map = createTaskCard("map");
  const reduce = createTaskCard("reduce");
  const panels = [createHeatMap(session), createAdvice(session), createSweep(session), createSources(profile)];
  const tasks = h("div", { className: "pair" }, map.element, reduce.element);
  const results = h("div", { className: "stack" }, stages.element, tasks, ...panels.map((panel) => panel.element));
  update();
  return h("div", {}, title, h("div", { className: "workspace" }, controls.element, results));
}
