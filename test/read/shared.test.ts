import { expect, it } from "vitest";
import { readProperties, readRuns } from "../../src/read/index.ts";
import { ByteStream } from "../../src/read/io/stream.ts";
import { readGcLog } from "../../src/read/jvm/gc/index.ts";
import { readJstat } from "../../src/read/jvm/jstat.ts";
import { readJhist } from "../../src/read/mapreduce/jhist.ts";
import { readNodeLog } from "../../src/read/yarn/node-log.ts";
import { describeShared, sharedCases, sharedFile } from "../shared-files.ts";
import { file, syslog, textOf } from "./files.ts";

const largest = (values: number[]) => (values.length > 0 ? Math.max(...values) : null);
const aTask = file("task/syslog", syslog("Task: Task 'attempt_1_0001_m_000000_0' done."));
const besideTask = (name: string) => readRuns([aTask, { ...sharedFile(name), name: "task/other" }]);

describeShared("real history files", () => {
  it.each(sharedCases(/\.jhist$/))("%s", (name, expected) => {
    const { runs, warnings } = readRuns([sharedFile(name)]);
    const [run] = runs;
    const { jobId: id, jobName, status, maps, reduces } = expected;
    expect(run).toMatchObject({ id, name: jobName, status, maps, reduces });
    expect(run.counters).toMatchObject(expected.totalCounters ?? {});
    expect(run.hadoop.value).toBe(expected.format === "Avro-Binary" ? 3 : 2);
    expect(readJhist(new ByteStream(sharedFile(name))).events).toBe(expected.events);
    expect(warnings).toHaveLength(status === null ? 1 : 0);

    const withStatus = (wanted: string) => run.attempts.filter((attempt) => attempt.status === wanted);
    expect(withStatus("FAILED")).toHaveLength(expected.failedAttempts);
    expect(withStatus("KILLED")).toHaveLength(expected.killedAttempts);
    for (const [kind, tasks, peaks] of [
      ["map", expected.succeededMaps, expected.maxPerMap],
      ["reduce", expected.succeededReduces, expected.maxPerReduce],
    ]) {
      // A map whose output is lost is marked as failed after it has finished.
      const finished = run.attempts.filter((a) => a.kind === kind && (a.status === "SUCCEEDED" || a.mapFinishMs));
      expect(new Set(finished.map((attempt) => attempt.taskIndex)).size).toBe(tasks);
      for (const [counter, peak] of Object.entries(peaks)) {
        expect(largest(finished.map((attempt) => attempt.counters[counter]))).toBe(peak);
      }
    }
  });

  it("reads a binary history cut at any point", () => {
    const { name, bytes } = sharedFile("jhist/hadoop-3-binary/job_1600414350860_0001.jhist");
    for (let length = 9000; length < bytes.length; length += 211) {
      const { runs, warnings } = readRuns([{ name, bytes: bytes.subarray(0, length) }]);
      expect(runs[0].name).toBe("word count");
      expect(warnings).toEqual([expect.stringContaining("cut short")]);
    }
  });
});

describeShared("real XML files", () => {
  it.each(sharedCases(/\.xml$/))("%s", (name, expected) => {
    const properties = readProperties(sharedFile(name));
    expect(properties).toHaveLength(expected.propertyElements);
    expect(properties.filter((property) => property.final)).toHaveLength(expected.finalProperties);
    expect(Object.fromEntries(properties.map((each) => [each.name, each.value]))).toMatchObject(expected.rawValues);
  });
});

