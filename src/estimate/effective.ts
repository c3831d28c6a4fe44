import { Collector, XMS_AS_XMX } from "../../assembly/layout.ts";
import type { JobDescription } from "../kernel/run.ts";
import type { TaskKind } from "../read/types.ts";
import { MB } from "../units.ts";
import type { Prepared } from "./prepare.ts";
import { flagOf } from "./settings.ts";
import type { EffectiveSetting, Settings } from "./types.ts";

type Effective = Record<string, EffectiveSetting>;

const SORT_KEYS = ["sortFactor", "spillPercent", "compressMapOutput"] as const;
const SHUFFLE_KEYS = [
  "shuffleInputPercent",
  "shuffleLimitPercent",
  "shuffleMergePercent",
  "reduceInputPercent",
] as const;

/** The flag of the first of these settings that was given. */
function given(settings: Settings, ...keys: (keyof Settings)[]): string | undefined {
  const key = keys.find((name) => settings[name] != null || (name === "xmsMB" && settings[name] === null));
  return key && flagOf(key);
}

function ofTask({ job, asked, settings }: Prepared, result: JobDescription, kind: TaskKind): Effective {
  const [task, config, { xmxMB, containerMB }] = [job[kind], asked[kind], result[kind]];
  const unstated = task.configuredXmxMB
    ? "the sample run"
    : job.hadoop === 3
      ? "derived from the container"
      : "the JVM's default";
  const configured = config.xmxMB.value === xmxMB ? config.xmxMB.origin : unstated;
  const heapChanged = task.xmxMB !== 0 && task.xmxMB !== task.configuredXmxMB;
  const fromHeap = !task.containerMB && (heapChanged || (!task.memoryMB && task.configuredXmxMB !== 0));
  const request = given(settings, "containerMB") ?? (fromHeap ? "derived from the heap" : config.memoryMB.origin);
  const rounded = fromHeap || containerMB !== (task.containerMB || task.memoryMB || containerMB);
  return {
    [`${kind}XmxMB`]: { value: xmxMB, origin: given(settings, `${kind}XmxMB`, "xmxMB") ?? configured },
    [`${kind}XmsMB`]: {
      value: task.xmsMB === XMS_AS_XMX ? xmxMB : task.xmsMB || null,
      origin: given(settings, "xmsMB") ?? config.xmsMB.origin,
    },
    ...(job.hadoop > 1 && {
      [`${kind}ContainerMB`]: {
        value: containerMB,
        origin: rounded ? `${request}, as the scheduler rounds it` : request,
      },
    }),
  };
}

function ofPlatform({ job, asked, settings, known, platform, sample }: Prepared): Effective {
  const origin = (key: keyof Settings, seen: unknown): string =>
    given(settings, key) ?? (seen ? "the sample run" : "assumed");
  const collector = Collector[job.map.collector]!;
  const unflagged =
    collector === known.collector ? "the sample run" : known.collector ? "the JDK's default" : "assumed";
  return {
    hadoop: { value: job.hadoop, origin: origin("hadoop", sample.run.platform.hadoop) },
    jdk: { value: platform.jdk, origin: origin("jdk", known.jdk) },
    gc: {
      value: collector,
      origin: given(settings, "gc") ?? (asked.map.collector.value ? asked.map.collector.origin : unflagged),
    },
    nodeMemoryMB: { value: Math.round(platform.ramMB), origin: origin("nodeMemoryMB", known.ramMB) },
  };
}

/** Each value that an estimate used, and where it came from. */
export function effectiveSettings(prepared: Prepared, result: JobDescription): Effective {
  const { job, asked, settings } = prepared;
  const { splitBytes } = result.detail;
  const limits = [asked.splitMinBytes, asked.splitMaxBytes, asked.blockBytes];
  const decided = limits.find((limit) => limit.value === splitBytes) ?? asked.requestedMaps;
  const splitOrigin = given(settings, "splitMB") ?? (job.splitBytes ? "the sample run" : decided.origin);
  const plain = (keys: readonly (typeof SORT_KEYS | typeof SHUFFLE_KEYS)[number][]): Effective =>
    Object.fromEntries(keys.map((key) => [key, { value: asked[key].value, origin: asked[key].origin }]));
  return {
    splitMB: { value: Math.round((splitBytes / MB) * 1000) / 1000, origin: splitOrigin },
    sortMB: { value: job.sortMB, origin: given(settings, "sortMB") ?? asked.sortMB.origin },
    reducers: { value: job.reducers, origin: given(settings, "reducers") ?? asked.reducers.origin },
    ...ofTask(prepared, result, "map"),
    ...(job.reducers > 0 && { ...ofTask(prepared, result, "reduce"), ...plain(SORT_KEYS), ...plain(SHUFFLE_KEYS) }),
    ...ofPlatform(prepared),
  };
}
