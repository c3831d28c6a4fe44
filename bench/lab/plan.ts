import { APP_NAMES, APPS, DATASETS, type AppName, type PlatformName } from "./apps.ts";
import type { JobSpec, Kind, TaskSpec } from "./records.ts";
import { javaOptions, type Spec } from "./spec.ts";

// What the lab records. Every draw is seeded by its place in the plan, so adding to the plan changes no other entry.

export const MAIN_PLATFORMS: PlatformName[] = ["jdk8-parallel", "jdk17-g1"];
export const ALL_PLATFORMS: PlatformName[] = [...MAIN_PLATFORMS, "jdk17-serial", "jdk8-parallel-128g", "jdk17-g1-64g"];
/** Turn by turn, the main platforms come up twice as often as the others. */
const ROTATION: PlatformName[] = [...ALL_PLATFORMS, ...MAIN_PLATFORMS];

type Pick = <T>(choices: readonly T[]) => T;

function picker(...seed: (string | number)[]): Pick {
  let state = [...seed.join()].reduce((hash, char) => Math.imul(hash ^ char.charCodeAt(0), 16777619), 2166136261);
  return (choices) => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return choices[((bits ^ (bits >>> 16)) >>> 0) % choices.length]!;
  };
}

export function range(length: number): number[] {
  return Array.from({ length }, (_, index) => index);
}

const sizesMB = (app: AppName): { sample: number; big: number } => DATASETS[APPS[app].data];

/** A sample as a user would run it: two maps and two reducers, on settings that are known to work. */
export function sampleSpec(app: AppName, platform: PlatformName, lab: "task" | "job"): Spec {
  const pick = picker("sample", app, platform, lab);
  const inputMB = sizesMB(app).sample;
  const drawn = { sortMB: pick([50, 100, 100, 200]), xmxMB: pick([600, 820, 1000, 2000]) };
  const xms = pick(["unset", "unset", "unset", "xmx"] as const);
  return { app, platform, data: "sample", inputMB, splitMB: inputMB / 2, reducers: 2, ...drawn, xms };
}

export function sampleTasks(app: AppName, platform: PlatformName, kind: Kind): TaskSpec[] {
  return range(2).map((index) => ({ ...sampleSpec(app, platform, "task"), set: "sample", kind, index }));
}

/** The sample's reducers again in a small heap, which collects often enough to show a key group that they keep. */
export function tightSampleTasks(app: AppName, platform: PlatformName): TaskSpec[] {
  return sampleTasks(app, platform, "reduce").map((task) => ({
    ...task,
    set: "tight-sample",
    xmxMB: 100,
    xms: "unset",
  }));
}

function bigSpec(app: AppName, platform: PlatformName, pick: Pick): Spec {
  const inputMB = sizesMB(app).big;
  return {
    app,
    platform,
    data: "big",
    inputMB,
    splitMB: inputMB / pick([24, 12, 12, 8, 6, 6, 4]),
    sortMB: pick([16, 32, 50, 100, 100, 200, 300, 400]),
    reducers: pick([1, 2, 4, 8, 16]),
    xmxMB: pick([200, 300, 400, 500, 650, 820, 1000, 1400, 2000, 3000, 4000]),
    xms: pick(["unset", "unset", "xmx"] as const),
  };
}

/** The maps of a whole big job, whose outputs many reducers read: few partitions (0) or more (1). */
export function outputTasks(app: AppName, layout: number): TaskSpec[] {
  const pick = picker("outputs", app, layout);
  const maps = layout === 0 ? 8 : 6;
  const shared = { splitMB: sizesMB(app).big / maps, sortMB: pick([32, 100, 200]), reducers: layout === 0 ? 2 : 5 };
  return range(maps).map((index) => ({
    ...bigSpec(app, ROTATION[(index + layout * 3) % ROTATION.length]!, pick),
    ...shared,
    xmxMB: pick([820, 1000, 1400, 2000, 4000]),
    set: "outputs",
    kind: "map",
    index,
  }));
}

const OTHER_PROPERTIES: Record<Kind, Record<string, string>[]> = {
  map: [{ "mapreduce.map.sort.spill.percent": "0.95" }, { "mapreduce.task.io.sort.factor": "3" }],
  reduce: [
    { "mapreduce.reduce.shuffle.input.buffer.percent": "0.4" },
    { "mapreduce.reduce.shuffle.input.buffer.percent": "0.9" },
    { "mapreduce.reduce.shuffle.memory.limit.percent": "0.1" },
    { "mapreduce.reduce.input.buffer.percent": "0.6" },
  ],
};

/** The turn-th random configuration of one kind of task. A reducer reads `outputTasks(app, turn % 2)`. */
export function spreadTask(app: AppName, kind: Kind, turn: number): TaskSpec {
  const pick = picker("spread", app, kind, turn);
  const spec = bigSpec(app, ROTATION[turn % ROTATION.length]!, pick);
  if (turn % 5 === 4) spec.properties = pick(OTHER_PROPERTIES[kind]);
  if (kind === "map")
    return { ...spec, ...(turn === 12 && { reducers: 0 }), set: "spread", kind, index: pick([0, 1, 2]) };
  const { splitMB, sortMB, reducers } = outputTasks(app, turn % 2)[0]!;
  const xmxMB = pick([64, 100, 140, 200, 260, 320, 400, 500, 650, 820, 1000, 2000, 4000]);
  return { ...spec, splitMB, sortMB, reducers, xmxMB, set: "spread", kind, index: -1 };
}

