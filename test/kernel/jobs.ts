// Random jobs: real samples under random settings, with their fitted numbers perturbed.
import fc from "fast-check";
import { Collector, Combiner, XMS_AS_XMX } from "../../assembly/layout.ts";
import { prepare } from "../../src/engines/mapreduce/prepare.ts";
import { example, MB, pilotG1, pilotParallel, taskSample } from "../fixtures/samples.ts";

const profiles = await Promise.all([
  pilotParallel(),
  pilotG1(),
  example(),
  taskSample("terasort"),
  taskSample("table", "jdk17-serial"),
  taskSample("sidejoin", "jdk17-g1"),
  taskSample("keygroup", "jdk17-g1"),
]);
const bases = (hadoop) => profiles.map((profile) => prepare(profile, { hadoop }).job);
const BASES = { 1: bases(1), 2: bases(2), 3: bases(3) };

export const PILOT_JOB = BASES[3][0];
export const COLLECTORS = ["serial", "parallel", "g1", "cms"];

/** Even in its logarithm, as sizes are. */
const scale = (low, high) =>
  fc.noBias(fc.integer({ min: 0, max: 9973 })).map((at) => low * (high / low) ** (at / 9973));
const whole = (low, high) => scale(low, high).map(Math.round);
const percent = (min, max) => fc.integer({ min, max }).map((value) => value / 100);
const flag = fc.constantFrom(0, 1);
const mostly = (usual, rare) => fc.oneof({ arbitrary: usual, weight: 5 }, { arbitrary: rare, weight: 1 });
const seldom = (value) => mostly(fc.constant(0), value);
/** Each field is changed in about half the cases, and otherwise stays the sample's. */
const some = (fields) =>
  fc
    .record(Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, fc.option(value, { freq: 2 })])))
    .map((record) => Object.fromEntries(Object.entries(record).filter(([, value]) => value !== null)));

export const VALUES = {
  splitBytes: whole(4 * MB, 1024 * MB),
  sortMB: mostly(whole(10, 800), whole(1, 3000)),
  reducers: mostly(whole(1, 500), fc.constant(0)),
  xmxMB: whole(64, 12_000),
  xmsMB: mostly(fc.constantFrom(0, XMS_AS_XMX), whole(16, 2000)),
  containerMB: whole(256, 10_000),
};

const files = fc.array(fc.record({ bytes: whole(1000, 2 ** 36), count: whole(1, 200), splittable: flag }), {
  minLength: 1,
  maxLength: 4,
});

const jobChanges = some({
  files,
  splitBytes: mostly(VALUES.splitBytes, fc.constant(0)),
  splitMinBytes: seldom(VALUES.splitBytes),
  splitMaxBytes: seldom(VALUES.splitBytes),
  blockBytes: fc.constantFrom(64 * MB, 128 * MB, 256 * MB),
  requestedMaps: whole(1, 100),
  newApi: flag,
  combinesFiles: seldom(flag),
  sortMB: VALUES.sortMB,
  sortFactor: whole(2, 100),
  spillPercent: percent(30, 102),
  recordPercent: percent(1, 40),
  combiner: fc.constantFrom(Combiner.none, Combiner.newApi, Combiner.oldApi),
  shuffleRecordBytes: scale(8, 300),
  compressionRatio: percent(20, 100),
  reducers: VALUES.reducers,
  jdk: fc.constantFrom(7, 8, 11, 17, 21),
  shuffleInputPercent: percent(10, 102),
  shuffleLimitPercent: percent(2, 45),
  shuffleMergePercent: percent(35, 95),
  reduceInputPercent: seldom(percent(0, 100)),
  reduceTotalBytes: seldom(whole(64 * MB, 4096 * MB)),
  inMemoryMergeThreshold: whole(5, 1000),
  heapRatio: percent(50, 95),
  minAllocationMB: fc.constantFrom(128, 512, 1024),
  maxAllocationMB: fc.constantFrom(4096, 8192, 65_536),
  allocationStepMB: fc.constantFrom(1, 128, 1024),
  nodeManagerMB: seldom(whole(4096, 131_072)),
  nodeMB: seldom(whole(2048, 131_072)),
});

const taskChanges = some({
  xmxMB: VALUES.xmxMB,
  xmsMB: VALUES.xmsMB,
  configuredXmxMB: mostly(VALUES.xmxMB, fc.constant(0)),
  memoryMB: seldom(VALUES.containerMB),
  containerMB: seldom(VALUES.containerMB),
  youngMB: seldom(whole(8, 500)),
  newRatio: seldom(whole(1, 8)),
  survivorRatio: seldom(whole(2, 16)),
  regionMB: seldom(fc.constantFrom(1, 2, 4, 8)),
  gcThreads: whole(1, 24),
  ramMB: whole(2048, 262_144),
  startupCollects: flag,
  garbageMB: scale(1, 20_000),
  heldMB: seldom(scale(1, 500)),
  heldExponent: mostly(percent(30, 100), fc.constant(0)),
  pressureMB: scale(0.2, 30),
});

export function jobs({ collectors = COLLECTORS, hadoops = [1, 2, 3] } = {}) {
  const parts = {
    sample: fc.nat(profiles.length - 1),
    hadoop: fc.constantFrom(...hadoops),
    collector: fc.constantFrom(...collectors),
    checks: fc.record({ physicalCheck: mostly(fc.constant(1), flag), virtualCheck: seldom(flag) }),
    hotKeyShare: seldom(percent(1, 60)),
    job: jobChanges,
    map: taskChanges,
    reduce: taskChanges,
  };
  return fc.record(parts).map(({ sample, hadoop, collector, checks, hotKeyShare, job, map, reduce }) => {
    const base = BASES[hadoop][sample];
    return {
      ...base,
      ...job,
      // Hadoop 1 has no containers to check.
      ...(hadoop > 1 && checks),
      ...(hotKeyShare && { hotKeyShare, hotKeyShareHigh: 1.2 * hotKeyShare }),
      map: { ...base.map, ...map, collector: Collector[collector] },
      reduce: { ...base.reduce, ...reduce, collector: Collector[collector] },
    };
  });
}
