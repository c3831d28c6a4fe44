// The programs whose memory-hungry code is not the lab's, and the platforms that they run on.
import type { Jdk } from "../setup.ts";

export type ClusterName = "local" | "hdfs" | "hadoop2";

export interface ProgramPlatform {
  jdk: Jdk;
  /** No run names one. It is the JDK's default, except under Pig, which adds -XX:+UseParallelGC on JDKs after 8. */
  collector: "parallel" | "g1";
  /** Hadoop 3.4.2 on local files, the same on HDFS, or Hadoop 2.10.2 on local files. */
  cluster: ClusterName;
}

export const PROGRAM_PLATFORMS = {
  "jdk8-parallel": { jdk: 8, collector: "parallel", cluster: "local" },
  "jdk11-g1": { jdk: 11, collector: "g1", cluster: "local" },
  "jdk17-g1": { jdk: 17, collector: "g1", cluster: "local" },
  "jdk11-parallel": { jdk: 11, collector: "parallel", cluster: "local" },
  "jdk17-parallel": { jdk: 17, collector: "parallel", cluster: "local" },
  "jdk21-g1": { jdk: 21, collector: "g1", cluster: "local" },
  "jdk8-parallel-hdfs": { jdk: 8, collector: "parallel", cluster: "hdfs" },
  "jdk17-parallel-hdfs": { jdk: 17, collector: "parallel", cluster: "hdfs" },
  "jdk17-g1-hdfs": { jdk: 17, collector: "g1", cluster: "hdfs" },
  "jdk8-parallel-hadoop2": { jdk: 8, collector: "parallel", cluster: "hadoop2" },
} satisfies Record<string, ProgramPlatform>;
export type ProgramPlatformName = keyof typeof PROGRAM_PLATFORMS;

export interface Program {
  engine: "pig" | "hive" | "streaming" | "example" | "parquet";
  /** A script in the engine's folder, a mapper and a reducer, or an example's class. */
  code: string[];
  /** The generator of its main input, and that input's name. */
  data: "visits" | "text" | "counts" | "tera";
  /** It also reads `pages`: as a side table that each map loads, or as a second input that is split and shuffled. */
  pages?: "side" | "split";
  sampleMB: number;
  /** Where most of its runs are. */
  platform: ProgramPlatformName;
  mapOnly?: true;
  /** It shapes no rule, prior or constant of the model. It is only scored. */
  heldOut?: true;
  /** Set in every run. */
  properties?: Record<string, string>;
}

const JDK_8 = "jdk8-parallel";
const JDK_17 = "jdk17-g1";
const PIG_ON_17 = "jdk17-parallel";
const MAP_JOIN = { "hive.auto.convert.join.noconditionaltask.size": "25000000" };

const TABLE = {
  "pig-replicated-join": {
    engine: "pig",
    code: ["replicated-join.pig"],
    data: "visits",
    pages: "side",
    sampleMB: 2,
    platform: PIG_ON_17,
  },
  "pig-group-bags": { engine: "pig", code: ["group-bags.pig"], data: "visits", sampleMB: 2, platform: JDK_8 },
  "pig-partial-aggregation": {
    engine: "pig",
    code: ["partial-aggregation.pig"],
    data: "visits",
    sampleMB: 2,
    platform: PIG_ON_17,
    properties: { "pig.exec.mapPartAgg": "true", "pig.exec.mapPartAgg.minReduction": "1" },
  },
  "pig-three-jobs": { engine: "pig", code: ["three-jobs.pig"], data: "visits", sampleMB: 2, platform: JDK_8 },
  "pig-nested-order": {
    engine: "pig",
    code: ["nested-order.pig"],
    data: "visits",
    sampleMB: 2,
    platform: PIG_ON_17,
    heldOut: true,
  },
  "hive-aggregation": { engine: "hive", code: ["aggregation.sql"], data: "visits", sampleMB: 4, platform: JDK_8 },
  "hive-map-join": {
    engine: "hive",
    code: ["map-join.sql"],
    data: "visits",
    pages: "side",
    sampleMB: 2,
    platform: JDK_8,
    properties: MAP_JOIN,
  },
  "hive-join-then-group": {
    engine: "hive",
    code: ["join-then-group.sql"],
    data: "visits",
    pages: "split",
    sampleMB: 2,
    platform: JDK_8,
    properties: { "hive.auto.convert.join": "false" },
  },
  "hive-orc-insert": {
    engine: "hive",
    code: ["orc-insert.sql"],
    data: "visits",
    sampleMB: 4,
    platform: JDK_8,
    mapOnly: true,
    properties: {
      "hive.exec.dynamic.partition.mode": "nonstrict",
      "hive.optimize.sort.dynamic.partition.threshold": "-1",
    },
  },
  "hive-join-aggregation": {
    engine: "hive",
    code: ["join-aggregation.sql"],
    data: "visits",
    pages: "side",
    sampleMB: 2,
    platform: JDK_8,
    heldOut: true,
    properties: MAP_JOIN,
  },
  "streaming-dict": {
    engine: "streaming",
    code: ["tally_words.py", "sum_values.py"],
    data: "text",
    sampleMB: 2,
    platform: JDK_8,
  },
  "streaming-list": {
    engine: "streaming",
    code: ["visits_by_country.py", "median_visit.py"],
    data: "visits",
    sampleMB: 4,
    platform: JDK_17,
  },
  "streaming-stateless": {
    engine: "streaming",
    code: ["revenue_by_page.py", "sum_values.py"],
    data: "visits",
    sampleMB: 2,
    platform: JDK_17,
  },
  "streaming-aggregate": {
    engine: "streaming",
    code: ["unique_visitors.py", "aggregate"],
    data: "visits",
    sampleMB: 4,
    platform: JDK_17,
  },
  "streaming-first-visits": {
    engine: "streaming",
    code: ["first_visits.py", "landing_pages.py"],
    data: "visits",
    sampleMB: 4,
    platform: JDK_8,
    heldOut: true,
  },
  "example-terasort": { engine: "example", code: ["terasort.TeraSort"], data: "tera", sampleMB: 4, platform: JDK_8 },
  "example-word-histogram": {
    engine: "example",
    code: ["AggregateWordHistogram"],
    data: "counts",
    sampleMB: 2,
    platform: JDK_17,
    heldOut: true,
  },
  "parquet-writer": {
    engine: "parquet",
    code: [],
    data: "visits",
    sampleMB: 4,
    platform: JDK_17,
    mapOnly: true,
    // On local files the jars are not copied to a folder, so a wildcard would find none.
    properties: { "mapreduce.client.libjars.wildcard": "false" },
  },
} satisfies Record<string, Program>;

export type ProgramName = keyof typeof TABLE;
export const PROGRAMS: Record<ProgramName, Program> = TABLE;
export const PROGRAM_NAMES = Object.keys(TABLE) as ProgramName[];