/** A few small maps with many partitions. Fetched again and again, they stand for a job of hundreds of maps. */
export function wideOutputs(app: AppName): TaskSpec[] {
  const shape = { splitMB: sizesMB(app).big / 48, sortMB: 100, reducers: 24 };
  return outputTasks(app, 0)
    .slice(0, 2)
    .map((map) => ({ ...map, ...shape }));
}

/** A reducer that fetches hundreds of small segments, as on a real cluster. */
export function wideTask(app: AppName, turn: number): TaskSpec {
  const pick = picker("wide", app, turn);
  const { splitMB, sortMB, reducers } = wideOutputs(app)[0]!;
  const drawn = { inputMB: splitMB * pick([200, 400]), xmxMB: pick([140, 200, 300, 500, 820, 2000]) };
  const spec = bigSpec(app, ROTATION[(turn + 5) % ROTATION.length]!, pick);
  return { ...spec, splitMB, sortMB, reducers, ...drawn, set: "wide", kind: "reduce", index: -1 };
}

export const BISECTED_REDUCERS: AppName[] = ["keygroup", "index", "adjacency", "ranked"];

/** The turns of a held-out application: those on a main platform whose reducers read one set of map outputs. */
export const HELD_OUT_TURNS = range(28).filter(
  (turn) => turn % 2 === 1 && MAIN_PLATFORMS.includes(ROTATION[turn % ROTATION.length]!),
);

/** A task whose smallest heap is searched for; the search sets its -Xmx. A reducer reads `outputTasks(app, 1)`. */
export function bisectTask(app: AppName, platform: PlatformName, kind: Kind): TaskSpec {
  const pick = picker("bisect", app, platform, kind);
  const base = { ...spreadTask(app, kind, 1), platform, xms: "unset", set: "bisect" } as const;
  if (kind === "reduce") return base;
  return { ...base, splitMB: sizesMB(app).big / (app === "table" ? 4 : 12), sortMB: pick([50, 100, 200]), reducers: 4 };
}

/** Each application's samples come before its big jobs, and every turn covers all applications. */
export function wholeJobs(): JobSpec[] {
  const jobs: JobSpec[] = [];
  const add = (app: AppName, platform: PlatformName, turn: number, fixed: Partial<JobSpec> = {}): void => {
    if (!jobs.some((job) => job.app === app && job.platform === platform)) {
      jobs.push({ ...sampleSpec(app, platform, "job"), set: "sample" });
    }
    const pick = picker("job", app, platform, turn);
    const spec = bigSpec(app, platform, pick);
    const shape = { splitMB: spec.inputMB / pick(turn === 0 ? [4, 6, 8] : [3, 4]), reducers: pick([1, 2, 2, 3]) };
    jobs.push({ ...spec, ...shape, sortMB: pick([32, 50, 100, 200]), set: "big", ...fixed });
  };
  for (const app of APP_NAMES) for (const platform of MAIN_PLATFORMS) add(app, platform, 0);
  for (const [place, app] of APP_NAMES.entries()) add(app, MAIN_PLATFORMS[(place + 1) % 2]!, 1);
  add("terasort", "jdk17-serial", 0);
  add("keygroup", "jdk17-serial", 0);
  add("aggregate", "jdk8-parallel-128g", 0);
  add("sidejoin", "jdk17-g1-64g", 0);
  const tight = { sortMB: 100, xms: "unset" } as const;
  add("index", "jdk8-parallel", 2, { ...tight, xmxMB: 1000, containerMB: 384 });
  add("sidejoin", "jdk17-g1", 2, { ...tight, xmxMB: 500, xms: "xmx", containerMB: 512 });
  add("terasort", "jdk8-parallel", 2, { ...tight, xmxMB: 820, containerMB: 640, reducers: 2 });
  add("keygroup", "jdk8-parallel", 2, { ...tight, xmxMB: 200 });
  add("table", "jdk17-g1", 2, { ...tight, xmxMB: 200, splitMB: 192, containerMB: 1024 });
  add("wordcount", "jdk8-parallel", 2, { ...tight, xmxMB: 280, sortMB: 200 });
  add("terasort", "jdk17-g1", 2, { ...tight, xmxMB: 400, sortMB: 400 });
  add("sidejoin", "jdk8-parallel", 2, { ...tight, xmxMB: 220, containerMB: 1024 });
  add("keygroup", "jdk17-g1", 2, { ...tight, xmxMB: 140, sortMB: 50, containerMB: 1024 });
  add("aggregate", "jdk17-g1", 2, { ...tight, xmxMB: 820, reducers: 0 });
  add("edges", "jdk8-parallel", 2, { ...tight, xmxMB: 820, containerMB: 1024, virtualCheck: true });
  add("aggregate", "jdk17-g1", 3, { ...tight, xmxMB: 400, containerMB: 2048, virtualCheck: true });
  add("wordcount", "jdk17-g1", 2, { ...tight, xmxMB: 1000, xms: "xmx", containerMB: 384 });
  add("edges", "jdk8-parallel", 3, { ...tight, xmxMB: 600, sortMB: 200, containerMB: 256 });
  return jobs;
}

/** Samples with a small young generation, whose frequent collections show what a task retains. */
export function monitorSamples(): JobSpec[] {
  const apps: AppName[] = ["keygroup", "table", "sidejoin", "adjacency", "ranked", "index", "wordcount"];
  return apps.flatMap((app) =>
    MAIN_PLATFORMS.map((platform): JobSpec => {
      const spec = sampleSpec(app, platform, "job");
      const options = `${javaOptions(spec)} -Xmn4m`;
      const properties = {
        "mapreduce.map.java.opts": options,
        "mapreduce.reduce.java.opts": options,
        "mapreduce.job.ubertask.enable": "false",
      };
      return { ...spec, set: "monitor-sample", properties };
    }),
  );
}
