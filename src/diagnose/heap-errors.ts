// Why a heap was full. The stack shows where the last allocation was, which is usually in what filled it.
import { JOB } from "../config/properties.ts";
import { JVM_PROPERTIES } from "../config/roles.ts";
import type { Cause } from "../model/causes.ts";
import type { TaskKind } from "../model/tasks.ts";
import type { Incident } from "../read/failures/incidents.ts";
import type { Counters } from "../read/types.ts";
import { inMB } from "../util/units.ts";
import type { DiagnosisContext } from "./context.ts";
import { FETCH, memoryOf, subjectOf, type FindingInput } from "./finding.ts";
import * as size from "./jvm-sizes.ts";
import { seenInSample } from "./sample.ts";
import { masterShort, sortExceedsHeap, uberTask, type Support } from "./setting-causes.ts";
import type { FindingCause } from "./types.ts";

const SHUFFLE =
  /InMemoryMapOutput|\.task\.reduce\.(?:\w*Fetcher|Merge\w+|Shuffle|MapOutput)\b|ReduceCopier|shuffleInMemory/;
/** A task's set-up, a static initialiser, or the table of a map-side join in Hive, Pig, Cascading or Crunch. */
const LOADING =
  /\.(?:setup|configure|<clinit>|initialize(?:Op)?)$|MapJoin|HashTable(?:Loader|Sink)|POFRJoin|HashJoin|Mapside|DistributedCache/;
const READING = /LineReader\.|RecordReader\w*\.(?:next|read)|SequenceFile\$Reader|IFile\$Reader|\.readFields$/;
const WRITING = /(?:parquet|orc)\..*Writer|ParquetOutputFormat|MultipleOutputs|FileSinkOperator/i;
const USER_CODE = /\.(?:map|reduce|cleanup|close|process\w*)$/;
const PLATFORM_CODE = /^(?:javax?|sun|jdk|scala|com\.google|org\.apache\.(?:hadoop\.(?:io|util)|commons))\./;

function causeInFrames(frames: string[], kind: TaskKind): FindingCause | null {
  const first = (mark: RegExp): number => frames.findIndex((frame) => mark.test(frame));
  if (first(/MapOutputBuffer\.(?:init|<init>)$/) >= 0) return "sort-buffer-exceeds-heap";
  if (first(SHUFFLE) >= 0) return "shuffle-buffer-exceeds-heap";
  if (first(LOADING) >= 0 && first(/RecordReader\w*\.initialize$/) < 0) return "side-data-in-memory";
  if (first(WRITING) >= 0) return "output-buffers-exceed-heap";
  // Streaming takes whatever its program prints for the length of a record.
  if (first(/TypedBytesInput\.|\$MROutputThread\./) >= 0) return "record-exceeds-heap";
  // A record that is read for user code to keep is only the last straw.
  const growsBuffer = /Arrays\.copyOf|\.setCapacity|\.ensureCapacity|\.readNextRowGroup|\.readAll$/.test(
    frames.slice(0, 3).join(" "),
  );
  if (first(READING) >= 0 && first(USER_CODE) < 0 && growsBuffer) return "record-exceeds-heap";
  return frames.length === 0 ? null : kind === "map" ? "map-aggregation-in-memory" : "key-group-in-memory";
}

/** The innermost frame that is not a library's. */
function place({ frames }: Incident): string {
  const frame = frames.find((each) => !PLATFORM_CODE.test(each)) ?? frames[0];
  return frame ? ` in ${frame.split(".").slice(-2).join(".")}` : "";
}

function shuffleOverrun(context: DiagnosisContext, support: Support): FindingInput {
  const { shuffleInputPercent, shuffleLimitPercent } = context.job.reduce.input;
  const share = size.shuffleShareFor(context);
  const limit: size.Changes = context.hadoop > 1 && shuffleLimitPercent > 0.15 ? [[JOB.shuffleLimitPercent, 0.15]] : [];
  const overshoot = context.hadoop > 1 ? ", and one more output on top" : "";
  return {
    cause: "shuffle-buffer-exceeds-heap",
    task: "reduce",
    certainty: support.certainty,
    evidence: `${support.evidence} Fetched map outputs may take ${Math.round(100 * shuffleInputPercent)}% of the heap${overshoot}, each as one array.`,
    changes: share
      ? [[JOB.shuffleInputPercent, share], ...limit]
      : size.largerHeap(context, "reduce", 2 * size.jvmOf(context, "reduce").xmxMB),
    wontHelp: [
      [...memoryOf("map"), JOB.sortMB, JOB.parallelCopies],
      "The maps have ended. The buffer is a share of the reducer's heap, so it grows with that too.",
    ],
  };
}

