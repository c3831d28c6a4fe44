import { describe, expect, it } from "vitest";
import { combineGcLogs, isGcLog, readGcLog } from "../../src/read/jvm/gc/index.ts";

const K = 1024;
const M = K * K;

function read(...lines: string[]) {
  const text = `${lines.join("\n")}\n`;
  expect(isGcLog(text)).toBe(true);
  return readGcLog(text).gc;
}

describe("JDK 6 to 8", () => {
  it("reads decimal commas, both stamps and the task's output in between", () => {
    const { events } = read(
      "counting [GC words]",
      "done2024-01-01T10:00:00.500+0200: 1,250: [GC (Allocation Failure) ",
      "Desired survivor size 11010048 bytes, new threshold 7 (max 15)",
      "[PSYoungGen: 600K->100K(700K)] 900K->450K(2000K), 0,0250 secs] [Times: user=0,02 sys=0,13, real=0,03 secs] ",
    );
    expect(events).toMatchObject([
      {
        kind: "young",
        uptimeSeconds: 1.25,
        wallMs: Date.UTC(2024, 0, 1, 10, 0, 0, 500),
        cause: "Allocation Failure",
        pauseSeconds: 0.025,
        youngCapacityBytes: 700 * K,
        survivorAfterBytes: 100 * K,
        oldBeforeBytes: 300 * K,
        oldAfterBytes: 350 * K,
      },
    ]);
  });

  it("reads a young pause that goes on to collect old", () => {
    const { events, collector } = read(
      "5.000: [GC (Allocation Failure) 5.000: [ParNew (promotion failed): 9000K->9000K(9000K), 0.1 secs]5.100: " +
        "[CMS5.200: [CMS-concurrent-mark: 0.1/0.2 secs] [Times: user=0.1 sys=0.0, real=0.2 secs] ",
      " (concurrent mode failure): 19000K->7000K(20000K), 0.9 secs] 27000K->7000K(29000K), " +
        "[Metaspace: 5K->5K(9K)], 1.0 secs]",
    );
    expect(collector).toBe("cms");
    expect(events).toMatchObject([
      { pauseSeconds: 1, youngAfterBytes: 0, oldBeforeBytes: 18_000 * K, oldAfterBytes: 7000 * K },
    ]);
  });

  it("reads G1's details, past a concurrent phase", () => {
    const { events } = read(
      "2.000: [GC pause (G1 Evacuation Pause) (mixed)2.001: [GC concurrent-mark-end, 0.5 secs]",
      ", 0.0100 secs]",
      "      [GC Worker Start (ms): Min: 1.0]",
      "   [Eden: 20.0M(20.0M)->0.0B(30.0M) Survivors: 1024.0K->2048.0K Heap: 121.0M(256.0M)->52.0M(256.0M)]",
    );
    expect(events).toMatchObject([
      { kind: "mixed", pauseSeconds: 0.01, edenCapacityBytes: 30 * M, oldBeforeBytes: 100 * M, oldAfterBytes: 50 * M },
    ]);
  });

  it("reads -verbose:gc, which has no generations or stamps", () => {
    expect(read("[Full GC (System.gc())  900K->400K(2000K), 0.5 secs]").events).toMatchObject([
      { kind: "full", cause: "System.gc()", uptimeSeconds: null, heapAfterBytes: 400 * K, oldAfterBytes: null },
    ]);
  });

  it("keeps only the memory flags of a log with no collection", () => {
    const gc = read(
      "CommandLine flags: -XX:MaxHeapSize=1048576 -XX:OnError=mail -p hunter2 -XX:+PrintGC -XX:+UseSerialGC ",
    );
    expect(gc).toMatchObject({ collector: "serial", maxHeapBytes: M, events: [], exit: null });
    expect(gc.flags).toEqual(["-XX:MaxHeapSize=1048576", "-XX:+UseSerialGC"]);
  });

  it("does not take PrintHeapAtGC's blocks for the exit summary", () => {
    const block = [" PSYoungGen      total 10K, used 5K", " ParOldGen       total 20K, used 1K"];
    const pause = "1.000: [GC 9K->6K(30K), 0.1 secs]";
    expect(read(pause, "Heap after GC invocations=1 (full 0):", ...block).exit).toBeNull();
    expect(read("Heap", ...block).exit).toMatchObject({ heapUsedBytes: 6 * K, heapCapacityBytes: 30 * K });
  });
});

