import { expect, test } from "vitest";
import { readProfile } from "../../src/index.ts";
import { classifyFailure } from "../../src/read/failures/failure.ts";
import { readIncidents } from "../../src/read/failures/incidents.ts";
import { file, fixtureFiles, textOf } from "./files.ts";

const MAP_JOIN = "org.apache.hadoop.hive.ql.exec.mapjoin.MapJoinMemoryExhaustionError: Processing rows: 200000";

test.each([
  [MAP_JOIN, "heap-error", "heap"],
  ["java.lang.OutOfMemoryError\nContainer killed by the ApplicationMaster.", "heap-error", "heap"],
  ["java.lang.OutOfMemoryError at java.util.Arrays.copyOf(Arrays.java:3332)", "heap-error", "heap"],
  [String.raw`java.lang.OutOfMemoryError\n\tat java.util.Arrays.copyOf(Arrays.java:3332)`, "heap-error", "heap"],
  [
    'Exception: java.lang.OutOfMemoryError thrown from the UncaughtExceptionHandler in thread "main"',
    "heap-error",
    "heap",
  ],
  ["Error: Java heap\n  space", "heap-error", "heap"],
  ["error: gc overhead limit\nexceeded", "gc-overhead", "heap"],
  ["is running 4096B beyond the \u2018PHYSICAL\u2019 memory\nlimit.", "physical-kill", "physical-kill"],
  ["is running beyond\nmemory-limits.", "virtual-kill", "virtual-kill"],
  ["java.lang.OutOfMemoryError: Metaspace", "other", "area-limit"],
  ["exec java -Xmx820m -XX:+HeapDumpOnOutOfMemoryError", "other", undefined],
])("a profile and a diagnosis agree on %j", (text, failure, incident) => {
  expect([classifyFailure(text).kind, readIncidents("paste", text)[0]?.kind]).toEqual([failure, incident]);
});

test("a map join that ran out of heap is a heap error in the profile", async () => {
  const history = textOf(fixtureFiles("read").find(({ name }) => name.endsWith("history-2.x.jhist")));
  const { runs } = await readProfile([file("a.jhist", history.replace(/Container \[pid[^"]*/, MAP_JOIN))]);
  expect(runs[0].tasks[0].failure.kind).toBe("heap-error");
});
