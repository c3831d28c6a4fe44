// Which runs of the programs the corpus holds, in rounds.
import type { Kind } from "../records.ts";
import type { RunSpec } from "./records.ts";
import { coarseLadder } from "./search.ts";
import { PROGRAM_NAMES, PROGRAMS, type ProgramName, type ProgramPlatformName } from "./table.ts";

/** -Xmx and the container, in MB. */
type Memory = [xmxMB: number, containerMB: number];
/** What Hadoop 3 gives a task when nothing is set. */
const DEFAULT: Memory = [820, 1024];
const PAGES_MB = 4;
/** A task samples its process tree when it reports progress. Every three seconds, it would miss a sample's child. */
const FREQUENT_COUNTERS = { "mapreduce.task.progress-report.interval": "200" };
/** Hive would follow the insert with a job that merges its small files, in a map for each partition. */
const UNMERGED = { "hive.merge.mapfiles": "false" };

/** A run in which the main input is cut into `maps` splits. A count of null is left to the engine. */
function big(
  program: ProgramName,
  scaleUp: number,
  [maps, reducers]: [maps: number | null, reducers: number | null],
  map: Memory,
  reduce: Memory = map,
  changes: Partial<RunSpec> = {},
): RunSpec {
  const { engine, platform, pages, mapOnly } = PROGRAMS[program];
  const sampleMB = changes.sampleMB ?? PROGRAMS[program].sampleMB;
  // Hive closes a split only once it has reached the size, so two halves that fall just short would become one.
  const share = engine === "hive" && maps !== 1 ? 63 / 64 : 1;
  return {
    set: "big",
    program,
    platform,
    sampleMB,
    scaleUp,
    pagesMB: pages && PAGES_MB,
    splitMB: maps ? (share * sampleMB * scaleUp) / maps : undefined,
    reducers: reducers && !mapOnly ? reducers : undefined,
    map: { xmxMB: map[0], containerMB: map[1] },
    reduce: { xmxMB: reduce[0], containerMB: reduce[1] },
    more: program === "hive-orc-insert" ? UNMERGED : undefined,
    ...changes,
  };
}

function sample(program: ProgramName, changes: Partial<RunSpec> = {}): RunSpec {
  const { engine, pages } = PROGRAMS[program];
  const pagesMB = pages === "split" && !changes.sampleMB ? { pagesMB: 1 } : {};
  const more = engine === "streaming" ? { more: FREQUENT_COUNTERS } : {};
  return big(program, 1, [2, 2], DEFAULT, DEFAULT, { set: "sample", ...pagesMB, ...more, ...changes });
}

/** A search in one map and one reducer, whose containers hold any heap of its ladder. */
function search(
  program: ProgramName,
  scaleUp: number,
  kind: Kind,
  fromMB: number,
  changes: Partial<RunSpec> = {},
): RunSpec {
  const memory: Memory = [820, 2048];
  return big(program, scaleUp, [1, 1], memory, memory, {
    set: "search",
    ladder: { kind, xmxMB: coarseLadder(fromMB) },
    ...changes,
  });
}

/** A sample of half a megabyte, and a single reducer at 1,024 times it. */
function thousandfold(program: ProgramName, map: Memory, reduce: Memory): RunSpec[] {
  return [sample(program, { sampleMB: 0.5 }), big(program, 1024, [2, 1], map, reduce, { sampleMB: 0.5 })];
}

/** A sample of 8 MB on another platform, and a run at 16 times it for each memory. */
function elsewhere(platform: ProgramPlatformName, program: ProgramName, ...memories: Memory[]): RunSpec[] {
  const changes = { platform, sampleMB: 8 };
  return [sample(program, changes), ...memories.map((memory) => big(program, 16, [1, 1], memory, memory, changes))];
}

const LARGER_SIDE = { pagesMB: 20 };
const LARGER_SAMPLE = { sampleMB: 16 };
const UNWATCHED = { unwatched: true } as const;
const megabytes = (sizeMB: number): string => String(sizeMB * 2 ** 20);
const pigChooses = (sizeMB: number): Partial<RunSpec> => ({
  more: { "pig.exec.reducers.bytes.per.reducer": megabytes(sizeMB) },
});
const hiveChooses = (sizeMB: number): Partial<RunSpec> => ({
  more: { "hive.exec.reducers.bytes.per.reducer": megabytes(sizeMB) },
});

