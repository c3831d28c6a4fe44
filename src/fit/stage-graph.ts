// How data flows through a script's stages, and which sources it comes from. A single job is a script of one stage.
import { sum } from "simple-statistics";
import type { RunProfile } from "../profile/types.ts";
import { largest, maxBy } from "../util/collections.ts";
import { distinctNames } from "./names.ts";
import type { Profile } from "./types.ts";

/** Data that no stage among the runs wrote. */
export interface Source {
  name: string;
  /** As sampled; null for a folder in the distributed cache. */
  bytes: number | null;
  /** Whether a stage's maps are cut from it, and whether it ends only in a distributed cache. */
  split: boolean;
  side: boolean;
}

/** Data that a stage takes, with its size in the sample. `from` is a source, or the stage that wrote it. */
export interface Feed<Bytes = number> {
  from: Source | Stage;
  bytes: Bytes;
}

export interface Stage {
  name: string;
  /** The stage's runs as those of a single job, and the one whose sizes these are. */
  profile: Profile;
  run: RunProfile;
  reads: Feed[];
  sideData: Feed<number | null>[];
}

export interface StageGraph {
  /** Each after those that it reads from. */
  stages: Stage[];
  sources: Source[];
  /** The source that a plain input size is for. */
  main: Source;
}

export const isStage = (from: Source | Stage): from is Stage => "run" in from;

/** The stages that take a stage's output, as their input or as side data. */
export const findChildren = (stages: Stage[], parent: Source | Stage): Stage[] =>
  stages.filter(({ reads, sideData }) => [...reads, ...sideData].some(({ from }) => from === parent));

/** The only stage of a workload has no name in its vertices, and goes by its engine's name or its job's id. */
export const stageLabel = ({ name, run }: Stage): string => name || (run.lineage?.stage ?? run.id);

export const vertexName = (stage: Stage, kind: string): string => `${stage.name} ${kind}`.trim();

/** Without fits no map finished, and the splits of those that began give the size. */
function inputBytes({ profile, run }: Stage): number {
  const splitBytes = largest(run.tasks.map((task) => (task.kind === "map" ? task.inputBytes : null)));
  return profile.fits?.inputBytes ?? Math.max(1, (splitBytes ?? 0) * run.maps);
}

function listStages(profile: Profile): Stage[] {
  const { stages = [{ name: "", runs: [...profile.runs.keys()], fits: profile.fits }] } = profile;
  return stages.map(({ name, runs: indexes, fits }) => {
    const runs = indexes.map((at) => profile.runs[at]!);
    const run = runs[fits?.baseRun ?? 0]!;
    return { name, profile: { formatVersion: 1, runs, fits, warnings: [] }, run, reads: [], sideData: [] };
  });
}

class Linker {
  readonly stages: Stage[] = [];
  readonly sources = new Map<string, Source>();

  add(stage: Stage): void {
    this.stages.push(stage);
    this.linkReads(stage);
    for (const { name, bytes, pathHash } of stage.run.sideFiles ?? []) {
      // Hive's client packs a small table, which may be what an earlier stage wrote.
      const packed =
        stage.run.engine === "hive" && this.findUnread(stage, ({ lineage }) => lineage?.writes[0]?.temporary);
      const from = this.findWriter(stage, pathHash) ?? (packed || this.source(pathHash, name, bytes, false));
      stage.sideData.push({ from, bytes });
    }
  }

  private findWriter(reader: Stage, pathHash: string): Stage | undefined {
    const writes = ({ run }: Stage): unknown => run.lineage?.writes.some((each) => each.pathHash === pathHash);
    return this.stages.findLast((stage) => stage !== reader && writes(stage));
  }

  private findUnread(reader: Stage, test: (run: RunProfile) => unknown): Stage | undefined {
    return this.stages.findLast((stage) => stage !== reader && test(stage.run) && !findChildren(this.stages, stage)[0]);
  }

  private source(key: string, name: string, bytes: number | null, split: boolean): Source {
    if (!this.sources.has(key)) this.sources.set(key, { name, bytes, split, side: !split });
    return this.sources.get(key)!;
  }

  private linkReads(stage: Stage): void {
    const { reads = [] } = stage.run.lineage ?? {};
    const totalBytes = inputBytes(stage);
    const loggedBytes = sum(reads.map(({ bytes }) => bytes ?? 0));
    const sized = reads.length > 0 && reads.every(({ bytes }) => bytes);
    const unsized: string[] = [];
    for (const { name, pathHash, temporary, bytes: logged } of reads) {
      const bytes = totalBytes * (sized ? logged! / loggedBytes : 1 / reads.length);
      // Without its tasks' logs, nothing names a Hive job's output.
      const writer =
        this.findWriter(stage, pathHash) ?? (temporary && this.findUnread(stage, (run) => !run.lineage?.writes[0]));
      if (writer || sized) stage.reads.push({ from: writer || this.source(pathHash, name, bytes, true), bytes });
      else unsized.push(name);
    }
    if (reads.length > 0 && unsized.length === 0) return;
    // Tables that no log tells apart are one source.
    const name = unsized.join("+") || vertexName(stage, "map");
    const bytes = totalBytes * (unsized.length / reads.length || 1);
    stage.reads.push({ from: this.source(name, name, bytes, true), bytes });
  }
}

export function linkStages(profile: Profile): StageGraph {
  const linker = new Linker();
  for (const stage of listStages(profile)) linker.add(stage);
  const { stages } = linker;
  const sources = [...linker.sources.values()];
  const endsInCache = (from: Source | Stage): boolean =>
    findChildren(stages, from).length > 0 &&
    stages.every((stage) => stage.reads.every((read) => read.from !== from || endsInCache(stage)));
  distinctNames(sources.map(({ name }) => name)).forEach((name, at) =>
    Object.assign(sources[at]!, { name, side: endsInCache(sources[at]!) }),
  );
  return { stages, sources, main: maxBy(sources, ({ side, bytes }) => (side ? 0 : bytes!))! };
}

/** The stage that stands for the script: the first that was fitted among those that read its main source, if any was. */
export function findMainStage({ stages, main }: StageGraph): Stage | undefined {
  const fitted = stages.filter(({ profile }) => profile.fits);
  return findChildren(fitted, main)[0] ?? fitted[0];
}
