// The stages of a script that an estimate cannot vouch for.
import { findChildren, isStage, stageLabel, type Stage, type StageGraph } from "../../fit/stage-graph.ts";
import { hasFailed } from "../../profile/select.ts";

export interface Gap {
  /** Pig's name for a missing stage, or its place beside one of Hive's. */
  name: string;
  kind: "failed" | "missing";
  stage?: Stage;
}

/** Hive lists no jobs, but a temporary folder has a job that writes it and one that reads it. */
function findUnlinked(stages: Stage[], stage: Stage): string[] {
  const { engine, lineage } = stage.run;
  if (engine !== "hive" || !lineage) return [];
  const parents = stage.reads.filter(({ from }) => isStage(from)).length;
  const name = stageLabel(stage);
  return [
    ...(lineage.reads.filter(({ temporary }) => temporary).length > parents ? [`before ${name}`] : []),
    ...(lineage.writes.filter(({ temporary }) => temporary).length > findChildren(stages, stage).length
      ? [`after ${name}`]
      : []),
  ];
}

export function findGaps({ stages }: StageGraph): Gap[] {
  const given = stages.flatMap(({ profile }) => profile.runs.map(({ lineage }) => lineage?.stage));
  const listed = new Set(stages.flatMap(({ run }) => run.lineage?.workflow ?? []));
  const missing = [
    ...[...listed].filter((name) => !given.includes(name)),
    ...stages.flatMap((stage) => findUnlinked(stages, stage)),
  ];
  const failed = stages.filter(
    ({ name, run, profile }) => (name || run.lineage) && (!profile.fits || profile.runs.every(hasFailed)),
  );
  return [
    ...failed.map((stage): Gap => ({ name: stageLabel(stage), kind: "failed", stage })),
    ...missing.map((name): Gap => ({ name, kind: "missing" })),
  ];
}
