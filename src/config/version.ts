import type { PropertyRecord } from "../model/files.ts";
import type { HadoopVersion, Hint } from "../model/platform.ts";

/** In the default files of Hadoop 3 and of no 2.x release. */
const HADOOP_3_NAMES = ["mapreduce.job.heap.memory-mb.ratio", "dfs.namenode.ec.system.default.policy"];
/** In the default files of Hadoop 1 only, or written only by its JobTracker. */
const HADOOP_1_NAMES = [
  "io.sort.record.percent",
  "mapred.job.tracker.http.address",
  "mapred.task.tracker.http.address",
];

/** The major version that a job's whole XML shows. Null for one that lists only what its author set. */
export function guessHadoopVersion(records: readonly PropertyRecord[]): Hint<HadoopVersion> | null {
  const byName = new Map(records.map((record) => [record.name, record]));
  const first = (names: string[]): PropertyRecord | undefined => names.map((name) => byName.get(name)).find(Boolean);
  const hint = (value: HadoopVersion, { name, origin }: PropertyRecord): Hint<HadoopVersion> => ({
    value,
    origin: `${name} in ${origin}`,
  });

  const third = first(HADOOP_3_NAMES);
  if (third) return hint(3, third);

  // An absence counts only in a file that lists the defaults. Nobody sets both of these by hand.
  const yarnDefaults = [
    "yarn.app.mapreduce.am.job.task.listener.thread-count",
    "mapreduce.reduce.shuffle.read.timeout",
  ];
  const listed = byName.get("mapreduce.task.io.sort.mb");
  if (listed && (listed.source === "mapred-default.xml" || yarnDefaults.every((name) => byName.has(name)))) {
    return { value: 2, origin: `the defaults listed in ${listed.origin}` };
  }

  const firstGeneration = first(HADOOP_1_NAMES);
  const onYarn = byName.get("mapreduce.framework.name")?.value.trim() === "yarn";
  return firstGeneration && !onYarn ? hint(1, firstGeneration) : null;
}
