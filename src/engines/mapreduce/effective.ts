import { Collector, XMS_AS_XMX } from "../../../assembly/layout.ts";
import type { JobDescription } from "../../kernel/run.ts";
import { flagOf } from "../../model/setting-rules.ts";
import type { EffectiveSetting, Settings } from "../../model/settings.ts";
import type { TaskKind } from "../../model/tasks.ts";
import { MB } from "../../util/units.ts";
import type { Prepared } from "./prepare.ts";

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

function ofTask({ job, targetConfig, settings }: Prepared, result: JobDescription, kind: TaskKind): Effective {
  const [task, config, { xmxMB, containerMB }] = [job[kind], targetConfig[kind], result[kind]];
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

function ofPlatform({ job, targetConfig, settings, known, platform, sample }: Prepared): Effective {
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
      origin:
        given(settings, "gc") ?? (targetConfig.map.collector.value ? targetConfig.map.collector.origin : unflagged),
    },
    nodeMemoryMB: { value: Math.round(platform.ramMB), origin: origin("nodeMemoryMB", known.ramMB) },
  };
}

/** Each value that an estimate used, and where it came from. */
export function effectiveSettings(prepared: Prepared, result: JobDescription): Effective {
  const { job, targetConfig, settings } = prepared;
  const { splitBytes } = result.detail;
  const limits = [targetConfig.splitMinBytes, targetConfig.splitMaxBytes, targetConfig.blockBytes];
  const decided = limits.find((limit) => limit.value === splitBytes) ?? targetConfig.requestedMaps;
  const splitOrigin = given(settings, "splitMB") ?? (job.splitBytes ? "the sample run" : decided.origin);
  const plain = (keys: readonly (typeof SORT_KEYS | typeof SHUFFLE_KEYS)[number][]): Effective =>
    Object.fromEntries(keys.map((key) => [key, { value: targetConfig[key].value, origin: targetConfig[key].origin }]));
  return {
    splitMB: { value: Math.round((splitBytes / MB) * 1000) / 1000, origin: splitOrigin },
    sortMB: { value: job.sortMB, origin: given(settings, "sortMB") ?? targetConfig.sortMB.origin },
    reducers: { value: job.reducers, origin: given(settings, "reducers") ?? targetConfig.reducers.origin },
    ...ofTask(prepared, result, "map"),
    ...(job.reducers > 0 && { ...ofTask(prepared, result, "reduce"), ...plain(SORT_KEYS), ...plain(SHUFFLE_KEYS) }),
    ...ofPlatform(prepared),
  };
}
