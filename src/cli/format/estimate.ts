import type {
  Estimate,
  Figures,
  MapEstimate,
  PhaseEstimate,
  ReduceDataflow,
  TaskSummary,
} from "../../estimate/types.ts";
import type { Profile } from "../../fit/types.ts";
import type { Cause, Verdict } from "../../model/causes.ts";
import type { TaskKind } from "../../model/tasks.ts";
import { childCauseText, childText } from "../../text/child.ts";
import {
  bullets,
  formatBytes,
  formatCount,
  formatNumber,
  MISSING,
  paragraph,
  plural,
  sections,
} from "../../text/format.ts";
import { CAUSE_WORDS, phaseLabel, SYMPTOM_WORDS, VERDICT_WORDS } from "../../text/words.ts";
import { table } from "./table.ts";

const FIGURES: [label: string, key: keyof Figures][] = [
  ["Old generation", "oldMB"],
  ["Young generation", "youngMB"],
  ["Whole heap", "heapMB"],
  ["Resident (RSS)", "rssMB"],
  ["Virtual", "vmemMB"],
  ["Smallest workable -Xmx", "minHeapMB"],
  ["Given -Xmx", "xmxMB"],
  ["Given container", "containerMB"],
];

function heading({ map, reduce, totals, stages, scaleUp }: Estimate, profile: Profile): string {
  const run = profile.runs[profile.fits?.baseRun ?? 0];
  const tasks = `${plural(map.tasks, "map")} and ${reduce ? plural(reduce.tasks, "reducer") : "no reducers"}`;
  const others =
    profile.runs.length > 1
      ? ` and ${plural(profile.runs.length - 1, profile.stages ? "other job" : "other run")}`
      : "";
  const scale = scaleUp === 1 ? "" : ` That is ${formatNumber(scaleUp)} times the sample.`;
  return paragraph(
    `${run?.name ?? "The job"} on ${formatBytes(totals.inputBytes)}: ${profile.stages ? plural(stages.length, "stage") : tasks}, estimated from ${run?.id}${others}.${scale}`,
  );
}

const SCRIPT_VERDICTS: Record<Verdict, string> = { fits: "fits", "at-risk": "is at risk", fails: "would fail" };
const STAGE_STATUS = { failed: "failed in the sample", missing: "missing" };

/** A script's verdict comes first, and then each vertex that does not fit. */
function verdicts({ verdict: whole, map, reduce, am, stages, vertices }: Estimate): string {
  const ofTasks =
    stages.length > 1 || stages[0]!.status !== "sampled"
      ? [
          `The script ${SCRIPT_VERDICTS[whole]}.`,
          ...stages.flatMap(({ name, status }) =>
            status === "sampled"
              ? []
              : paragraph(`The stage ${name} ${status === "failed" ? "" : "is "}${STAGE_STATUS[status]}.`),
          ),
          ...vertices
            .filter((each) => each.verdict !== "fits")
            .map((each) => verdict(`The tasks of ${each.name}`, each)),
        ]
      : [verdict("Maps", map), ...(reduce ? [verdict("Reducers", reduce)] : [])];
  const ofMaster =
    am && am.verdict !== "fits"
      ? paragraph(
          `The ApplicationMaster ${SCRIPT_VERDICTS[am.verdict]} (am-memory) with a heap of ${formatCount(am.xmxMB)} MB in a container of ` +
            `${formatCount(am.containerMB)} MB. Run fewer tasks with a larger --split, or see \`heapcast recommend\` for its size.`,
        )
      : [];
  return ofTasks.concat(ofMaster).join("\n");
}

function stageTable({ stages, vertices, worst }: Estimate): string | null {
  if (stages.length === 1) return null;
  const rows = stages.flatMap(({ name, features, status, inputBytes, vertices: names }) => {
    const does = features.join(", ");
    if (names.length === 0) return [[name, ...new Array<string>(6).fill(MISSING), status, does]];
    return vertices
      .filter((vertex) => names.includes(vertex.name))
      .map((vertex, at) => [
        vertex.name,
        at === 0 ? formatBytes(inputBytes!) : "",
        ...[vertex.tasks, vertex.heapMB, vertex.rssMB, vertex.minHeapMB, vertex.xmxMB].map(formatCount),
        vertex.verdict,
        at === 0 ? does : "",
      ]);
  });
  const head = ["Vertex, MB", "input", "tasks", "heap", "RSS", "least -Xmx", "given", "verdict", ""];
  const below = `Below, the worst map is ${worst.map}${worst.reduce ? `, and the worst reducer is ${worst.reduce}` : ""}.`;
  return `${table(head, rows, "lrrrrrrl")}\n${paragraph(below)}`;
}

