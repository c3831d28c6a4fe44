import { expect, it } from "vitest";
import { openFile } from "../../src/read/content.ts";
import { readGcLog } from "../../src/read/gc/index.ts";
import { readProperties, readRuns } from "../../src/read/index.ts";
import { readJhist } from "../../src/read/jhist.ts";
import { readJstat } from "../../src/read/jstat.ts";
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
    expect(readJhist(openFile(sharedFile(name))).events).toBe(expected.events);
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
  it.each(sharedCases(/^(jhist|site-xml)\/.*\.xml$/))("%s", (name, expected) => {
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

  it.each(sharedCases(/nodemanager|^console|^rest|^rumen|^history-v1\/(?!.*xml)/))("takes no task from %s", (name) => {
    const { runs, warnings } = readRuns([aTask, sharedFile(name)]);
    expect(runs.flatMap((run) => run.files)).toEqual([aTask.name]);
    expect(warnings).toHaveLength(1);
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

  it.each(sharedCases(/^jstat\/.*-gc(util|capacity)/))("asks for -gc in place of %s", (name) => {
    expect(besideTask(name).warnings).toEqual([expect.stringContaining("jstat -gc")]);
  });
});
