// Programs whose memory-hungry code is not the lab's, as cases: each big run, estimated from each sample of its program.
import { sum } from "simple-statistics";
import { linkStages } from "../../src/fit/stage-graph.ts";
import {
  estimate,
  readProfile,
  type Estimate,
  type Profile,
  type Settings,
  type VertexEstimate,
} from "../../src/index.ts";
import { readProgramRuns, readSmallestHeaps, type ProgramRun, type Tasks } from "../lab/programs/records.ts";
import { PROGRAMS } from "../lab/programs/table.ts";
import { filesOf, KINDS, type Kind } from "../lab/records.ts";

/** Samples under this size are scored apart. */
export const FULL_SAMPLE_MB = 8;

export interface Pair {
  sample: ProgramRun;
  run: ProgramRun;
  /** The run's main input over the sample's. */
  scaleUp: number;
  heldOut: boolean;
  profile: Profile;
  settings: Settings;
  estimate: Estimate;
}

/** One kind of task in one stage. */
export interface VertexPair extends Pair {
  kind: Kind;
  vertex: VertexEstimate;
  truth: Tasks;
}

export interface HeapSearch extends Pair {
  kind: Kind;
  /** The largest heap that failed, or 0, and the smallest that passed. */
  failsMB: number;
  passesMB: number;
}

const SPLIT_PROPERTIES = /split\.m..size$|CombinedSplitSize$|^default_parallel$|job\.reduces$/;

/** Each as a multiple of the sample's. Hive ships a map join's table in an archive, which is then the source's name. */
function otherInputs(run: ProgramRun, sample: ProgramRun, profile: Profile): Settings["inputs"] {
  const { sources } = linkStages(profile);
  const named = run.inputs.slice(1).map(({ name, bytes }, at) => {
    const source = sources.find((each) => each.name === name) ?? sources.find(({ side }) => side)!;
    return [source.name, `${bytes / sample.inputs[at + 1]!.bytes}x`];
  });
  return Object.fromEntries(named) as Settings["inputs"];
}

/** The run's inputs and properties. Where the engine chose the splits or the reducers, it is told what they came to. */
function runSettings(run: ProgramRun, sample: ProgramRun, profile: Profile): Settings {
  const [main, ...others] = run.inputs;
  const stage = run.stages.find(({ inputBytes }) => inputBytes >= main!.bytes) ?? run.stages[0]!;
  const properties = Object.entries(run.properties).filter(([name]) => !SPLIT_PROPERTIES.test(name));
  return {
    input: `${main!.bytes}b`,
    inputs: others.length > 0 ? otherInputs(run, sample, profile) : undefined,
    splitMB: run.splitMB ?? main!.bytes / 2 ** 20 / Math.max(1, stage.maps - others.filter(({ side }) => !side).length),
    reducers: PROGRAMS[run.program].mapOnly ? undefined : (run.reducers ?? stage.reducers),
    properties: Object.fromEntries(properties),
  };
}

const profiles = new Map<string, Profile>();

async function pairWithSamples(run: ProgramRun, all: ProgramRun[]): Promise<Pair[]> {
  const samples = all.filter(
    ({ set, program, platform }) => set === "sample" && program === run.program && platform === run.platform,
  );
  const pairs: Pair[] = [];
  for (const sample of samples) {
    const scaleUp = run.inputs[0]!.bytes / sample.inputs[0]!.bytes;
    const isOwn = sample.id === run.sample;
    if (!isOwn && (sample.sampleMB < FULL_SAMPLE_MB || scaleUp < 1.5)) continue;
    if (!profiles.has(sample.id)) profiles.set(sample.id, await readProfile(filesOf(sample.id)));
    const profile = profiles.get(sample.id)!;
    const settings = runSettings(run, sample, profile);
    const heldOut = PROGRAMS[run.program].heldOut ?? false;
    pairs.push({ sample, run, scaleUp, heldOut, profile, settings, estimate: estimate(profile, settings) });
  }
  return pairs;
}

export async function loadPairs(wanted: (run: ProgramRun) => boolean = () => true): Promise<Pair[]> {
  const all = readProgramRuns();
  const pairs: Pair[] = [];
  for (const run of all.filter((each) => each.set === "big" && wanted(each)))
    pairs.push(...(await pairWithSamples(run, all)));
  return pairs;
}

/** The same runs, from only each sample's histories and configurations. Without logs, a join's tables are one source. */
export async function fromHistories(pairs: Pair[]): Promise<Pair[]> {
  const bare = new Map<string, Profile>();
  const estimated: Pair[] = [];
  for (const pair of pairs) {
    const { sample, run } = pair;
    if (!bare.has(sample.id))
      bare.set(sample.id, await readProfile(filesOf(sample.id).filter(({ name }) => /\.(jhist|xml)$/.test(name))));
    const profile = bare.get(sample.id)!;
    const together = run.inputs.every(({ side }) => !side);
    const input = `${sum(run.inputs.map(({ bytes }) => bytes))}b`;
    const settings = together ? { ...pair.settings, input, inputs: undefined } : pair.settings;
    estimated.push({ ...pair, profile, settings, estimate: estimate(profile, settings) });
  }
  return estimated;
}

export async function loadSearches(wanted: (run: ProgramRun) => boolean = () => true): Promise<HeapSearch[]> {
  const all = readProgramRuns();
  const searches: HeapSearch[] = [];
  for (const { run, kind, failsMB, passesMB } of readSmallestHeaps()) {
    if (passesMB === null || !wanted(run)) continue;
    const pairs = await pairWithSamples(run, all);
    searches.push(...pairs.map((pair) => ({ ...pair, kind, failsMB: failsMB ?? 0, passesMB })));
  }
  return searches;
}

/** A vertex that reads files begins each stage. */
function byStage(vertices: VertexEstimate[]): Partial<Record<Kind, VertexEstimate>>[] {
  const stages: Partial<Record<Kind, VertexEstimate>>[] = [];
  for (const vertex of vertices) {
    if (vertex.dataflow.shuffleBytes === undefined) stages.push({ map: vertex });
    else stages.at(-1)!.reduce = vertex;
  }
  return stages;
}

export function vertexPairs(pair: Pair): VertexPair[] {
  const stages = byStage(pair.estimate.vertices);
  return pair.run.stages.flatMap((stage, at) =>
    KINDS.flatMap((kind) => {
      const vertex = stages[at]?.[kind];
      const truth = stage[kind];
      return vertex && truth ? [{ ...pair, kind, vertex, truth }] : [];
    }),
  );
}
