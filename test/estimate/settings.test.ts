import { describe, expect, test } from "vitest";
import { estimate, HeapcastError, readProperties } from "../../src/index.ts";
import { sortProfile } from "../fixtures/made-up.ts";
import { example, pilotG1, pilotParallel } from "../fixtures/samples.ts";
import { errorOf, file, xml } from "../read/files.ts";

const [words, wordsG1, onYarn] = await Promise.all([pilotParallel(), pilotG1(), example()]);
const [MEMORY, OPTIONS, CHILD] = ["mapreduce.map.memory.mb", "mapreduce.map.java.opts", "mapred.child.java.opts"];
const FINE = { "yarn.scheduler.minimum-allocation-mb": 1 };
const FAIR = {
  "yarn.resourcemanager.scheduler.class": "org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler",
  "yarn.scheduler.increment-allocation-mb": 256,
};

describe("heap and container", () => {
  test.each([
    [3, {}, 820, 1024],
    [3, { [MEMORY]: 2048 }, 1639, 2048],
    [3, { [MEMORY]: 1500 }, 1200, 2048],
    [3, { [OPTIONS]: "-Xmx2g", ...FINE }, 2048, 2560],
    [3, { [OPTIONS]: "-Xmx820m", ...FINE }, 820, 1025],
    [3, { [OPTIONS]: "-Xmx820m" }, 820, 2048],
    [3, { [OPTIONS]: "-Xmx820m", ...FAIR }, 820, 1280],
    [3, { [CHILD]: "-Xmx3g", [OPTIONS]: "-verbose:gc" }, 820, 1024],
    [3, { "mapreduce.admin.map.child.java.opts": "-Xmx300m", [MEMORY]: 4096 }, 300, 4096],
    [2, {}, 200, 1024],
    [2, { [MEMORY]: 4096 }, 200, 4096],
    [2, { [OPTIONS]: "-Xmx2g" }, 2048, 1024],
    [1, {}, 200, 0],
    [1, { [CHILD]: "-Xmx1g" }, 1024, 0],
  ])("on Hadoop %i with %j are %i and %i MB", (hadoop, properties, xmxMB, containerMB) => {
    expect(estimate(sortProfile({ hadoop, properties })).map).toMatchObject({ xmxMB, containerMB });
  });

  const sized = sortProfile({ properties: { [MEMORY]: 2048, [OPTIONS]: "-Xmx1000m" } });

  test("a changed heap gets a derived container, and the estimate says so", () => {
    const { effective, assumptions } = estimate(sized, { xmxMB: 3000 });
    expect(effective.mapXmxMB).toEqual({ value: 3000, origin: "--xmx" });
    expect(effective.mapContainerMB).toEqual({ value: 4096, origin: expect.stringMatching(/from the heap.*rounds/) });
    expect(assumptions.join()).toContain("--container");
  });

  test("the sample's own heap keeps the sample's container", () => {
    const { effective } = estimate(sized, { mapXmxMB: 1000 });
    expect(effective.mapContainerMB).toEqual({ value: 2048, origin: expect.stringContaining("job.xml") });
  });

  test.each([
    [{ containerMB: 1500 }, /--container.*rounds/],
    [{ properties: { [MEMORY]: "1500" } }, /-D.*rounds/],
  ])("%j pins the container", (settings, origin) => {
    const { effective } = estimate(sized, { xmxMB: 3000, ...settings });
    expect(effective.mapContainerMB).toEqual({ value: 2048, origin: expect.stringMatching(origin) });
  });

  test("a heap that nothing states follows its container", () => {
    const { effective } = estimate(sortProfile(), { containerMB: 4096 });
    expect(effective.mapXmxMB).toEqual({ value: 3277, origin: "derived from the container" });
  });

  test("one kind's heap beats the heap of both", () => {
    const { map, reduce } = estimate(sized, { xmxMB: 700, reduceXmxMB: 1500 });
    expect([map.xmxMB, reduce.xmxMB]).toEqual([700, 1500]);
  });

  test("an -Xms that equalled the sample's -Xmx follows a new one", () => {
    expect(estimate(onYarn, { xmxMB: 500 }).effective.mapXmsMB.value).toBe(500);
    expect(estimate(onYarn, { xmsMB: "unset" }).effective.mapXmsMB).toEqual({ value: null, origin: "--xms" });
  });
});

