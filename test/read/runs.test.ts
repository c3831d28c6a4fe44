import { describe, expect, it } from "vitest";
import { readRuns } from "../../src/read/index.ts";
import { errorOf, file, jhist, syslog, xml } from "./files.ts";

const MAP = "attempt_1_0001_m_000000_0";
const CONTAINER = "container_e07_1_0001_01_000002";
const GC = "[1.0s][info][gc] GC(0) Pause Young (Allocation Failure) 8M->3M(29M) 1.0ms\n";

const mapLog = (sortMB = 100, id = MAP) =>
  syslog(`MapTask: mapreduce.task.io.sort.mb: ${sortMB}`, `Task: Task '${id}' done.`);
const history = (jobName = "words", ...more: [string, object][]) =>
  jhist(
    ["AM_STARTED", { containerId: "container_e07_1_0001_01_000009", startTime: 1 }],
    ["JOB_SUBMITTED", { jobid: "job_1_0001", jobName }],
    ["JOB_INITED", { totalMaps: 4, totalReduces: 1, uberized: false }],
    ["MAP_ATTEMPT_STARTED", { attemptId: MAP, containerId: CONTAINER, startTime: 10 }],
    ...more,
    ["JOB_KILLED", { jobid: "job_1_0001", jobStatus: "KILLED" }],
  );
const read = (files: Record<string, string>) => readRuns(Object.entries(files).map(([name, text]) => file(name, text)));

