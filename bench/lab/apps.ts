/** The lab's applications, their data, and the JVMs that they run on. */

export const DATASETS = {
  text: { sample: 48, big: 384 },
  edges: { sample: 48, big: 384 },
  visits: { sample: 96, big: 768 },
  tera: { sample: 128, big: 1024 },
  links: { sample: 24, big: 192 },
  counts: { sample: 48, big: 384 },
  itemsets: { sample: 48, big: 384 },
  articles: { sample: 12, big: 96 },
} as const;
export type DataKind = keyof typeof DATASETS;
export type DataSize = "sample" | "big";

interface App {
  data: DataKind;
  properties: Record<string, string>;
}

const IO = "org.apache.hadoop.io.";

function newApi(mapper: string, reducer: string, key: string, value: string): Record<string, string> {
  return {
    "mapred.mapper.new-api": "true",
    "mapred.reducer.new-api": "true",
    "mapreduce.job.map.class": `apps.${mapper}`,
    "mapreduce.job.reduce.class": `apps.${reducer}`,
    "mapreduce.job.output.key.class": IO + key,
    "mapreduce.job.output.value.class": IO + value,
  };
}

export const APPS = {
  wordcount: {
    data: "text",
    properties: {
      ...newApi("WordCount$Words", "WordCount$Sum", "Text", "IntWritable"),
      "mapreduce.job.combine.class": "apps.WordCount$Sum",
    },
  },
  index: {
    data: "text",
    properties: {
      ...newApi("InvertedIndex$Terms", "InvertedIndex$Postings", "Text", "Text"),
      "mapreduce.job.outputformat.class": "org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat",
      "mapreduce.output.fileoutputformat.compress": "true",
      "mapreduce.output.fileoutputformat.compress.type": "BLOCK",
      "mapreduce.output.fileoutputformat.compress.codec": `${IO}compress.SnappyCodec`,
    },
  },
  aggregate: {
    data: "visits",
    properties: {
      "mapred.mapper.class": "apps.Aggregate$Revenue",
      "mapred.combiner.class": "apps.Aggregate$Sum",
      "mapred.reducer.class": "apps.Aggregate$Sum",
      "mapreduce.job.output.key.class": `${IO}Text`,
      "mapreduce.job.output.value.class": `${IO}DoubleWritable`,
    },
  },
  edges: {
    data: "edges",
    properties: newApi("BilateralEdges$Pairs", "BilateralEdges$Count", "LongWritable", "BooleanWritable"),
  },
  terasort: {
    data: "tera",
    properties: {
      ...newApi("TeraSort$Rows", "TeraSort$Identity", "Text", "Text"),
      "mapreduce.job.partitioner.class": "apps.TeraSort$Ranges",
      "mapreduce.map.output.compress": "true",
      "mapreduce.map.output.compress.codec": `${IO}compress.SnappyCodec`,
    },
  },
  table: { data: "text", properties: newApi("MapperTable", "WordCount$Sum", "Text", "IntWritable") },
  sidejoin: { data: "visits", properties: newApi("SideJoin$Join", "SideJoin$Count", "Text", "Text") },
  keygroup: { data: "visits", properties: newApi("KeyGroup$ByPage", "KeyGroup$Median", "Text", "Text") },
  adjacency: { data: "links", properties: newApi("AdjacencyList$Ends", "AdjacencyList$Neighbours", "Text", "Text") },
  ranked: { data: "counts", properties: newApi("RankedIndex$ByWord", "RankedIndex$Ranks", "Text", "Text") },
  selfjoin: { data: "itemsets", properties: newApi("SelfJoin$Prefixes", "SelfJoin$Pairs", "Text", "Text") },
  sequences: {
    data: "articles",
    properties: {
      ...newApi("SequenceCount", "WordCount$Sum", "Text", "IntWritable"),
      "mapreduce.job.combine.class": "apps.WordCount$Sum",
    },
  },
} satisfies Record<string, App>;
export type AppName = keyof typeof APPS;
/** These shape no rule, prior or constant of the model. They are only scored. */
export const HELD_OUT: AppName[] = ["adjacency", "ranked", "selfjoin", "sequences"];
export const APP_NAMES = (Object.keys(APPS) as AppName[]).filter((app) => !HELD_OUT.includes(app));

export interface Platform {
  jdk: 8 | 17;
  collector: "serial" | "parallel" | "g1";
  /** Flags that make the JVM believe it is on another node. They stay out of the job's configuration. */
  nodeFlags: string[];
}

export const PLATFORMS = {
  "jdk8-parallel": { jdk: 8, collector: "parallel", nodeFlags: [] },
  "jdk17-g1": { jdk: 17, collector: "g1", nodeFlags: [] },
  "jdk17-serial": { jdk: 17, collector: "serial", nodeFlags: [] },
  "jdk8-parallel-128g": {
    jdk: 8,
    collector: "parallel",
    nodeFlags: ["-XX:MaxRAM=128g", "-XX:ActiveProcessorCount=16"],
  },
  "jdk17-g1-64g": { jdk: 17, collector: "g1", nodeFlags: ["-XX:MaxRAM=64g", "-XX:ActiveProcessorCount=8"] },
} satisfies Record<string, Platform>;
export type PlatformName = keyof typeof PLATFORMS;