function verdict(tasks: string, { verdict, symptom, causes, child }: TaskSummary & Pick<MapEstimate, "child">): string {
  const sign = symptom ? ` You ${verdict === "fails" ? "would" : "may"} see ${SYMPTOM_WORDS[symptom]}.` : "";
  const explain = (cause: Cause): string =>
    child && cause === "non-heap-exceeds-container" ? childCauseText(child) : CAUSE_WORDS[cause];
  const reasons = causes.map((cause) => paragraph(`${cause}: ${explain(cause)}`, "  - "));
  return [paragraph(`${tasks} ${VERDICT_WORDS[verdict]}.${sign}`), ...reasons].join("\n");
}

function figureCells(task: TaskSummary, key: keyof Figures): string[] {
  if (key === "containerMB" && task.containerMB === 0) return ["none", ""];
  const [low, high] = task.range[key].map(formatCount);
  return [formatCount(task[key]), low === high ? "" : `${low} to ${high}`];
}

function figures({ map, reduce }: Estimate): string {
  const tasks = reduce ? [map, reduce] : [map];
  const head = ["Peak memory, MB", "worst map", "90% range", ...(reduce ? ["worst reducer", "90% range"] : [])];
  const rows = FIGURES.map(([label, key]) => [label, ...tasks.flatMap((task) => figureCells(task, key))]);
  return table(head, rows, "lrlrl");
}

function children({ vertices }: Estimate): string | null {
  return bullets(
    "Child processes",
    vertices.flatMap(({ name, child }) => (child ? `${name}: ${childText(child)}` : [])),
  );
}

function phases({ map, reduce }: Estimate): string {
  const row = (kind: TaskKind, phase: PhaseEstimate): string[] => [
    phaseLabel(kind, phase.name),
    ...[phase.oldMB, phase.youngMB, phase.heapMB, phase.rssMB, phase.bufferMB, phase.heldMB].map(formatCount),
  ];
  const rows = [
    ...map.phases.map((phase) => row("map", phase)),
    ...(reduce?.phases ?? []).map((phase) => row("reduce", phase)),
  ];
  return table(["Phase, MB", "old", "young", "heap", "RSS", "Hadoop's buffers", "held by user code"], rows);
}

const volume = (bytes: number, records: number): string => `${formatBytes(bytes)} in ${plural(records, "record")}`;

function mapFlow({ dataflow: flow, spills }: MapEstimate): string {
  const emits = `reads ${formatBytes(flow.inputBytes)} and emits ${volume(flow.outputBytes, flow.outputRecords)}`;
  if (spills === 0) return emits;
  const merges = `${formatCount(flow.mergePasses)} merge ${passes(flow.mergePasses)}`;
  const steps = spills === 1 ? "1 spill leaves" : `${plural(spills, "spill")} and ${merges} leave`;
  return `${emits}; ${steps} ${volume(flow.materializedBytes, flow.materializedRecords)}`;
}

const passes = (count: number): string => (count === 1 ? "pass" : "passes");

function reduceFlow(flow: ReduceDataflow): string {
  return (
    `fetches ${formatBytes(flow.shuffleBytes)} to ${flow.shuffleTo} in segments of ${formatBytes(flow.segmentBytes)}, ` +
    `with ${formatBytes(flow.memoryLimitBytes)} of buffer; ${plural(flow.inMemoryMerges, "merge")} in memory, ` +
    `${formatCount(flow.onDiskMerges)} on disk and ${formatCount(flow.finalMergePasses)} final ` +
    `${passes(flow.finalMergePasses)}; reduces ${plural(flow.inputRecords, "record")} in ` +
    `${plural(flow.inputGroups, "group")} to ${formatCount(flow.outputRecords)}`
  );
}

function dataflow({ map, reduce, totals, stages }: Estimate): string {
  const job = `emits ${volume(totals.mapOutputBytes, totals.mapOutputRecords)}`;
  const shuffled = reduce
    ? `; ${plural(totals.spills, "spill")}; shuffles ${volume(totals.shuffleBytes, totals.shuffleRecords)}`
    : "";
  return [
    "Dataflow",
    paragraph(mapFlow(map), "  worst map      "),
    ...(reduce ? [paragraph(reduceFlow(reduce.dataflow), "  worst reducer  ")] : []),
    paragraph(job + shuffled, stages.length > 1 ? "  whole script   " : "  whole job      "),
  ].join("\n");
}

function settings({ effective }: Estimate): string {
  const rows = Object.entries(effective).map(([name, { value, origin }]) => [
    name,
    typeof value === "number" ? formatNumber(value, 4) : String(value ?? "unset"),
    origin,
  ]);
  return table(["Setting", "value", "from"], rows, "lrl");
}

export function estimateReport(estimate: Estimate, profile: Profile): string {
  const { risks, assumptions } = estimate;
  return sections([
    heading(estimate, profile),
    verdicts(estimate),
    bullets(
      "Risks",
      risks.map(({ code, message }) => `${code}: ${message}`),
    ),
    stageTable(estimate),
    figures(estimate),
    children(estimate),
    phases(estimate),
    dataflow(estimate),
    settings(estimate),
    bullets("Assumptions", assumptions),
  ]);
}