describeShared("real task logs", () => {
  it.each(sharedCases(/^task-log\/.*syslog/))("%s", (name, expected) => {
    const [{ id, log }] = readRuns([sharedFile(name)]).runs[0].attempts;
    const inMemory = log.segments.filter((segment) => segment.destination === "memory");
    expect(id).toBe(expected.attemptId);
    expect(log.sortMB).toBe(expected.sortMb ?? null);
    expect(log.softLimitBytes).toBe(expected.softLimit ?? null);
    expect(log.finishedSpills).toBe(expected.finishedSpills);
    expect(log.shuffleLimits?.memoryLimitBytes).toBe(expected.memoryLimit);
    expect(log.maxUsedMemoryBytes).toBe(expected.maxUsedMemory ?? null);
    expect(inMemory).toHaveLength(expected.inMemoryMapOutputs);
    expect(inMemory.reduce((sum, segment) => sum + segment.rawBytes, 0)).toBe(expected.inMemoryMapOutputBytes);
    expect(log.counters).toMatchObject(expected.finalCounters ?? {});
  });

  it("joins syslog and syslog.shuffle, and finds the versions", () => {
    const { runs, warnings } = readRuns(sharedCases(/^task-log\/emr/).map(([name]) => sharedFile(name)));
    expect(warnings).toEqual([]);
    expect(runs).toMatchObject([{ maps: 1, reduces: 1, hadoop: { value: 3 }, jdk: { value: 11 } }]);
    expect(runs[0].attempts[1].log).toMatchObject({ codec: "snappy", segments: [{ compressedBytes: 25696 }] });
  });

  it.each(sharedCases(/nodemanager/))("%s", (name, expected) => {
    const peaks = [...readNodeLog(textOf(sharedFile(name)))].map(([id, { rssBytes }]) => [id, rssBytes]);
    expect(Object.fromEntries(peaks)).toEqual(expected.peakPhysicalBytesByContainer);
  });
});

describeShared("real consoles, traces and replies", () => {
  const runsIn = (...names: string[]) => {
    const { runs, warnings } = readRuns(names.map(sharedFile));
    expect(warnings).toEqual([]);
    return runs;
  };
  const succeeded = (run, kind) => run.attempts.filter((each) => each.kind === kind && each.status === "SUCCEEDED");
  function expectJob(run, { jobId: id, maps, reduces, maxPerMap, maxPerReduce }) {
    expect(run).toMatchObject({ id, status: "SUCCEEDED", maps, reduces });
    for (const [kind, peaks] of Object.entries({ map: maxPerMap, reduce: maxPerReduce })) {
      for (const [counter, peak] of Object.entries(peaks)) {
        expect(largest(succeeded(run, kind).flatMap(({ counters }) => counters[counter] ?? []))).toBe(peak);
      }
    }
  }

  it.each(sharedCases(/^console/))("%s", (name, { jobs: [job] }) => {
    const launched = { TOTAL_LAUNCHED_MAPS: job.launchedMaps, TOTAL_LAUNCHED_REDUCES: job.launchedReduces };
    const maps = job.splits ?? job.launchedMaps;
    expect(runsIn(name)).toMatchObject([
      { id: job.jobId, status: "SUCCEEDED", maps, counters: { ...job.totalCounters, ...launched } },
    ]);
  });

  it.each(sharedCases(/^history-v1\/(?!.*xml)/))("%s", (name, expected) => {
    const [run] = runsIn(name);
    expectJob(run, expected);
    expect(run).toMatchObject({ counters: expected.totalCounters, hadoop: { value: 1 } });
    expect([succeeded(run, "map").length, succeeded(run, "reduce").length]).toEqual([
      expected.succeededMaps,
      expected.succeededReduces,
    ]);
  });

  it.each(sharedCases(/^rumen/))("%s", (name, { jobs }) => {
    const runs = runsIn(name);
    expect(runs.map((run) => run.name)).toEqual(jobs.map((job) => job.jobName));
    for (const [at, job] of jobs.entries()) {
      expectJob(runs[at], job);
      const { MAP_OUTPUT_BYTES, MAP_OUTPUT_RECORDS, REDUCE_SHUFFLE_BYTES, SPILLED_RECORDS } = runs[at].counters;
      const sums = [MAP_OUTPUT_BYTES, MAP_OUTPUT_RECORDS, REDUCE_SHUFFLE_BYTES, SPILLED_RECORDS];
      expect(sums.map((sum) => sum ?? null)).toEqual(Object.values(job.sumOverSuccessfulAttempts));
    }
  });

  it("joins a job's replies", () => {
    const replies = Object.fromEntries(sharedCases(/^rest/).map(([, expected]) => [expected.root, expected]));
    const { jobId: id, status, maps, reduces } = replies.job;
    const { attemptId, counters } = replies.jobTaskAttemptCounters;
    expect(runsIn(...sharedCases(/^rest/).map(([name]) => name))).toMatchObject([
      {
        id,
        status,
        maps,
        reduces,
        counters: replies.jobCounters.totalCounters,
        attempts: [{ id: attemptId, kind: "map", counters }, { kind: "reduce" }],
      },
    ]);
  });
});

