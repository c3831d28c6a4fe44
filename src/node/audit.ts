// Walks a history folder twice on the workers: every history for its figures, then a few of each job for advice.
import { sum } from "simple-statistics";
import type { RunFacts } from "../audit/facts.ts";
import { auditedJob, recurringJobs, rounded } from "../audit/jobs.ts";
import type { Review } from "../audit/review.ts";
import type { Audit } from "../audit/types.ts";
import type { InputFile } from "../model/files.ts";
import { baseName, jobIdIn } from "../read/names.ts";
import { groupBy, uniqueBy } from "../util/collections.ts";
import { HeapcastError } from "../util/errors.ts";
import type { PoolOptions, SweepOptions } from "../workers/types.ts";
import { WorkerPool } from "../workers/worker-pool.ts";
import { checkSources, findSources, readFound } from "./files.ts";
import { fetchJob, isHttp } from "./history-server.ts";
import { inLanes } from "./lanes.ts";
import { skipped, type FoundFile } from "./walk.ts";

/** Progress is counted in jobs' files, and its total grows once the runs to review are known. */
export interface AuditOptions extends PoolOptions, SweepOptions {}

/** One job's files, on disk or already in memory. */
type Unit = (FoundFile | InputFile)[];

const nameOf = (file: Unit[number]): string => ("path" in file ? file.path : file.name);
/** A job's XML takes longer to parse than its history, and only the advice needs it. */
const isConfiguration = (file: Unit[number]): boolean => /(?:conf|job)\.xml(?:\.gz)?$/.test(nameOf(file));
const isSiteFile = (file: Unit[number]): boolean => /-site\.xml$/.test(baseName(nameOf(file)));

const load = (unit: Unit): Promise<InputFile[]> =>
  Promise.all(unit.map((file) => ("path" in file ? readFound(file) : file)));

export async function auditFiles(
  sources: readonly string[],
  given: InputFile[],
  options: AuditOptions,
): Promise<Audit> {
  const { workers, signal, onProgress } = options;
  const workerPool = new WorkerPool((await import("../workers/node-platform.ts")).nodePlatform, workers);
  const warnings: string[] = [];
  const files: Unit = [
    ...(await findSources(
      sources.filter((source) => !isHttp(source)),
      warnings,
    )),
    ...given,
  ];
  for (const url of sources.filter(isHttp)) files.push(...(await fetchJob(url, warnings, { signal })));
  const site = await load(files.filter(isSiteFile));
  const units = [
    ...groupBy(
      files.filter((file) => !isSiteFile(file)),
      (file) => jobIdIn(nameOf(file)) ?? file,
    ).values(),
  ];

  const progress = { done: 0, total: units.length };
  async function each<T>(items: T[], about: (item: T) => string, work: (item: T) => Promise<void>): Promise<void> {
    await inLanes(items, 4 * workerPool.size, async (item) => {
      await work(item).catch((error: unknown) => {
        if (!(error instanceof HeapcastError) || error.code === "aborted") throw error;
        warnings.push(error.message.includes(about(item)) ? skipped(error) : `${about(item)}: ${skipped(error)}`);
      });
      progress.done++;
      onProgress?.({ ...progress });
    });
  }

  const runs: (RunFacts & { unit: Unit })[] = [];
  const reviews = new Map<RunFacts | undefined, Review>();
  try {
    await each(
      units,
      (unit) => nameOf(unit.find((file) => !isConfiguration(file)) ?? unit[0]!),
      async (unit) => {
        const histories = await load(unit.filter((file) => !isConfiguration(file)));
        if (histories.length === 0) throw new HeapcastError("not-enough-evidence", "its job's history is missing.");
        const surveyed = await workerPool.run(({ service }) => service.summarizeRuns(histories), signal);
        for (const facts of surveyed.facts) runs.push({ ...facts, unit });
        warnings.push(...surveyed.warnings);
      },
    );
    if (runs.length === 0) {
      const cure = "Give a folder of .jhist files, such as a copy of mapreduce.jobhistory.done-dir.";
      throw new HeapcastError(
        "not-enough-evidence",
        ["There is no job's history to audit.", ...warnings.sort().slice(0, 1), cure].join(" "),
      );
    }

    // A folder that was copied twice holds each run twice.
    const distinct = uniqueBy(runs, ({ id, name, map }) => `${id} ${name} ${map?.hours}`);
    const recurring = recurringJobs(distinct);
    const telling = [...new Set(recurring.flatMap((job) => Object.values(job.representative)))].filter(
      (run) => run !== undefined,
    );
    progress.total += telling.length;
    await each(
      telling,
      (run) => `The advice for ${run.id}`,
      async (run) => {
        const own = [...site, ...(await load(run.unit))];
        reviews.set(run, await workerPool.run(({ service }) => service.review(own, run.id, run.lacksMemory), signal));
      },
    );
    const jobs = recurring.map((job) => auditedJob(job, (run) => reviews.get(run) ?? null));
    const total = (figure: "reservedGBHours" | "wastedGBHours"): number => rounded(sum(jobs.map((job) => job[figure])));
    return {
      runs: distinct.length,
      reservedGBHours: total("reservedGBHours"),
      wastedGBHours: total("wastedGBHours"),
      jobs: jobs.sort((a, b) => b.wastedGBHours - a.wastedGBHours || b.reservedGBHours - a.reservedGBHours),
      warnings: warnings.sort(),
    };
  } finally {
    await workerPool.close();
  }
}

/** Groups the histories under these folders into recurring jobs, and ranks them. A broken file is a warning. */
export async function audit(sources: string | readonly string[], options: AuditOptions = {}): Promise<Audit> {
  return auditFiles(checkSources(sources), [], options);
}
