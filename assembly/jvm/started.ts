// Heaps as they stand at a task's first record. Nothing before that depends on the load, so where a sweep runs many
// loads under the same four JVMs, their start-up is simulated once for each scenario.
import { heap, HEAP_BYTES, run, usedHeapBytes } from "./heap";

/** Followed in memory by a heap for each scenario. */
@unmanaged
class Started {
  /** The pointers to the four `Jvm` records. */
  jvms: v128;
  epoch: i32;
  /** A bit for each scenario whose heap is here. */
  scenarios: i32;
}

const SLOTS: usize = 128;
const HEAD_BYTES: usize = 32;
const SLOT_BYTES: usize = HEAD_BYTES + 3 * HEAP_BYTES;
const TABLE = memory.data(<i32>(SLOTS * SLOT_BYTES), 16);
/** The slot of the gathered JVMs; 0 where their start-up is not kept. */
let slot: usize = 0;
let epoch = 1;

/** Voids all that is kept, and keeps nothing until `selectStarted`. */
export function forgetStarted(): void {
  epoch++;
  slot = 0;
}

/** Takes the slot of four JVMs, given the pointers to their records and the index of the first. */
export function selectStarted(jvms: v128, index: usize): void {
  slot = TABLE + (index % SLOTS) * SLOT_BYTES;
  const started = changetype<Started>(slot);
  if (started.epoch == epoch && i32x4.all_true(i32x4.eq(started.jvms, jvms))) return;
  started.jvms = jvms;
  started.epoch = epoch;
  started.scenarios = 0;
}

function keptHeap(): usize {
  return slot + HEAD_BYTES + <usize>(run.scenario + 1) * HEAP_BYTES;
}

function copyHeap(to: usize, from: usize): void {
  for (let at: usize = 0, end = usedHeapBytes(); at < end; at += 16) v128.store(to + at, v128.load(from + at));
}

/** Sets the heap to where start-up leaves it, if that is known. Returns whether it is. */
export function restoreStarted(): bool {
  if (slot == 0 || !(changetype<Started>(slot).scenarios & (1 << (run.scenario + 1)))) return false;
  copyHeap(changetype<usize>(heap), keptHeap());
  return true;
}

export function keepStarted(): void {
  if (slot == 0) return;
  copyHeap(keptHeap(), changetype<usize>(heap));
  changetype<Started>(slot).scenarios |= 1 << (run.scenario + 1);
}
