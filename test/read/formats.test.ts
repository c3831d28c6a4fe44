// The formats that the lab's Hadoop does not write, from the fixtures in test/fixtures/read.
import { describe, expect, test } from "vitest";
import { readRuns } from "../../src/read/index.ts";
import { readGcLog } from "../../src/read/jvm/gc/index.ts";
import { combineJstat, readJstat } from "../../src/read/jvm/jstat.ts";
import { readNodeLog } from "../../src/read/yarn/node-log.ts";
import { fixtureFiles, textOf } from "./files.ts";

const MB = 2 ** 20;
const START_MS = 1_357_000_000_000;
const fixture = (name) => fixtureFiles("read").find((each) => each.name === `read/${name}`);

function runsIn(name) {
  const { runs, warnings } = readRuns([fixture(name)]);
  expect(warnings).toEqual([]);
  return runs;
}

describe("histories", () => {
  test("a JobTracker's of 1.2, without its set-up task or the user's counters", () => {
    const [run] = runsIn("jobtracker-1.2.txt");
    expect(run).toMatchObject({
      name: 'orders "2013" v1.2',
      status: "SUCCEEDED",
      maps: 2,
      reduces: 1,
      hadoop: { value: 1 },
    });
    expect(run.counters).toEqual({ MAP_OUTPUT_RECORDS: 1000, MAP_OUTPUT_BYTES: 100_000, REDUCE_INPUT_RECORDS: 1000 });
    expect(run.attempts).toMatchObject([
      { startMs: START_MS + 1000, finishMs: START_MS + 5000, counters: { MAP_OUTPUT_BYTES: 60_000 } },
      { status: "FAILED", failure: { kind: "heap-error", phase: "sort-buffer" } },
      { id: "attempt_201301010000_0007_m_000001_1", status: "SUCCEEDED", counters: { MAP_OUTPUT_RECORDS: 400 } },
      { kind: "reduce", shuffleFinishMs: START_MS + 7000, sortFinishMs: START_MS + 7500 },
    ]);
  });

  test("a JobTracker's of 0.18, whose counters are the task's and go by their labels", () => {
    const counters = { HDFS_BYTES_READ: 70_000, FILE_BYTES_WRITTEN: 95_000, MAP_OUTPUT_RECORDS: 900 };
    expect(runsIn("jobtracker-0.18.txt")).toMatchObject([
      { status: "SUCCEEDED", maps: 1, reduces: 0, counters, attempts: [{ finishMs: 1_220_227_204_000, counters }] },
    ]);
  });

  test("a Rumen trace of two jobs, in which a quarter of the maps' records reached the reducer", () => {
    const [first, second] = runsIn("rumen.txt");
    expect(first).toMatchObject({ name: "orders", status: "SUCCEEDED", maps: 2, reduces: 1 });
    expect(first.properties).toMatchObject([{ name: "io.sort.mb", value: "50" }]);
    expect(first.attempts.map(({ counters }) => counters)).toEqual([
      {
        MAP_OUTPUT_RECORDS: 600,
        COMBINE_INPUT_RECORDS: 600,
        COMBINE_OUTPUT_RECORDS: 150,
        PHYSICAL_MEMORY_BYTES: 200 * MB,
      },
      { MAP_OUTPUT_RECORDS: 400, COMBINE_INPUT_RECORDS: 400, COMBINE_OUTPUT_RECORDS: 100 },
      { REDUCE_INPUT_RECORDS: 250 },
    ]);
    expect(first.attempts[2]).toMatchObject({ shuffleFinishMs: START_MS + 3000, sortFinishMs: null });
    expect(second).toMatchObject({
      id: "job_201301010000_0008",
      status: "FAILED",
      attempts: [{ failure: { kind: "other" } }],
    });
  });

  test("Hadoop 2's JSON, with a failed and a killed attempt", () => {
    const [run] = runsIn("history-2.x.jhist");
    expect(run).toMatchObject({ name: "orders", status: "SUCCEEDED", maps: 1, hadoop: { value: 2 } });
    expect(run.attempts).toMatchObject([
      { containerId: "container_1400000000000_0005_01_000002", failure: { kind: "physical-kill" } },
      { status: "KILLED", failure: null },
      { mapFinishMs: 1_400_000_007_000, counters: { MAP_OUTPUT_RECORDS: 900 }, physMemKbytes: [1000, 2000] },
    ]);
  });

  test("a History Server's replies among prompts, where a list of one is its item", () => {
    const attempts = [
      { kind: "map", counters: { SPILLED_RECORDS: 900 } },
      { kind: "reduce", status: "SUCCEEDED" },
    ];
    expect(runsIn("replies-2.x.txt")).toMatchObject([
      { name: "orders", maps: 1, reduces: 1, counters: { SPILLED_RECORDS: 1800 }, attempts },
    ]);
  });
});