describe("joining", () => {
  it("joins a history to logs in another folder, by attempt or container id", () => {
    const { runs, warnings } = read({
      "done/x": history(),
      "C:\\logs\\one\\syslog": mapLog(),
      [`gc/${CONTAINER}/stdout`]: GC,
      "gc/container_e07_1_0001_01_000009/stdout": GC,
    });
    expect(warnings).toEqual([]);
    expect(runs).toMatchObject([{ maps: 4, status: "KILLED", evidence: ["history", "task-log", "gc-log"] }]);
    expect(runs[0].attempts).toMatchObject([{ id: MAP, startMs: 10, log: { sortMB: 100 }, gc: { events: [{}] } }]);
  });

  it("keeps the history's verdict on a container kill, with the phase from the log", () => {
    const error = "Container is running beyond physical memory limits. java -Dpassword=hunter2";
    const { runs, warnings } = read({
      h: history("words", ["MAP_ATTEMPT_FAILED", { attemptId: MAP, finishTime: 20, error }]),
      [`${CONTAINER}/syslog`]: syslog("MapTask: mapreduce.task.io.sort.mb: 100"),
    });
    expect(runs[0].attempts).toMatchObject([{ status: "FAILED", failure: { kind: "physical-kill", phase: "map" } }]);
    expect(JSON.stringify([runs, warnings])).not.toContain("hunter2");
  });

  it("joins the logs of several nodes, and counts their tasks", () => {
    const { runs } = read({
      "node1/a/syslog": mapLog(),
      "node2/b/syslog": mapLog(100, "attempt_1_0001_m_000001_0"),
      "node2/c/syslog": mapLog(100, "attempt_1_0001_m_000001_1"),
    });
    expect(runs).toMatchObject([{ id: "job_1_0001", maps: 2, reduces: 0, status: null, attempts: { length: 3 } }]);
  });

  it("gives each of two runs with one id its own logs and configuration", () => {
    const { runs } = read({
      "a/logs/t/syslog": mapLog(1),
      "a/job_1_0001_conf.xml": xml({ side: "a" }),
      "b/done/h": history("second"),
      "b/done/job_1_0001_conf.xml": xml({ side: "b" }),
      "b/logs/t/syslog": mapLog(2),
    });
    expect(runs.map((run) => [run.name, run.attempts[0].log.sortMB, run.properties[0].value])).toEqual([
      ["second", 2, "b"],
      [null, 1, "a"],
    ]);
  });

  it("does not guess which of two runs some logs belong to", () => {
    const other = mapLog(3, "attempt_1_0001_m_000001_0");
    expect(read({ "a/syslog": mapLog(1), "b/syslog": mapLog(2), "c/syslog": other }).runs).toHaveLength(3);
  });

  it("tells apart logs that lie side by side, and joins a GC log by the id in its name", () => {
    const { runs, warnings } = readRuns([
      file("syslog", mapLog()),
      file("syslog", mapLog(100, "attempt_1_0001_m_000001_0")),
      file(`${MAP}.gc`, GC),
      file("gc.log", GC),
    ]);
    expect(runs[0].attempts.map((attempt) => "gc" in attempt)).toEqual([true, false]);
    expect(warnings).toEqual([expect.stringMatching(/^gc\.log: .*folder with that task's syslog/)]);
  });

  it("does not take the ApplicationMaster for a task", () => {
    const master = "2024-01-01 00:00:00,000 INFO [main] org.apache.hadoop.mapreduce.v2.app.MRAppMaster: Created\n";
    const files = { "am/syslog": master + mapLog(5), "am/stdout": GC };
    expect(read({ ...files, "t/syslog": mapLog() })).toMatchObject({ runs: [{ files: ["t/syslog"] }], warnings: [] });
    expect(errorOf(() => read(files)).message).toContain("ApplicationMaster");
  });
});

describe("configurations", () => {
  const twoJobs = { "a/t/syslog": mapLog(), "b/t/syslog": mapLog(100, "attempt_1_0002_m_000000_0") };
  const counts = (files) => read(files).runs.map((run) => run.properties.length);

  it("joins by the id in the name or the content, else by folder, else the only run", () => {
    expect(counts({ ...twoJobs, "a/job_1_0002_conf.xml": xml({ a: "1" }) })).toEqual([0, 1]);
    expect(counts({ ...twoJobs, "a/x": xml({ "mapreduce.job.dir": "/staging/job_1_0002" }) })).toEqual([0, 1]);
    expect(counts({ ...twoJobs, "a/x": xml({ "mapreduce.job.name": "words" }) })).toEqual([1, 0]);
    expect(counts({ "a/t/syslog": mapLog(), "z/job.xml": xml({ a: "1" }) })).toEqual([1]);
  });

  it("gives a site file's properties apart from the run's", () => {
    const result = read({ h: history(), "mapred-site.xml": xml({ a: "1" }) });
    expect(result).toMatchObject({ runs: [{ properties: [] }], siteProperties: [{ origin: "mapred-site.xml" }] });
  });

  it("does not let another job's configuration pass for the site's", () => {
    const conf = { "job_1_0009_conf.xml": xml({ a: "1" }) };
    expect(read({ h: history(), ...conf })).toMatchObject({ siteProperties: [], warnings: [expect.any(String)] });
    expect(read(conf).siteProperties).toHaveLength(1);
  });
});

describe("other files", () => {
  it("passes a saved profile through", () => {
    expect(read({ p: '{ "runs": [], "formatVersion": 1 }' }).savedProfiles).toEqual([
      { name: "p", json: { runs: [], formatVersion: 1 } },
    ]);
  });

  it("skips a container's usual files silently, and others with one warning", () => {
    const usual = { stderr: "", "prelaunch.out": "ok", "launch_container.sh": "#!/bin/bash", ".h.crc": "crc" };
    expect(read({ h: history(), ...usual }).warnings).toEqual([]);
    expect(read({ h: history(), a: "x", b: "x", c: "x", d: "x", e: "x" }).warnings).toEqual([
      expect.stringMatching(/^a, b, c and 2 more: not a Hadoop file/),
    ]);
  });

  it.each([
    ["", "empty-input", "empty"],
    ["name,size\n", "unknown-format", "not a Hadoop file"],
    ['Avro-Json\n{"type":"rec', "malformed-input", "cut short before"],
    ["Avro-Binary\n[]\n\u0002", "malformed-input", "cut short before"],
    ["<configuration><property><name>a", "malformed-input", "cut short before"],
    ['{"formatVersion": 1, "ru', "malformed-input", "Save it again"],
    [GC, "not-enough-evidence", "syslog"],
    [mapLog() + mapLog(1, "attempt_1_0001_m_000001_0"), "unsupported-version", "several tasks"],
  ])("refuses %j alone", (text, code, words) => {
    const error = errorOf(() => read({ "in/file": text }));
    expect(error).toMatchObject({ name: "HeapcastError", code, message: expect.stringMatching(/^in\/file: /) });
    expect(error.message).toContain(words);
  });

  it("reads a log with more entries than a call can have arguments", () => {
    const fetch = syslog("Fetcher: about to shuffle output of map x decomp: 2 len: 1 to MEMORY");
    const { runs } = read({ "t/syslog": syslog("ReduceTask: start") + fetch.repeat(150_000) });
    expect(runs[0].attempts[0].log.segments.length).toBe(150_000);
  });
});