/** The failure shows only that user code needs more than it had, so it gets twice that, or what a sample shows. */
function moreForUserCode(context: DiagnosisContext, kind: TaskKind): size.Changes {
  const { xmxMB } = size.jvmOf(context, kind);
  const doubledMB = Math.max(1.5 * xmxMB, 2 * xmxMB - size.bareHeapMB(context, kind));
  const sampledMB = seenInSample(context, kind)?.heapMB ?? 0;
  return size.largerHeap(context, kind, sampledMB > 1.15 * xmxMB ? sampledMB : doubledMB);
}

const OTHER = { map: "reduce", reduce: "map" } as const;

function countersOf({ evidence }: DiagnosisContext, { attemptId }: Incident): Counters {
  return (
    evidence.run?.tasks.find(({ id, counters }) => id === attemptId && Object.keys(counters).length > 0)?.counters ??
    evidence.counters
  );
}

function userCode(
  context: DiagnosisContext,
  kind: TaskKind,
  cause: FindingCause,
  incident: Incident,
): Partial<FindingInput> & { more: string } {
  const { frames } = incident;
  const elsewhere = memoryOf(OTHER[kind]);
  switch (cause) {
    case "side-data-in-memory":
      return {
        more: "It was loading a table or a model, whose size does not depend on the task's share of the input.",
        steps: [
          frames.some((frame) => frame.includes(".hive.")) &&
            "Or join in the reducers: SET hive.auto.convert.join=false;",
          "Or load less, or join in the reducers. A table takes three to five times its file's size as objects.",
        ],
        wontHelp: [[JOB.splitMaxBytes, JOB.reducers, JOB.sortMB, ...elsewhere], "Every task loads the whole table."],
      };
    case "record-exceeds-heap":
      return {
        more: "It was reading one record or row group, which must fit whole.",
        steps: [
          "Look for input with no line ends. mapreduce.input.linerecordreader.line.maxlength skips longer lines.",
        ],
        wontHelp: [[JOB.splitMaxBytes, JOB.reducers, ...elsewhere], "A record is never split."],
      };
    case "output-buffers-exceed-heap":
      return {
        more: "It was writing output, and each open file buffers a row group or a stripe.",
        steps: ["Or keep fewer files open, by sorting on the partition key, or lower the row group or stripe size."],
      };
    case "map-aggregation-in-memory":
      return {
        more: "The map code keeps what it has read, and that grows with the split.",
        steps: [
          `Or halve the split, with ${JOB.splitMaxBytes.name} and ${JOB.splitMinBytes.name}.`,
          context.job.shuffle.partitions > 0 &&
            `A smaller ${JOB.sortMB.name}, now ${context.job.map.output.sortMB}, gives the code what it frees.`,
          "In the code, write the table out whenever it has grown large.",
        ],
        wontHelp: [[...elsewhere, JOB.reducers], "No reducer has run yet."],
      };
    default: {
      const { REDUCE_INPUT_GROUPS: groups = 0, REDUCE_INPUT_RECORDS: records = 0 } = countersOf(context, incident);
      const skew =
        groups > 0 && records > 1000 * groups
          ? ` It had read ${records.toLocaleString("en-US")} values of ${groups} key${groups === 1 ? "" : "s"}.`
          : "";
      const acrossKeys = frames.some((frame) => /\.(?:cleanup|close)$/.test(frame));
      return {
        more: acrossKeys
          ? "The reduce code keeps its results until the end."
          : `The reduce code keeps one key's values, or what it makes of them.${skew}`,
        steps: [
          acrossKeys
            ? "More reducers also help, if it keeps something of every key."
            : "In the code, stream the values, or spread the hot key over several keys.",
        ],
        wontHelp: acrossKeys
          ? undefined
          : [[JOB.reducers, JOB.sortMB, ...elsewhere], "All of one key's values go to one reducer."],
      };
    }
  }
}

/** With no stack, the settings, the phase in which the attempt ended or a sample may still tell. */
function causeWithoutFrames(context: DiagnosisContext, kind: TaskKind, incident: Incident): Cause | null {
  const { xmxMB, heapKnown } = size.jvmOf(context, kind);
  if (
    kind === "map" &&
    heapKnown &&
    context.job.shuffle.partitions > 0 &&
    size.bareHeapMB(context, kind) > 0.98 * xmxMB
  ) {
    return "sort-buffer-exceeds-heap";
  }
  const task = context.evidence.run?.tasks.find(({ id }) => id === incident.attemptId);
  const {
    MAP_INPUT_RECORDS: mapped = 0,
    REDUCE_INPUT_RECORDS: reduced = 0,
    REDUCE_SHUFFLE_BYTES: fetched,
  } = countersOf(context, incident);
  const phase = task?.failure?.phase;
  if (kind === "reduce" && (phase === "shuffle" || phase === "merge")) return "shuffle-buffer-exceeds-heap";
  const seen = seenInSample(context, kind)?.cause;
  if (seen) return seen;
  if (kind === "map") return mapped > 1 || phase === "map" ? "map-aggregation-in-memory" : null;
  return phase === "reduce" || reduced > 0 ? "key-group-in-memory" : fetched ? "shuffle-buffer-exceeds-heap" : null;
}

