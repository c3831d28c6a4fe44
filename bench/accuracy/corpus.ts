// The corpus as cases: a sample's files, the settings of a big run of the same application, and what that run did.
import { fitProfile } from "../../src/fit/runs.ts";
import { readProfile, type InputFile, type Profile, type Settings } from "../../src/index.ts";
import { groupBy } from "../../src/util/collections.ts";
import { PLATFORMS, type AppName, type Platform } from "../lab/apps.ts";
import {
  filesOf,
  KINDS,
  readRecords,
  type JobRecord,
  type Kind,
  type Measured,
  type TaskRecord,
} from "../lab/records.ts";
import { configurationXml, javaOptions, jobProperties, type Spec } from "../lab/spec.ts";

export const FIGURES = ["oldMB", "youngMB", "heapMB", "rssMB"] as const;
export type Figure = (typeof FIGURES)[number];

export interface Case {
  id: string;
  app: AppName;
  collector: Platform["collector"];
  kind: Kind;
  /**
   * Single tasks; the same reducers from a sample in a small heap; whole jobs with their logs; or the same jobs with
   * only the sample's history and configuration, or only the totals that its console prints, or from a sample that
   * was taken as `heapcast monitor` says; or the pilot's maps.
   */
  source: "tasks" | "tight" | "jobs" | "history" | "totals" | "monitor" | "pilot";
  set: string;
  spec: Spec;
  profile: Profile;
  settings: Settings;
  /** The worst task of its kind. */
  truth: Measured;
  /** For a whole job, every task of this kind. */
  tasks: Measured[];
}

export function configurationFile(xml: string): InputFile {
  return { name: "job_1798000000000_0001_conf.xml", bytes: new TextEncoder().encode(xml) };
}

/** A task on its own runs in no container. */
export const UNCHECKED = {
  "yarn.nodemanager.pmem-check-enabled": "false",
  "yarn.nodemanager.vmem-check-enabled": "false",
};

export function settingsOf(spec: Spec, properties: Record<string, string>): Settings {
  const { inputMB, splitMB, sortMB, reducers, xmxMB, xms: xmsMB, containerMB } = spec;
  const dimensions = { splitMB, sortMB, reducers, xmxMB, xmsMB, containerMB };
  return { input: `${inputMB}MB`, ...dimensions, properties: { ...spec.properties, ...properties } };
}

/**
 * JDK 17 logs this machine's memory even when MaxRAM pretends to another, and a sample with -Xms shows no default heap
 * to correct it. On a real node the log would be right, so only there is the node's size given.
 */
function pretendedNode(sample: Spec): Settings {
  const { jdk, nodeFlags } = PLATFORMS[sample.platform];
  const sizeGB = /MaxRAM=(\d+)g/.exec(nodeFlags.join())?.[1];
  return jdk > 8 && sizeGB && sample.xms === "xmx" ? { nodeMemoryMB: Number(sizeGB) * 1024 } : {};
}

function worst(tasks: Measured[]): Measured {
  const most = (key: Figure | "vmemMB" | "spills"): number => Math.max(...tasks.map((task) => task[key] ?? 0));
  const largest = tasks.reduce((a, b) => ((b.counters.inputRecords ?? 0) > (a.counters.inputRecords ?? 0) ? b : a));
  const figures = Object.fromEntries([...FIGURES, "vmemMB" as const, "spills" as const].map((key) => [key, most(key)]));
  return { ...largest, ...figures, outcome: tasks.find((task) => task.outcome !== "ok")?.outcome ?? "ok" };
}

const alike = (a: Spec, b: Spec): boolean => a.app === b.app && a.platform === b.platform;
const labels = (record: TaskRecord | JobRecord): Pick<Case, "id" | "app" | "collector" | "set" | "spec"> => ({
  id: record.id,
  app: record.app,
  collector: PLATFORMS[record.platform].collector,
  set: record.set,
  spec: record,
});

