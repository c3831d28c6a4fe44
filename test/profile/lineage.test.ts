import { expect, test } from "vitest";
import { filesOf } from "../../bench/lab/records.ts";
import { readProfile } from "../../src/index.ts";
import { baseName, parseTablePaths } from "../../src/profile/paths.ts";
import { findSideFiles } from "../../src/profile/side-files.ts";

const profileRuns = async (id) => (await readProfile(filesOf(id))).runs;

test.each([
  ["streaming-dict-sample-2MB-jdk8-parallel", "streaming"],
  ["example-terasort-sample-4MB-jdk8-parallel", null],
  ["parquet-writer-sample-4MB-jdk17-g1", null],
  ["hive-aggregation-sample-4MB-jdk8-parallel", "hive"],
  ["pig-three-jobs-sample-2MB-jdk8-parallel", "pig"],
])("%s is of the engine %s, and its cache holds no data", async (id, engine) => {
  for (const run of await profileRuns(id)) expect(run).toMatchObject({ engine, sideFiles: [] });
});

test("a replicated join's table is the folder that its parent wrote", async () => {
  const [copy, join] = await profileRuns("pig-replicated-join-sample-2MB-jdk17-parallel");
  expect(copy.lineage.reads).toMatchObject([{ name: "pages", bytes: 4194273, temporary: false }]);
  expect(join.sideFiles).toMatchObject([{ bytes: null, pathHash: copy.lineage.writes[0].pathHash }]);
  expect(join.lineage).toMatchObject({ scriptId: copy.lineage.scriptId, parents: [copy.lineage.stage] });
});

test("a map join's table is Hive's archive", async () => {
  const [run] = await profileRuns("hive-map-join-sample-2MB-jdk8-parallel");
  expect(run.sideFiles).toMatchObject([{ name: "Stage-2.tar.gz", bytes: 1860018 }]);
});

test("Hive's logs give each table's size and each job's output, and no path is kept", async () => {
  const [join, group] = (await profileRuns("hive-join-then-group-sample-2MB-jdk8-parallel")).map((run) => run.lineage);
  expect(join.reads).toMatchObject([
    { name: "visits", bytes: 2097142 },
    { name: "pages", bytes: 1048561 },
  ]);
  expect(group).toMatchObject({ stage: "Stage-2", reads: join.writes });
  expect(JSON.stringify([join, group])).not.toMatch(/\/|SELECT/);
});

test.each([
  ["s3a://id:hun/ter2@bucket/visits/day=1,s3a://id:hun/ter2@bucket/visits/day=2", ["visits"]],
  ["s3a://id:hunter2@bucket", ["unnamed"]],
  ["wasbs://box@account/visits?sig=hunter2", ["visits"]],
  ["hdfs://nn:8020/logs/{a,b}/*,/pages/", ["logs", "pages"]],
  ["jdbc:mysql://db/shop;password=hunter2", []],
])("the tables in %s are %j", (list, names) => {
  expect(parseTablePaths(list).map(baseName)).toEqual(names);
});

test("a Streaming job's word list is data, and its programs and their environment are not", () => {
  const properties = {
    "stream.map.streamprocessor": "env%2Fbin%2Fpython+map.py+words.txt",
    "stream.reduce.streamprocessor": ".%2Freducer",
    "mapreduce.job.cache.files": "/a/map.py,/a/reducer,/a/words.txt#words.txt,/a/libz.so.1,/a/lookups",
    "mapreduce.job.cache.files.filesizes": "10,20,30,40,0",
    "mapreduce.job.cache.archives": "/a/conda.tar.gz#env",
  };
  expect(findSideFiles((name) => properties[name] ?? "")).toMatchObject([
    { name: "words.txt", bytes: 30 },
    { name: "lookups", bytes: null },
  ]);
});
