// Which runs of the programs the corpus holds, in rounds.
import type { RunSpec } from "./records.ts";
import { PROGRAM_NAMES, PROGRAMS, type ProgramName } from "./table.ts";

/** -Xmx and the container, in MB. */
type Memory = [xmxMB: number, containerMB: number];
/** What Hadoop 3 gives a task when nothing is set. */
const DEFAULT: Memory = [820, 1024];
const PAGES_MB = 4;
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
  const pagesMB = PROGRAMS[program].pages === "split" ? { pagesMB: 1 } : {};
  return big(program, 1, [2, 2], DEFAULT, DEFAULT, { set: "sample", ...pagesMB, ...changes });
}

export const ROUNDS: Record<string, RunSpec[]> = {
  samples: [
    ...PROGRAM_NAMES.map((program) => sample(program)),
    sample("hive-orc-insert", { sampleMB: 2, more: undefined }),
  ],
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
};