async function taskCases(source: "tasks" | "tight"): Promise<Case[]> {
  const records = readRecords("tasks");
  const cases: Case[] = [];
  for (const first of records.filter(({ set, kind, index }) => set === "sample" && kind === "map" && index === 0)) {
    const own = records.filter((record) => alike(record, first));
    const maps = own.filter(({ set, kind }) => set === "sample" && kind === "map");
    const reducers = own.filter(
      ({ set, kind }) => set === (source === "tight" ? "tight-sample" : "sample") && kind === "reduce",
    );
    if (reducers.length === 0) continue;
    const properties = { ...jobProperties(first), "mapreduce.reduce.java.opts": javaOptions(reducers[0]!) };
    const logs = [...maps, ...reducers].flatMap((record) => filesOf(record.id));
    const profile = await readProfile([configurationFile(configurationXml(properties)), ...logs]);
    for (const big of own.filter(({ data, set }) => data === "big" && !set.startsWith("grid"))) {
      if (source === "tight" && big.kind === "map") continue;
      const settings = { ...settingsOf(big, UNCHECKED), ...pretendedNode(first) };
      cases.push({ ...labels(big), kind: big.kind, source, profile, settings, truth: big, tasks: [] });
    }
  }
  return cases;
}

async function jobCases(): Promise<Case[]> {
  const records = readRecords("jobs");
  const cases: Case[] = [];
  for (const sample of records.filter((record) => record.set === "sample")) {
    const files = filesOf(sample.id);
    const [run] = (await readProfile(files.filter((file) => file.name.endsWith(".jhist")))).runs;
    const profiles = {
      totals: fitProfile([{ ...run!, evidence: ["console"], tasks: [] }]),
      jobs: await readProfile(files),
      history: await readProfile(files.filter((file) => !file.name.includes("container_"))),
    };
    for (const big of records.filter((record) => alike(record, sample) && record.set === "big")) {
      const checks = { "yarn.nodemanager.vmem-check-enabled": String(big.virtualCheck ?? false) };
      const settings = { ...settingsOf(big, checks), ...pretendedNode(sample) };
      for (const kind of (["map", "reduce"] as const).filter((name) => big[name].length > 0)) {
        for (const source of ["jobs", "history", "totals"] as const) {
          cases.push({
            ...labels(big),
            kind,
            source,
            profile: profiles[source],
            settings,
            truth: worst(big[kind]),
            tasks: big[kind],
          });
        }
      }
    }
  }
  return cases;
}

/** Whole jobs, and the single tasks of the searches for a smallest heap, from a job with a tiny young generation. */
export async function monitorCases(): Promise<Case[]> {
  const [jobs, tasks] = [readRecords("jobs"), readRecords("tasks")];
  const cases: Case[] = [];
  for (const sample of jobs.filter((record) => record.set === "monitor-sample")) {
    const common = { source: "monitor" as const, profile: await readProfile(filesOf(sample.id)) };
    for (const big of jobs.filter((record) => alike(record, sample) && record.set === "big")) {
      const checks = { "yarn.nodemanager.vmem-check-enabled": String(big.virtualCheck ?? false) };
      const settings = { ...settingsOf(big, checks), ...pretendedNode(sample) };
      for (const kind of KINDS.filter((name) => big[name].length > 0)) {
        cases.push({ ...labels(big), ...common, kind, settings, truth: worst(big[kind]), tasks: big[kind] });
      }
    }
    for (const big of tasks.filter((record) => alike(record, sample) && record.set === "bisect")) {
      cases.push({
        ...labels(big),
        ...common,
        kind: big.kind,
        settings: settingsOf(big, UNCHECKED),
        truth: big,
        tasks: [],
      });
    }
  }
  return cases;
}

export async function loadCases(): Promise<Case[]> {
  return [...(await taskCases("tasks")), ...(await taskCases("tight")), ...(await jobCases())];
}

/** Peaks under this are a few of the JVM's own objects, where one megabyte is a large relative error. */
export const SMALL_MB = 32;
const HOLDERS: Record<Kind, AppName[]> = {
  map: ["table", "sidejoin"],
  reduce: ["keygroup", "adjacency", "ranked", "selfjoin"],
};

export const holdsData = (one: Case): boolean => HOLDERS[one.kind].includes(one.app);

export const searchOf = (one: Case): string => `${one.app} ${one.spec.platform} ${one.kind} ${one.source}`;

/** From each search for a smallest heap, the run with the smallest that passed. */
export function smallestHeaps<T extends Case>(cases: T[]): T[] {
  const passed = cases.filter((one) => one.set === "bisect" && one.truth.outcome === "ok");
  return [...groupBy(passed, searchOf).values()].map((runs) =>
    runs.reduce((a, b) => (b.spec.xmxMB < a.spec.xmxMB ? b : a)),
  );
}