function inClient(context: DiagnosisContext, incident: Incident, evidence: string): FindingInput {
  const cause = causeInFrames(incident.frames, "map");
  const local = incident.frames.some((frame) => frame.includes("LocalJobRunner"));
  const buffer = cause === "sort-buffer-exceeds-heap";
  return {
    cause: buffer || cause === "side-data-in-memory" ? cause : "client-memory",
    task: "client",
    certainty: "certain",
    evidence: `${evidence} ${local ? "In local mode the tasks run in the client's JVM." : "That JVM lists the input, computes the splits and runs local steps."}`,
    changes: buffer ? [[JOB.sortMB, Math.max(16, Math.floor(context.job.map.output.sortMB / 2))]] : [],
    steps: [
      "Double the client's heap, as in: export HADOOP_CLIENT_OPTS=-Xmx4g",
      incident.frames.some((frame) => frame.includes("MapredLocalTask")) &&
        "Or join in the reducers: SET hive.auto.convert.join=false;",
    ],
    wontHelp: [memoryOf("map", "reduce", "am"), "These size JVMs on the cluster."],
  };
}

/** `symptom` replaces the error's own words, for a task that crawled. */
export function heapError(context: DiagnosisContext, incident: Incident, symptom?: string): FindingInput {
  const { role, frames, words } = incident;
  const evidence = `${subjectOf(role)} ${symptom ?? `ran out of heap (${words})${place(incident)}`}.`;
  if (role === "client") return inClient(context, incident, evidence);
  const uber = context.evidence.uber || frames.some((frame) => frame.includes("LocalContainerLauncher"));
  const mayBeUber =
    role === "am" && context.layers.text(JOB.uber).value === "true" && /(?:Map|Reduce)Task\b/.test(frames.join());
  if (uber || mayBeUber) return uberTask(context, { certainty: "certain", evidence });
  if (role === "am") return masterShort(context, { certainty: "certain", evidence }, true);
  if (role === null) {
    const fetch = [FETCH.log, ...(context.evidence.configured ? [] : [FETCH.configuration])];
    return {
      cause: "unknown",
      task: null,
      certainty: "possible",
      evidence: `${evidence} Nothing says which, or where.`,
      fetch,
    };
  }

  const framed = causeInFrames(frames, role);
  // A table that was loaded earlier can fail the task in any of its code, as early as its first record.
  const early = role === "map" && countersOf(context, incident).MAP_INPUT_RECORDS! <= 1;
  const inCode = framed === "map-aggregation-in-memory" || framed === "key-group-in-memory";
  const loaded = inCode && (early || seenInSample(context, role)?.cause === "side-data-in-memory");
  const cause = loaded ? "side-data-in-memory" : (framed ?? causeWithoutFrames(context, role, incident));
  const support: Support = { certainty: framed ? "certain" : "likely", evidence };
  if (cause === "sort-buffer-exceeds-heap") return sortExceedsHeap(context, support);
  if (cause === "shuffle-buffer-exceeds-heap") return shuffleOverrun(context, support);

  const { xmxMB, heapKnown } = size.jvmOf(context, role);
  const keepsSegments: size.Changes =
    role === "reduce" && context.job.reduce.input.reduceInputPercent > 0 ? [[JOB.reduceInputPercent, 0]] : [];
  const common = {
    task: role,
    changes: [...moreForUserCode(context, role), ...keepsSegments].slice(0, 3),
    fetch: heapKnown ? [] : [`${FETCH.configuration} The heap that failed is assumed to be ${inMB(xmxMB)}.`],
  };
  const heap = heapKnown ? ` Its heap is ${inMB(xmxMB)}.` : "";
  if (cause === null) {
    const suspects =
      role === "map" ? "the sort buffer, a table that it loads, or what it keeps" : "the shuffle, or one key's values";
    return {
      ...common,
      cause: "unknown",
      certainty: "possible",
      fetch: [FETCH.log, ...common.fetch],
      evidence: `${evidence}${heap} With no stack trace, it may be ${suspects}.`,
      wontHelp: [[JVM_PROPERTIES[role].memoryMB], "A larger container alone does not change a stated -Xmx."],
    };
  }
  const { more, ...rest } = userCode(context, role, cause, incident);
  // A JVM has only a few errors with room for a trace, and a task that crawls can use them up.
  const guessed = !framed && role === "map" && cause === "map-aggregation-in-memory";
  const doubt = guessed ? " With no stack trace, it may instead be a table that is loaded at set-up." : "";
  return {
    ...common,
    ...rest,
    cause,
    certainty: guessed ? "possible" : "likely",
    evidence: `${evidence}${heap} ${more}${doubt}`,
  };
}
