// FMEM's own experiment: every sample configuration that ran, against every big one that ran.
import type { Fitted } from "../../src/constants/fitted.ts";
import { relativeError } from "../../src/estimate/evaluate.ts";
import { readProfile, type Profile, type RelativeError } from "../../src/index.ts";
import { retune } from "../../src/kernel/pack.ts";
import { planSweep } from "../../src/sweep/plan.ts";
import { partResult } from "../../src/sweep/rows.ts";
import { runPart } from "../../src/sweep/sweep.ts";
import { gridSpecs, gridTask } from "../lab/paper-grid.ts";
import { filesOf, KINDS, readRecords, recordId, type Kind, type TaskRecord } from "../lab/records.ts";
import { configurationXml, jobProperties, type Spec } from "../lab/spec.ts";
import { configurationFile, FIGURES, SMALL_MB, UNCHECKED, type Figure } from "./corpus.ts";
import { fmem } from "./fmem.ts";

export interface MatrixCell extends RelativeError {
  kind: Kind;
  figure: Figure;
  method: "heapcast" | "FMEM";
  /** The mean without the peaks under 32 MB, which the paper's rule scores at up to 100% or more. */
  largeMeanPercent: number;
}

export interface Matrix {
  samples: number;
  bigRuns: number;
  cells: MatrixCell[];
}

type Run = { spec: Spec } & Record<Kind, TaskRecord>;

function completedRuns(size: "sample" | "big"): Run[] {
  const records = new Map(readRecords("tasks").map((record) => [record.id, record]));
  return gridSpecs(size).flatMap((spec) => {
    const [map, reduce] = KINDS.map((kind) => records.get(recordId(gridTask(spec, kind))));
    return map?.outcome === "ok" && reduce?.outcome === "ok" ? [{ spec, map, reduce }] : [];
  });
}

export async function paperMatrix(tuning: Fitted): Promise<Matrix> {
  const [samples, bigRuns] = [completedRuns("sample"), completedRuns("big")];
  if (bigRuns.length === 0) return { samples: samples.length, bigRuns: 0, cells: [] };
  const profiles: Profile[] = [];
  for (const { spec, map, reduce } of samples) {
    const xml = configurationFile(configurationXml(jobProperties(spec)));
    profiles.push(await readProfile([xml, ...filesOf(map.id), ...filesOf(reduce.id)]));
  }
  const all = gridSpecs("big");
  const values = <K extends keyof Spec>(key: K): Spec[K][] => [...new Set(all.map((spec) => spec[key]))];
  const dimensions = {
    splitMB: values("splitMB"),
    sortMB: values("sortMB"),
    reducers: values("reducers"),
    xmxMB: values("xmxMB"),
  };
  const plan = planSweep(profiles, {
    input: `${all[0]!.inputMB}MB`,
    ...dimensions,
    xmsMB: values("xms"),
    properties: UNCHECKED,
  });
  for (const graph of plan.grid.graphs) retune(graph, tuning);
  const result = partResult(plan, runPart(plan, 0, plan.configurations));

  const key = (s: Pick<Spec, "splitMB" | "sortMB" | "reducers"> & { xmxMB: number | null }, xms: boolean): string =>
    [s.splitMB, s.sortMB, s.reducers, s.xmxMB, xms].join();
  const places = new Map(all.map((_, place) => [key(result.row(place), result.row(place).xmsMB !== null), place]));
  const pairs = profiles.flatMap((profile, sample) => {
    const baseline = fmem(profile);
    return bigRuns.map((run) => ({
      run,
      row: sample * all.length + places.get(key(run.spec, run.spec.xms === "xmx"))!,
      map: baseline(run.spec, "map"),
      reduce: baseline(run.spec, "reduce"),
    }));
  });
  const cells = KINDS.flatMap((kind) =>
    FIGURES.flatMap((figure) =>
      (["heapcast", "FMEM"] as const).map((method) => {
        const scored = pairs.map((pair) => ({
          estimated: method === "FMEM" ? pair[kind][figure] : result.columns[kind][figure][pair.row]!,
          real: pair.run[kind][figure]!,
        }));
        const largeMeanPercent = relativeError(scored.filter(({ real }) => real >= SMALL_MB))?.meanPercent ?? 0;
        return { kind, figure, method, ...relativeError(scored)!, largeMeanPercent };
      }),
    ),
  );
  return { samples: samples.length, bigRuns: bigRuns.length, cells };
}
