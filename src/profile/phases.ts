import { max, mean, min } from "simple-statistics";
import type { PhaseName } from "../model/tasks.ts";
import type { AttemptRecord } from "../read/types.ts";
import { combinedAway } from "./counters.ts";
import { uptimeSeconds, type Timeline } from "./timeline.ts";
import type { PhaseProfile, Spread } from "./types.ts";

type Flow = [records: number | null | undefined, bytes: number | null | undefined];

function spread(valuesMB: number[], meanMB?: number): Spread | null {
  return valuesMB.length === 0
    ? null
    : { minMB: min(valuesMB), meanMB: meanMB ?? mean(valuesMB), maxMB: max(valuesMB) };
}

/** Heap use rises steadily between readings, so a phase's ends are interpolated and its mean is weighted by time. */
function heapSpread({ readings }: Timeline, from: number | null, to: number | null): Spread | null {
  if (from === null || to === null || readings.length === 0) return null;
  const at = (seconds: number): { seconds: number; usedMB: number } => {
    const next = readings.findIndex((reading) => reading.seconds > seconds);
    if (next < 0) return { seconds, usedMB: readings.at(-1)!.usedMB };
    const [a, b] = [readings[next - 1] ?? { seconds: Math.min(0, seconds - 1), usedMB: 0 }, readings[next]!];
    return { seconds, usedMB: a.usedMB + ((b.usedMB - a.usedMB) * (seconds - a.seconds)) / (b.seconds - a.seconds) };
  };
  const points = [at(from), ...readings.filter(({ seconds }) => seconds > from && seconds < to), at(to)];
  const area = points
    .slice(1)
    .reduce((sum, b, i) => sum + ((b.usedMB + points[i]!.usedMB) / 2) * (b.seconds - points[i]!.seconds), 0);
  return spread(
    points.map((point) => point.usedMB),
    to > from ? area / (to - from) : undefined,
  );
}

/** Splits an attempt into Hadoop's phases, each with what flowed through it and the memory seen in it. */
export function taskPhases(
  attempt: AttemptRecord,
  inputBytes: number | null,
  mapOnly: boolean,
  timeline: Timeline | null,
): PhaseProfile[] {
  const { counters: c, log } = attempt;
  const read: Flow = [c.MAP_INPUT_RECORDS, inputBytes];
  const emitted: Flow = [c.MAP_OUTPUT_RECORDS, mapOnly ? c.BYTES_WRITTEN : c.MAP_OUTPUT_BYTES];
  const merged: Flow = [
    c.MAP_OUTPUT_RECORDS && c.MAP_OUTPUT_RECORDS - combinedAway(c),
    c.MAP_OUTPUT_MATERIALIZED_BYTES,
  ];
  const fetched: Flow = [c.REDUCE_INPUT_RECORDS && c.REDUCE_INPUT_RECORDS + combinedAway(c), c.REDUCE_SHUFFLE_BYTES];
  const sorted: Flow = [c.REDUCE_INPUT_RECORDS, inputBytes];
  const written: Flow = [c.REDUCE_OUTPUT_RECORDS, c.BYTES_WRITTEN];

  let shape: { names: PhaseName[]; flows: Flow[]; twelfths: number[] };
  let logEnds: (number | null | undefined)[];
  let historyEnds: (number | null)[];
  if (attempt.kind === "reduce") {
    shape = {
      names: ["shuffle", "merge", "reduce"],
      flows: [fetched, sorted, sorted, written],
      twelfths: [0, 4, 8, 12],
    };
    logEnds = [log?.firstMs, log?.finalMergeMs, log?.reduceStartMs, log?.lastMs];
    historyEnds = [attempt.startMs, attempt.shuffleFinishMs, attempt.sortFinishMs, attempt.finishMs];
  } else if (mapOnly) {
    shape = { names: ["map"], flows: [read, emitted], twelfths: [0, 12] };
    logEnds = [log?.firstMs, log?.lastMs];
    historyEnds = [attempt.startMs, attempt.finishMs];
  } else {
    shape = { names: ["map", "merge"], flows: [read, emitted, merged], twelfths: [0, 8, 12] };
    logEnds = [log?.firstMs, log?.flushMs, log?.lastMs];
    historyEnds = [attempt.startMs, attempt.mapFinishMs, attempt.finishMs];
  }
  const ends = logEnds.every((time) => time != null) ? logEnds : historyEnds;
  return shape.names.map((name, index) => {
    const [from, to] = [ends[index], ends[index + 1]];
    const rssKB = attempt.physMemKbytes.slice(shape.twelfths[index], shape.twelfths[index + 1]).filter((kB) => kB > 0);
    return {
      name,
      seconds: from && to ? Math.max(0, to - from) / 1000 : null,
      inputRecords: shape.flows[index]![0] ?? null,
      inputBytes: shape.flows[index]![1] ?? null,
      outputRecords: shape.flows[index + 1]![0] ?? null,
      outputBytes: shape.flows[index + 1]![1] ?? null,
      heap:
        timeline &&
        heapSpread(timeline, uptimeSeconds(timeline, logEnds[index]), uptimeSeconds(timeline, logEnds[index + 1])),
      rss: spread(rssKB.map((kB) => kB / 1024)),
    };
  });
}
