// From the facts of many runs to recurring jobs, each with its waste, its risk and its advice.
import { sum } from "simple-statistics";
import { JOB } from "../config/properties.ts";
import { NEAR_FULL } from "../constants/judged.ts";
import { TASK_KINDS, type TaskKind } from "../model/tasks.ts";
import { groupBy, largest, maxBy } from "../util/collections.ts";
import type { RunFacts, TaskFacts } from "./facts.ts";
import type { Review } from "./review.ts";
import type { AuditedJob, AuditedTasks } from "./types.ts";

/** A failure further back than this many runs has been dealt with. */
const RECENT_RUNS = 10;
/** Dr. Elephant's lowest grade of skew, and its highest of GC time. A task over the last share is nearly out of heap. */
const SKEWED = 2;
const GC_NOTABLE = 0.04;
const GC_CRAWLING = 0.3;
/** A merge writes every record a second time, so one spill a map would save half of the writing. */
const SPILLS_NOTABLE = 1.5;
/** Collecting and spilling take a large share of any task that lasts only seconds. */
const NOTABLE_HOURS = 1 / 60;

export interface Recurring<Run extends RunFacts> {
  /** Oldest first. */
  runs: Run[];
  /** For each kind, the run with the fullest task under today's containers; and the last that lacked memory. */
  representative: Partial<Record<TaskKind | "failure", Run>>;
}

/** Runs of one job differ in the dates, serial numbers and UUIDs of their names. */
const patternOf = ({ id, name }: RunFacts): string =>
  name?.replace(/\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b(?=[a-f]*\d)[\da-f]{16,64}\b|\d+/gi, "#") ?? id;

const IN_ORDER = new Intl.Collator("en", { numeric: true });

export function recurringJobs<Run extends RunFacts>(all: Run[]): Recurring<Run>[] {
  const sorted = all.toSorted((a, b) => IN_ORDER.compare(a.id, b.id));
  return [...groupBy(sorted, patternOf).values()].map((runs) => {
    const fullest = (kind: TaskKind): Run | undefined => {
      const own = runs.filter((run) => run[kind]).reverse();
      const measured = own.filter((run) => run.status === "SUCCEEDED");
      const alike = measured.filter((run) => run[kind]!.reservedMB === measured[0]![kind]!.reservedMB);
      return maxBy(alike, (run) => run[kind]!.peakMB ?? 0) ?? own[0];
    };
    const failure = runs.slice(-RECENT_RUNS).findLast((run) => run.lacksMemory);
    return { runs, representative: { map: fullest("map"), reduce: fullest("reduce"), failure } };
  });
}

function notesOn(kind: TaskKind, { skew, gcShare, spillsPerRecord, hours }: TaskFacts): string[] {
  const long = hours >= NOTABLE_HOURS;
  const cure =
    kind === "map" ? "Even out the files, or combine the small ones." : "More reducers do not divide a hot key.";
  return [
    skew >= SKEWED && `Skew: the largest ${kind} task has ${skew.toFixed(1)} times the median one's input. ${cure}`,
    long &&
      spillsPerRecord >= SPILLS_NOTABLE &&
      `Extra spills: maps write each record ${spillsPerRecord.toFixed(1)} times. A larger ${JOB.sortMB.name} or a smaller split would save that.`,
    long &&
      gcShare >= GC_NOTABLE &&
      `GC time: ${kind} tasks spend ${Math.round(100 * gcShare)}% of their CPU time collecting.`,
  ].filter((note) => note !== false);
}

export const rounded = (value: number): number => Number(value.toPrecision(4));

/** `reviewOf` gives the review of a representative run, or null if it could not be made. */
export function auditedJob<Run extends RunFacts>(
  { runs, representative }: Recurring<Run>,
  reviewOf: (run: Run | undefined) => Review | null,
): AuditedJob {
  const finding = reviewOf(representative.failure)?.finding;
  const kinds = TASK_KINDS.flatMap((kind) => {
    const facts = representative[kind]?.[kind];
    if (!facts) return [];
    const size = reviewOf(representative[kind])?.sizes.find((each) => each.kind === kind);
    const reservedMB = facts.reservedMB ?? size?.present.reservedMB ?? null;
    const crawls = facts.gcShare >= GC_CRAWLING && facts.hours >= NOTABLE_HOURS;
    const short = representative.failure !== undefined && (finding?.task ?? kind) === kind;
    const advice = short || (crawls && size && size.advised.xmxMB < size.present.xmxMB) ? undefined : size;
    const advisedMB = advice && Object.keys(advice.settings).length > 0 ? advice.advised.reservedMB : null;
    const gbHours = (belowMB: number): number =>
      sum(
        runs.map(({ [kind]: own }) =>
          own ? (own.hours * Math.max(0, (own.reservedMB ?? reservedMB ?? 0) - belowMB)) / 1024 : 0,
        ),
      );
    const tasks: AuditedTasks = { reservedMB, peakMB: facts.peakMB && Math.round(facts.peakMB), advisedMB };
    // Hadoop 1 reserves only a heap, which resident memory may pass.
    const contained = facts.reservedMB !== null || size?.present.reservedMB !== size?.present.xmxMB;
    return {
      kind,
      tasks,
      crawls,
      settings: advice?.settings,
      notes: notesOn(kind, facts),
      reserved: gbHours(0),
      wasted: advisedMB === null ? 0 : gbHours(advisedMB),
      fullness: contained && facts.peakMB && reservedMB ? facts.peakMB / reservedMB : null,
    };
  });
  const fullness = largest(kinds.map((each) => each.fullness));
  const near = (fullness ?? 0) >= NEAR_FULL || kinds.some(({ crawls }) => crawls);
  const settings = Object.assign(
    {},
    ...kinds.map((each) => each.settings),
    finding?.hadoop1Settings ?? finding?.settings,
  ) as AuditedJob["settings"];
  const unconfigured =
    Object.keys(settings).length > 0 &&
    Object.values(representative).some((run) => reviewOf(run)?.configured === false);
  return {
    name: runs.at(-1)!.name,
    lastRun: runs.at(-1)!.id,
    runs: runs.length,
    failedRuns: runs.filter(({ status }) => status === "FAILED").length,
    reservedGBHours: rounded(sum(kinds.map(({ reserved }) => reserved))),
    wastedGBHours: rounded(sum(kinds.map(({ wasted }) => wasted))),
    risk: representative.failure ? "failing" : near ? "near" : "none",
    fullness: fullness && Number(fullness.toFixed(3)),
    map: kinds.find(({ kind }) => kind === "map")?.tasks ?? null,
    reduce: kinds.find(({ kind }) => kind === "reduce")?.tasks ?? null,
    settings,
    notes: [
      ...(finding ? [`${representative.failure!.id}: ${finding.evidence}`] : []),
      ...kinds.flatMap(({ notes }) => notes),
      ...(unconfigured ? ["Its _conf.xml is missing, so add its own JVM options to these."] : []),
    ],
  };
}

/** Nearest to failure first. */
export function byRisk(a: AuditedJob, b: AuditedJob): number {
  const rank = ({ risk }: AuditedJob): number => ["failing", "near", "none"].indexOf(risk);
  return rank(a) - rank(b) || b.failedRuns / b.runs - a.failedRuns / a.runs || (b.fullness ?? 0) - (a.fullness ?? 0);
}
