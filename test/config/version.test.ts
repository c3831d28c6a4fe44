import { describe, expect, it } from "vitest";
import { guessHadoopVersion, keepModelProperties, resolveConfig } from "../../src/config/index.ts";
import { readProperties } from "../../src/read/index.ts";
import { describeShared, sharedFile } from "../shared-files.ts";
import { layer } from "./layer.ts";

describe("guessHadoopVersion", () => {
  it.each([
    [layer({ "mapreduce.job.heap.memory-mb.ratio": "0.8" }), 3],
    [layer({ "mapreduce.task.io.sort.mb": "100" }, { source: "mapred-default.xml" }), 2],
    [layer({ "io.sort.record.percent": "0.05" }), 1],
    [layer({ "io.sort.record.percent": "0.05", "mapreduce.framework.name": "yarn" }), undefined],
    [layer({ "mapreduce.task.io.sort.mb": "100" }), undefined],
  ])("takes %j for %s", (records, version) => expect(guessHadoopVersion(records)?.value).toBe(version));
});

describeShared("real configurations", () => {
  it.each([
    ["jhist/hadoop-2.7.2/job_1520997149275_0003_conf.xml", 2, 200, 1024],
    ["jhist/hadoop-3-binary/job_1600414350860_0001_conf.xml", 3, null, null],
    ["site-xml/hdp-1.3/mapred-site.xml", 1, 768, 1536],
  ])("resolves %s", (name, hadoop, xmxMB, memoryMB) => {
    const records = readProperties(sharedFile(name));
    const config = resolveConfig([records], hadoop);
    expect(guessHadoopVersion(records).value).toBe(hadoop);
    expect(config).toMatchObject({ map: { xmxMB: { value: xmxMB }, memoryMB: { value: memoryMB } }, notes: [] });
    expect(resolveConfig([keepModelProperties(records)], hadoop)).toEqual(config);
  });
});
