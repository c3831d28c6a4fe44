import { describe, expect, it } from "vitest";
import { readRuns } from "../../src/read/index.ts";
import { fixtureFiles } from "./files.ts";

const K = 1024;
const M = K * K;
const parallel = fixtureFiles("pilot/words-jdk8-parallel");
const g1 = fixtureFiles("pilot/words-jdk17-g1");
const history = fixtureFiles("read").find(({ name }) => name.endsWith("wordcount-binary.jhist.gz"));

describe("Hadoop 3.4 on JDK 8 with Parallel", () => {
  const { runs, warnings } = readRuns(parallel);
  const [map, , reducer] = runs[0].attempts;

  it("is one run, from logs alone", () => {
    expect(warnings).toEqual([]);
    expect(runs).toMatchObject([{ name: "words", maps: 2, reduces: 2, hadoop: { value: 3 }, jdk: { value: 8 } }]);
    expect(runs[0].evidence).toEqual(["configuration", "task-log", "gc-log", "jstat"]);
  });

  it("sums the counters, and takes the largest of a peak", () => {
    const { counters, attempts } = runs[0];
    const peaks = attempts.map((attempt) => attempt.counters.MAP_PHYSICAL_MEMORY_BYTES_MAX ?? 0);
    expect(counters.REDUCE_INPUT_GROUPS).toBe(685_814 + attempts[3].counters.REDUCE_INPUT_GROUPS);
    expect(counters.MAP_PHYSICAL_MEMORY_BYTES_MAX).toBe(Math.max(...peaks));
  });

  it("has spills that add up to the map's output", () => {
    const total = (field: string) => map.log.spills.reduce((sum, spill) => sum + spill[field], 0);
    expect([total("records"), total("dataBytes")]).toEqual([7_578_960, 68_060_106]);
    expect(map.log).toMatchObject({ splitBytes: 64 * M, partitionMerges: [{ segments: 3, bytes: 8_010_309 }, {}] });
  });

  it("starts reduce() at the last merge pass, not at the one to disk", () => {
    expect(new Date(reducer.log.reduceStartMs).toISOString()).toBe("2026-12-25T08:52:37.954Z");
  });

  it("has the GC log's header and exit summary", () => {
    expect(reducer.gc).toMatchObject({
      collector: "parallel",
      initialHeapBytes: 394_899_008,
      maxHeapBytes: 1000 * M,
      machineMemoryBytes: 24_681_188 * K,
      exit: {
        edenUsedBytes: 0xf60222f0 - 0xeb300000,
        youngUsedBytes: 180_408 * K,
        oldUsedBytes: 24 * K,
        heapCapacityBytes: 468_480 * K,
        metaspaceCommittedBytes: 16_640 * K,
      },
    });
  });
});

describe("Hadoop 3.4 on JDK 17 with G1", () => {
  const { gc } = readRuns(g1).runs[0].attempts[2];

  it("has the header and exit summary", () => {
    expect(gc).toMatchObject({ collector: "g1", jdk: 17, cpus: 2, regionBytes: M, machineMemoryBytes: 24_102 * M });
    expect(gc.exit).toMatchObject({ uptimeSeconds: 7.308, youngUsedBytes: 165 * M, edenUsedBytes: 163 * M });
  });

  it("turns regions into bytes", () => {
    expect(gc.events[2]).toMatchObject({
      uptimeSeconds: 4.441,
      youngBeforeBytes: 26 * M,
      oldBeforeBytes: 19 * M,
      edenCapacityBytes: 89 * M,
      humongousBeforeBytes: 17 * M,
      humongousAfterBytes: 5 * M,
    });
  });
});

describe("several recordings at once", () => {
  it("keeps two runs with one job id apart", () => {
    const { runs } = readRuns([...parallel, ...g1]);
    expect(runs).toEqual([readRuns(parallel).runs[0], readRuns(g1).runs[0]]);
  });

  it("counts a file once, however often and wherever it is given", () => {
    const copies = g1.map(({ name, bytes }) => ({ name: `copy/${name}`, bytes }));
    expect(readRuns([...g1, ...g1, ...copies, history, history])).toEqual(readRuns([...g1, history]));
  });
});

describe("a binary history from Hadoop 3.4", () => {
  it("has the totals that the job printed, and its attempts' times", () => {
    const [run] = readRuns([history]).runs;
    expect(run).toMatchObject({ name: "wordcount", status: "SUCCEEDED", maps: 2, reduces: 2, uber: false });
    expect(run.counters).toMatchObject({
      MAP_OUTPUT_BYTES: 76835974,
      REDUCE_INPUT_GROUPS: 737718,
    });
    const { startMs, shuffleFinishMs, sortFinishMs, finishMs, physMemKbytes } = run.attempts[2];
    expect(startMs < shuffleFinishMs && shuffleFinishMs <= sortFinishMs && sortFinishMs < finishMs).toBe(true);
    expect(physMemKbytes).toHaveLength(12);
  });
});
