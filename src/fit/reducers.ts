import { max, min } from "simple-statistics";
import {
  AGGREGATION_EXPONENT,
  KEPT_SHARE_OF_ALLOCATION,
  KEY_GROUP_HIGH,
  TABLES_ALIKE,
  WRITE_ALLOCATION_BYTES,
} from "../constants/judged.ts";
import { keptBytesPerByte } from "../profile/priors.ts";
import { finishedTasks } from "../profile/select.ts";
import type { HeapEvidence, RunProfile, TaskProfile } from "../profile/types.ts";
import { MB } from "../util/units.ts";
import { jobTotal, shuffledRecords } from "./dataflow.ts";
import { localExponent } from "./key-curve.ts";
import { fitHeld, fitMemory, fitStartup, NOTHING_HELD, type SizedTask } from "./memory.ts";
import type { Fits } from "./types.ts";

type Flow = Pick<Fits, "shuffleRecordBytes" | "compressionRatio" | "hotKeyShareHigh" | "keyGroups">;
type ReducerFits = Pick<Fits, "reduce" | "hotKeyHeld" | "hotKeyHeldHigh" | "reducerGroups" | "groupGarbageShare">;

const heapsOf = (run: RunProfile): HeapEvidence[] => finishedTasks(run, "reduce").flatMap((task) => task.heap ?? []);

/** A collection catches a group part of the way, and on average half of a gap between collections is still to come. */
function groupMB(heap: HeapEvidence): number {
  const seenMB = Math.max(heap.heldMB ?? 0, heap.passingMB);
  return seenMB + Math.min(seenMB, KEPT_SHARE_OF_ALLOCATION * heap.longestGapMB) / 2;
}

const shuffleOf = (run: RunProfile, flow: Flow): number =>
  (jobTotal(run, "map", shuffledRecords) * flow.shuffleRecordBytes) / MB;

/** The largest group that could have come and gone between two collections, if every reducer's were logged. */
function hiddenShare(run: RunProfile, flow: Flow): number {
  const heaps = heapsOf(run);
  if (heaps.length === 0 || heaps.length < run.reduces) return Infinity;
  return (
    max(heaps.map((heap) => Math.max(heap.heldMB ?? 0, heap.passingMB) + heap.longestGapMB / 2)) /
    Math.max(1e-6, shuffleOf(run, flow))
  );
}

/** The largest group that a run's reducers were seen to hold, for each MB of its shuffle. */
function groupShare(run: RunProfile, flow: Flow): number {
  const shuffleMB = shuffleOf(run, flow);
  return shuffleMB > 0 ? max([0, ...heapsOf(run).map(groupMB)]) / shuffleMB : 0;
}

function holdTables(run: RunProfile): boolean {
  const heaps = heapsOf(run).filter((heap) => heap.heldMB !== null);
  const heldMB = heaps.map((heap) => heap.heldMB!);
  if (heaps.length < 2 || heaps.some((heap) => heap.passingMB > heap.heldMB! / 2)) return false;
  return min(heldMB) > TABLES_ALIKE * max(heldMB);
}

/** What reducers hold is the hot key's group if that is large enough to explain it; otherwise side data, or a tally. */
export function fitReducers(runs: RunProfile[], base: RunProfile, flow: Flow): ReducerFits {
  const sized = (task: TaskProfile): SizedTask => ({
    task,
    bytes: task.inputBytes ?? (task.counters.REDUCE_SHUFFLE_BYTES ?? 0) / (flow.compressionRatio ?? 1),
  });
  const tasks = runs.flatMap((run) => finishedTasks(run, "reduce").map(sized));
  const seenShare = max(runs.map((run) => groupShare(run, flow)));
  const passes = runs.flatMap(heapsOf).some((heap) => heap.passingMB > (heap.heldMB ?? 0) / 2);
  const keptPerByte = keptBytesPerByte(base.platform.jdk, flow.shuffleRecordBytes);
  const explained = passes || seenShare <= 3 * keptPerByte * flow.hotKeyShareHigh;
  const isGroup = seenShare > 0 && explained && !holdTables(base);

  const startup = fitStartup(base);
  const records = jobTotal(base, "map", (task) => task.counters.MAP_OUTPUT_RECORDS ?? 0);
  const tallyExponent = Math.max(AGGREGATION_EXPONENT, localExponent(flow.keyGroups, records));
  const held = isGroup ? NOTHING_HELD : fitHeld(tasks, startup.startupMB, tallyExponent);
  const reduce = fitMemory(tasks, "reduce", startup, held);
  // A group that came and went between two collections was not seen, but keeping it takes garbage too.
  const garbagePerByte = (reduce.garbage.value * MB) / reduce.garbage.atBytes;
  const unseenShare = Math.min(
    Math.min(keptPerByte, garbagePerByte / 2) * flow.hotKeyShareHigh,
    ...runs.map((run) => hiddenShare(run, flow)),
  );
  const hotKeyHeld = isGroup ? seenShare : 0;

  const anchor = tasks.find(({ bytes }) => bytes === reduce.garbage.atBytes)?.task.counters ?? {};
  const writtenMB = ((anchor.REDUCE_OUTPUT_RECORDS ?? 0) * WRITE_ALLOCATION_BYTES) / MB;
  // Output that follows the groups, rather than the records, makes its garbage by the group.
  const byGroup =
    (anchor.REDUCE_OUTPUT_RECORDS ?? 0) <= 1.2 * (anchor.REDUCE_INPUT_GROUPS ?? 0) && reduce.garbage.value > 0;
  return {
    reduce,
    hotKeyHeld,
    hotKeyHeldHigh: Math.max(KEY_GROUP_HIGH * hotKeyHeld, unseenShare),
    reducerGroups: anchor.REDUCE_INPUT_GROUPS || 1,
    groupGarbageShare: byGroup ? Math.min(0.9, writtenMB / reduce.garbage.value) : 0,
  };
}