describe("logs", () => {
  test("Hadoop 1's console", () => {
    const counters = { HDFS_BYTES_READ: 70_000, MAP_OUTPUT_RECORDS: 1000, SPILLED_RECORDS: 2000 };
    expect(runsIn("console-1.2.txt")).toMatchObject([
      { id: "job_201301010000_0007", status: "SUCCEEDED", maps: 2, reduces: 1, counters, hadoop: { value: 1 } },
    ]);
  });

  test("Hadoop 2's console, where more tasks were launched than the job had", () => {
    const attempts = [{ taskIndex: 1, failure: { kind: "gc-overhead" } }];
    expect(runsIn("console-2.x.txt")).toMatchObject([
      { status: "SUCCEEDED", maps: 3, reduces: 2, counters: { MB_MILLIS_MAPS: 4_096_000 }, attempts },
    ]);
  });

  test("EMR's task log, with the thread after the logger", () => {
    const log = {
      splitBytes: 5000,
      unsplittable: true,
      sortMB: 200,
      softLimitBytes: 160 * MB,
      finishedSpills: 1,
      codec: "snappy",
    };
    expect(runsIn("syslog-emr.txt")[0].attempts).toMatchObject([{ status: "SUCCEEDED", log }]);
  });

  test("Hadoop 2's NodeManager", () => {
    expect([...readNodeLog(textOf(fixture("nodemanager-2.x.txt"))).values()]).toEqual([
      { rssBytes: 300.5 * MB, vmemBytes: 2048 * MB, failure: null },
      { rssBytes: 1536 * MB, vmemBytes: 2048 * MB, failure: { kind: "physical-kill", phase: null } },
    ]);
  });

  test.each([
    ["parallel", 6],
    ["g1", 7],
    ["cms", 8],
    ["serial", 8],
    ["g1", 11],
  ])("the same two pauses under %s on JDK %i", (collector, jdk) => {
    const { gc, cutShort } = readGcLog(textOf(fixture(`gc-jdk${jdk}-${collector}.txt`)));
    expect({ ...gc, cutShort }).toMatchObject({ collector, jdk, cutShort: false });
    expect(gc.events).toMatchObject([
      {
        kind: "young",
        uptimeSeconds: 1,
        pauseSeconds: 0.01,
        heapBeforeBytes: 16 * MB,
        heapAfterBytes: 4 * MB,
        oldAfterBytes: 2 * MB,
      },
      {
        kind: "full",
        uptimeSeconds: 2,
        pauseSeconds: 0.05,
        heapBeforeBytes: 4 * MB,
        heapAfterBytes: 3 * MB,
        oldAfterBytes: 3 * MB,
      },
    ]);
  });

  test("JDK 7's jstat -gcutil with -gccapacity", () => {
    expect(combineJstat([readJstat(textOf(fixture("jstat-jdk7.txt")))]).rows).toMatchObject([
      {
        edenUsedBytes: 4 * MB,
        survivorUsedBytes: MB,
        oldUsedBytes: 4 * MB,
        metaspaceUsedBytes: 8 * MB,
        youngCollections: 1,
      },
    ]);
  });
});