describeShared("real GC logs", () => {
  it.each(sharedCases(/^gc-log\//))("%s", (name, expected) => {
    const { runs, warnings } = besideTask(name);
    const events = runs[0].attempts[0].gc.events.filter(({ kind }) => kind !== "remark" && kind !== "cleanup");
    expect(warnings).toEqual([]);
    expect(events).toHaveLength(expected.collections);
    expect(events.filter((event) => event.kind === "full")).toHaveLength(expected.fullCollections);
    expect(largest(events.map((event) => event.heapBeforeBytes))).toBe(expected.peakHeapBeforeGcBytes);
    expect(largest(events.map((event) => event.heapAfterBytes))).toBe(expected.peakHeapAfterGcBytes);
    for (const event of events) {
      expect([event.uptimeSeconds ?? event.wallMs, event.pauseSeconds, event.oldAfterBytes]).not.toContain(null);
    }
  });

  it.each([
    ["932_def.par.wd.nt.log", "parallel", 6],
    ["ParallelGC.log", "parallel", 16],
    ["g1.details.cause.log", "g1", 7],
    ["jvm-gc-10Nov2022.log", "g1", 11],
    ["parnew.details.tenuring.cause.18020.log", "cms", 8],
    ["serial180.log", "serial", 8],
    ["yarn-container-stdout.gz", "cms", 8],
  ])("finds the collector and JDK of %s", (name, collector, jdk) => {
    expect(readGcLog(textOf(sharedFile(`gc-log/${name}`))).gc).toMatchObject({ collector, jdk });
  });
});

describeShared("real jstat output", () => {
  it.each(sharedCases(/^jstat\/.*-gc[.-]/))("%s", (name, expected) => {
    const { rows } = readJstat(textOf(sharedFile(name))).jstat;
    const heapBytes = rows.map((row) => row.edenUsedBytes + row.survivorUsedBytes + row.oldUsedBytes);
    expect(rows).toHaveLength(expected.samples);
    expect(largest(heapBytes) / 1024).toBeCloseTo(expected.peakHeapUsedKiB, 1);
    expect(largest(rows.map((row) => row.oldUsedBytes)) / 1024).toBeCloseTo(expected.peakOldUsedKiB, 1);
    expect(rows.at(-1)).toMatchObject({ youngCollections: expected.lastYGC, fullCollections: expected.lastFGC });
  });

  it.each(sharedCases(/^jstat\/.*-gc(util|capacity)/))("%s, which needs the other", (name, expected) => {
    const { shares, capacities } = readJstat(textOf(sharedFile(name)));
    const rows = [...shares, ...capacities];
    expect(rows).toHaveLength(expected.samples);
    expect(rows.at(-1)).toMatchObject({ YGC: expected.lastYGC, FGC: expected.lastFGC });
    expect(largest(shares.map((row) => row.O))).toBe(expected.peakOldPercent ?? null);
    expect(besideTask(name).warnings).toEqual([expect.stringContaining("both -gcutil and -gccapacity")]);
  });
});