export const ROUNDS: Record<string, RunSpec[]> = {
  samples: [
    ...PROGRAM_NAMES.map((program) => sample(program)),
    sample("hive-orc-insert", { sampleMB: 2, more: undefined }),
  ],
  samples16: PROGRAM_NAMES.map((program) => sample(program, LARGER_SAMPLE)),
  x32: [
    big("hive-aggregation", 32, [1, 1], DEFAULT),
    big("pig-replicated-join", 32, [1, 1], [400, 640], [200, 512]),
    big("streaming-dict", 32, [1, 1], [400, 768], [200, 512]),
    big("hive-map-join", 32, [1, 1], [512, 768], [256, 512]),
    big("pig-group-bags", 32, [2, 1], [400, 640], DEFAULT),
    big("streaming-list", 32, [2, 1], [300, 512], [400, 768]),
    big("hive-orc-insert", 32, [1, 0], DEFAULT),
    big("pig-partial-aggregation", 32, [1, 1], DEFAULT),
    big("parquet-writer", 32, [1, 0], DEFAULT),
    big("hive-join-then-group", 32, [1, 1], [600, 1024], [400, 768]),
    big("streaming-aggregate", 32, [2, 1], DEFAULT, [300, 512]),
    big("example-terasort", 32, [2, 1], [256, 512], DEFAULT),
    big("pig-three-jobs", 32, [1, 1], DEFAULT, [400, 640]),
    big("streaming-stateless", 32, [1, 1], [256, 512]),
    big("hive-join-aggregation", 32, [1, 1], [1230, 1536], [400, 640]),
    big("pig-nested-order", 32, [2, 1], [300, 512], DEFAULT),
    big("streaming-first-visits", 32, [1, 1], DEFAULT),
    big("example-word-histogram", 32, [2, 1], [600, 896], [600, 896]),
  ],
  x128: [
    big("hive-aggregation", 128, [null, null], [512, 896], [400, 768], hiveChooses(300)),
    big("pig-replicated-join", 128, [1, 1], DEFAULT, [200, 512], LARGER_SIDE),
    big("streaming-dict", 128, [1, 1], DEFAULT),
    big("hive-map-join", 128, [1, 1], DEFAULT, DEFAULT, LARGER_SIDE),
    big("pig-group-bags", 128, [1, 1], DEFAULT, [1230, 1792]),
    big("streaming-list", 128, [2, 1], [400, 768], [820, 1536]),
    big("hive-orc-insert", 128, [1, 0], [512, 1024]),
    big("pig-partial-aggregation", 128, [1, 1], [400, 768]),
    big("parquet-writer", 128, [1, 0], [1230, 1536]),
    big("hive-join-then-group", 128, [null, null], DEFAULT, DEFAULT, { ...LARGER_SIDE, ...hiveChooses(256) }),
    big("streaming-aggregate", 128, [2, 1], [300, 640], DEFAULT),
    big("example-terasort", 128, [2, 1], DEFAULT, [400, 768]),
    big("pig-three-jobs", 128, [null, null], [512, 896], DEFAULT, pigChooses(150)),
    big("streaming-stateless", 128, [1, 1], DEFAULT),
    big("hive-join-aggregation", 128, [1, 1], [820, 1280], DEFAULT, LARGER_SIDE),
    big("pig-nested-order", 128, [1, 1], DEFAULT, [400, 768]),
    big("streaming-first-visits", 128, [2, 1], [400, 1024], [600, 1280]),
    big("example-word-histogram", 128, [1, 1], [1230, 1536], [1230, 1536]),
  ],
  tight: [
    big("streaming-dict", 128, [1, 1], [410, 512], DEFAULT, UNWATCHED),
    big("pig-replicated-join", 32, [1, 1], [180, 512], DEFAULT, { ...LARGER_SIDE, ...UNWATCHED }),
    big("hive-map-join", 32, [1, 1], [180, 512], DEFAULT, { ...LARGER_SIDE, ...UNWATCHED }),
    big("parquet-writer", 128, [1, 0], [128, 512], DEFAULT, UNWATCHED),
    big("streaming-list", 128, [1, 1], DEFAULT, [410, 512], UNWATCHED),
    big("streaming-list", 128, [2, 1], DEFAULT, [308, 384], UNWATCHED),
    big("hive-aggregation", 32, [1, 1], [308, 384]),
    big("streaming-first-visits", 128, [1, 1], [308, 384], DEFAULT),
    big("streaming-first-visits", 32, [1, 1], DEFAULT, [205, 256]),
    big("hive-orc-insert", 32, [1, 0], [205, 256]),
    big("pig-group-bags", 32, [1, 1], [205, 512], [96, 384]),
    big("streaming-stateless", 32, [1, 1], [308, 384], [205, 256]),
    big("hive-join-aggregation", 32, [1, 1], [256, 640], DEFAULT, LARGER_SIDE),
    big("pig-nested-order", 32, [1, 1], [205, 512], [308, 384]),
    big("example-word-histogram", 32, [1, 1], [180, 512], [205, 512]),
    big("streaming-list", 32, [1, 1], [205, 384], [205, 256]),
    big("pig-partial-aggregation", 32, [1, 1], [410, 512]),
  ],
  searches: [
    search("hive-map-join", 32, "map", 170, LARGER_SIDE),
    search("pig-group-bags", 32, "reduce", 26),
    search("parquet-writer", 32, "map", 64),
    search("hive-aggregation", 32, "map", 160),
    search("pig-replicated-join", 32, "map", 190, LARGER_SIDE),
    search("streaming-aggregate", 32, "reduce", 36),
    search("hive-orc-insert", 32, "map", 64),
    search("pig-partial-aggregation", 32, "map", 124),
    search("hive-join-aggregation", 32, "map", 200),
    search("pig-nested-order", 32, "reduce", 30),
    search("example-word-histogram", 32, "reduce", 48),
  ],
  x8: [
    big("hive-aggregation", 8, [1, 1], [400, 768]),
    big("pig-replicated-join", 8, [1, 1], DEFAULT),
    big("streaming-dict", 8, [1, 1], [256, 512]),
    big("hive-map-join", 8, [1, 1], [400, 768], [400, 768], LARGER_SIDE),
    big("pig-group-bags", 8, [null, null], DEFAULT, [256, 512]),
    big("streaming-list", 8, [1, 1], DEFAULT),
    big("hive-orc-insert", 8, [1, 0], [256, 640]),
    big("pig-partial-aggregation", 8, [1, 2], [256, 640]),
    big("parquet-writer", 8, [1, 0], [256, 512]),
    big("hive-join-then-group", 8, [1, 1], [256, 512]),
    big("streaming-aggregate", 8, [1, 1], [256, 512], [128, 384]),
    big("example-terasort", 8, [1, 1], [512, 768]),
    big("pig-three-jobs", 8, [1, 1], [300, 640]),
    big("streaming-stateless", 8, [1, 1], [1230, 1536]),
    big("hive-join-aggregation", 8, [null, null], DEFAULT),
    big("pig-nested-order", 8, [1, 1], [512, 768]),
    big("streaming-first-visits", 8, [1, 1], [256, 512]),
    big("example-word-histogram", 8, [1, 1], DEFAULT),
  ],
  x1000: [
    ...thousandfold("streaming-list", [512, 768], [410, 1280]),
    ...thousandfold("streaming-aggregate", DEFAULT, [400, 768]),
    ...thousandfold("example-terasort", [400, 640], DEFAULT),
  ],
  "2GB": [
    big("streaming-aggregate", 128, [4, 1], DEFAULT, DEFAULT, LARGER_SAMPLE),
    big("streaming-list", 128, [4, 1], [400, 768], [820, 3072], LARGER_SAMPLE),
    big("hive-aggregation", 128, [4, 1], [1230, 1536], DEFAULT, LARGER_SAMPLE),
    big("pig-group-bags", 1024, [4, 1], [512, 896], [820, 1280]),
    big("streaming-first-visits", 128, [4, 1], [400, 1024], [410, 1024], LARGER_SAMPLE),
    big("parquet-writer", 128, [4, 0], [512, 896], DEFAULT, LARGER_SAMPLE),
    big("example-terasort", 128, [4, 1], [400, 640], [1230, 1536], LARGER_SAMPLE),
  ],
  jdks: [
    ...elsewhere("jdk11-parallel", "pig-group-bags", [512, 896]),
    ...elsewhere("jdk21-g1", "parquet-writer", [400, 768]),
    ...elsewhere("jdk11-g1", "parquet-writer", DEFAULT, [96, 384]),
    ...elsewhere("jdk21-g1", "streaming-aggregate", DEFAULT, [256, 512]),
  ],
  hdfs: [
    ...elsewhere("jdk8-parallel-hdfs", "hive-aggregation", DEFAULT),
    ...elsewhere("jdk17-parallel-hdfs", "pig-replicated-join", [512, 896]),
    ...elsewhere("jdk17-g1-hdfs", "parquet-writer", [400, 768]),
    ...elsewhere("jdk8-parallel-hdfs", "streaming-dict", DEFAULT),
  ],
  hadoop2: [
    ...elsewhere("jdk8-parallel-hadoop2", "streaming-dict", [400, 768], [205, 256]),
    ...elsewhere("jdk8-parallel-hadoop2", "streaming-aggregate", DEFAULT),
    ...elsewhere("jdk8-parallel-hadoop2", "example-terasort", [400, 768]),
  ],
};
