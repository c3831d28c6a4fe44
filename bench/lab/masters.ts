// How the ApplicationMaster grows with the tasks that wait, and with those that have finished.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { CLUSTER, LIGHT_JVM, NODES, RESOURCE_MANAGER } from "./cluster.ts";
import { readText } from "./measure.ts";
import { sampleSpec } from "./plan.ts";
import { findJvms } from "./process.ts";
import { appendRecord, readRecords } from "./records.ts";
import { dataFile, javaHome, LAB_HOME } from "./setup.ts";
import { jobIdIn, startJob } from "./whole-job.ts";

/** The heap is touched whole, so that the rest of resident memory is the JVM's own. */
const HEAP_MB = 600;
/** Each job's maps, and how many have finished at each reading. The job is killed after the last. */
const JOBS: [maps: number, finished: number[]][] = [
  [150, [10, 70, 140]],
  [1000, [2]],
  [10_000, [2]],
  [30_000, [2]],
];
const PATIENCE_MS = 900_000;

function finishedIn(raw: string): number {
  const job = jobIdIn(raw)?.replace("job_", "");
  const folder = (node: number): string =>
    join(CLUSTER, `node${node}/logs/application_${job}/container_${job}_01_000001`);
  const log = NODES.map((node) => readText(folder(node), "syslog")).join("");
  return log.match(/Num completed Tasks/g)?.length ?? 0;
}

async function watch(raw: string, maps: number, readings: number[]): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  for (const wanted of readings) {
    while (finishedIn(raw) < wanted) {
      if (Date.now() > deadline) throw new Error(`the job's maps do not finish: see ${raw}`);
      await sleep(500);
    }
    const { pid, memoryMB } = findJvms("MRAppMaster", jobIdIn(raw)!.replace("job", "container"))[0]!;
    const histogram = execFileSync(`${javaHome(8)}/bin/jmap`, ["-histo:live", String(pid)], { encoding: "utf8" });
    appendRecord("masters", {
      tasks: maps,
      finished: finishedIn(raw),
      liveMB: Math.round((100 * Number(/^Total\s+\d+\s+(\d+)/m.exec(histogram)![1])) / 2 ** 20) / 100,
      outsideHeapMB: Math.round(memoryMB.VmHWM! - HEAP_MB),
      reservedMB: Math.round(memoryMB.VmSize! - HEAP_MB),
    });
  }
}

export async function recordMasters(cluster: () => Promise<unknown>): Promise<void> {
  for (const [maps, readings] of JOBS) {
    const left = readings.slice(readRecords("masters").filter((record) => record.tasks === maps).length);
    if (left.length === 0) continue;
    await cluster();
    const sample = sampleSpec("edges", "jdk8-parallel", "job");
    const properties = {
      "yarn.app.mapreduce.am.command-opts": `-Xmx${HEAP_MB}m -Xms${HEAP_MB}m -XX:+AlwaysPreTouch`,
      "mapreduce.map.java.opts": LIGHT_JVM.join(" "),
    };
    const raw = join(LAB_HOME, "raw", `master-${maps}`);
    const spec = { ...sample, splitMB: sample.inputMB / maps, sortMB: 8, reducers: 1, properties };
    const client = startJob(spec, raw, dataFile("edges", "sample"));
    try {
      await watch(raw, maps, left);
    } finally {
      const state = `${RESOURCE_MANAGER}/apps/${jobIdIn(raw)?.replace("job", "application")}/state?user.name=root`;
      await fetch(state, {
        method: "PUT",
        headers: { "Content-Type": "application/json" },
        body: '{"state":"KILLED"}',
      });
      await client.ended;
    }
  }
}