describe("origins", () => {
  test("a flag beats -D, which beats a file, which beats the sample", () => {
    const conf = [readProperties(file("site.xml", xml({ "mapreduce.task.io.sort.mb": "150" })))];
    const properties = { "io.sort.mb": "250" };
    const layers = [{}, { conf }, { conf, properties }, { conf, properties, sortMB: 350 }];
    expect(layers.map((settings) => estimate(words, settings).effective.sortMB)).toEqual([
      { value: 100, origin: expect.stringContaining("_conf.xml") },
      { value: 150, origin: expect.stringContaining("site.xml") },
      { value: 250, origin: expect.stringContaining("-D") },
      { value: 350, origin: "--sort-mb" },
    ]);
  });

  test("the platform is the sample's, and another JDK or node brings its own collector", () => {
    expect(estimate(wordsG1).effective).toMatchObject({ jdk: { value: 17 }, gc: { value: "g1" } });
    expect(estimate(words).effective.gc).toEqual({ value: "parallel", origin: "the sample run" });
    expect(estimate(words, { jdk: 17 }).effective.gc).toEqual({ value: "g1", origin: "the JDK's default" });
    expect(estimate(words, { nodeCores: 1 }).effective.gc.value).toBe("serial");
  });
});

describe("bad settings", () => {
  test.each([
    [{ input: "36" }, "--input"],
    [{ input: "lots" }, "--input"],
    [{ input: "0GB" }, "--input"],
    [{ input: 36 }, "--input"],
    [{ input: "1e30x" }, "--input"],
    [{ input: "1GB", inputFiles: [{ path: "a", bytes: 1 }] }, "not both"],
    [{ inputFiles: [] }, "--input-listing"],
    [{ inputFiles: [{ path: "a", bytes: -1 }] }, "--input-listing"],
    [{ splitMB: 0 }, "--split"],
    [{ sortMB: NaN }, "--sort-mb"],
    [{ reducers: 1.5 }, "--reducers"],
    [{ reducers: -1 }, "--reducers"],
    [{ xmxMB: Infinity }, "--xmx"],
    [{ xmxMB: "2g" }, "--xmx"],
    [{ xmxMB: [1000, 2000] }, "sweep"],
    [{ xmsMB: "max" }, "--xms"],
    [{ containerMB: 0 }, "--container"],
    [{ gc: "zgc" }, "--gc"],
    [{ gc: "cms", jdk: 17 }, "--jdk"],
    [{ hadoop: 4 }, "--hadoop"],
    [{ nodeMemoryMB: 64 }, "--node-memory"],
    [{ heapMB: 1000 }, "no setting named heapMB"],
    [{ properties: { "io.sort.mb": "big" } }, "io.sort.mb"],
    [{ properties: { "io.sort.factor": "1" } }, "io.sort.factor"],
    [{ properties: { [OPTIONS]: "-Xmx2gb" } }, "-Xmx2gb"],
    [{ conf: ["site.xml"] }, "--conf"],
    [null, "object"],
  ])("%j are refused, naming %s", (settings, name) => {
    const error = errorOf(() => estimate(words, settings));
    expect(error).toBeInstanceOf(HeapcastError);
    expect(error).toMatchObject({ code: "invalid-setting", message: expect.stringContaining(name) });
  });

  test.each([undefined, {}, "logs/", Promise.resolve(words)])("%s is not a profile", (profile) => {
    expect(errorOf(() => estimate(profile))).toMatchObject({ message: expect.stringContaining("await readProfile") });
  });
});