describe("unified logs", () => {
  const PAUSE = "GC(0) Pause Young (Normal) (G1 Evacuation Pause) 24M->4M(256M) 500.000ms";

  it.each([
    ["", null, null],
    ["[2.500s][info][gc] ", 2, null],
    ["[2,500s] ", 2, null],
    ["[2500ms][4242][17][info ][gc   ] ", 2, null],
    ["[2500000000ns] ", 2, null],
    ["[1704067201500ms][2500ms] ", 2, Date.UTC(2024, 0, 1, 0, 0, 1)],
    ["[2024-01-01T00:00:01.500-0800][host] ", null, Date.UTC(2024, 0, 1, 0, 0, 1)],
    ["unfinished output[2.500s][info][gc] ", 2, null],
  ])("dates the start of a pause behind %j", (decorators, uptimeSeconds, wallMs) => {
    expect(read(decorators + PAUSE).events).toMatchObject([
      { kind: "young", cause: "G1 Evacuation Pause", pauseSeconds: 0.5, uptimeSeconds, wallMs },
    ]);
  });

  it.each([
    ["Young (Mixed) (G1 Evacuation Pause)", "mixed"],
    ["Young (Prepare Mixed) (G1 Evacuation Pause)", "young"],
    ["Initial Mark (G1 Humongous Allocation)", "young"],
    ["Full (System.gc())", "full"],
    ["Remark", "remark"],
    ["Cleanup", "cleanup"],
    ["Initial Mark", undefined],
  ])("takes Pause %s for %s", (title, kind) => {
    expect(read(`[1.0s] GC(3) Pause ${title} 9M->4M(20M) 1.0ms`).events[0]?.kind).toBe(kind);
  });

  it("works out G1's region size where no header gives it", () => {
    const regions = ["Eden regions: 4->0(9)", "Survivor regions: 0->1(2)", "Humongous regions: 2->0"];
    expect(read(...regions.map((line) => `GC(0) ${line}`), PAUSE)).toMatchObject({
      regionBytes: 4 * M,
      events: [
        { youngBeforeBytes: 16 * M, oldBeforeBytes: 8 * M, edenCapacityBytes: 36 * M, humongousBeforeBytes: 8 * M },
      ],
    });
  });

  it("reads Serial's generations", () => {
    const { events, collector } = read(
      "[1.0s] GC(0) Pause Young (Allocation Failure)",
      "[1.2s] GC(0) DefNew: 8192K(9216K)->1024K(9216K) Eden: 8192K(8192K)->0K(8192K) From: 0K(1024K)->1024K(1024K)",
      "[1.2s] GC(0) Tenured: 0K(20480K)->2100K(20480K)",
      "[1.2s] GC(0) Pause Young (Allocation Failure) 8M->3M(29M) 150.0ms",
    );
    expect(collector).toBe("serial");
    expect(events).toMatchObject([
      {
        uptimeSeconds: 1,
        youngAfterBytes: M,
        youngCapacityBytes: 9 * M,
        edenCapacityBytes: 8 * M,
        oldAfterBytes: 2100 * K,
      },
    ]);
  });

  it("chains rotated files and counts a second copy once", () => {
    const part = (...seconds: number[]) => read(...seconds.map((second) => `[${second}.500s] ${PAUSE}`));
    const { events } = combineGcLogs([part(5, 6, 7), part(1, 2), part(5, 6), part(9)]);
    expect(events.map((event) => event.uptimeSeconds)).toEqual([1, 2, 5, 6, 7, 9]);
  });
});
