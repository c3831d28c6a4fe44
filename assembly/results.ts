// The results of one kind of task. Many configurations give a task the same load: the sort buffer seldom changes a
// reducer's, nor the number of reducers a map's. Each load is simulated once under every JVM, and copied from then on.
import { field, gather, Jvm, JVM_BYTES, LOAD_BYTES } from "./lanes";
import { BATCH, Column, COLUMN_LENGTH } from "./layout";
import { estimateTasks, KEPT_LENGTH } from "./verdict";

/** The most JVMs that a load is simulated under at once. A batch may use only some of the first load's and the last's. */
export const MOST_JVMS = 2048;
const MOST_QUEUED = BATCH + 2 * MOST_JVMS + 4;
const MEMO_BITS = 12;

/** A load that has results, followed by its record. A later load with the same hash takes its place. */
@unmanaged
class Memo {
  era: i32;
  first: i32;
}
const MEMO_BYTES: usize = offsetof<Memo>() + LOAD_BYTES;

const ORDER = heap.alloc(MOST_JVMS * 4);

function floorMB(jvms: usize, slot: usize): f64 {
  return field(jvms + slot * 2 * JVM_BYTES, Jvm.floorMB);
}

/** A vector takes as many steps as its slowest lane, so JVMs are simulated in the order of their -Xms, like with like. */
export function orderJvms(jvms: usize, count: i32): void {
  for (let slot: usize = 0; slot < <usize>count; slot++) {
    let place = ORDER + (slot << 2);
    for (; place > ORDER && floorMB(jvms, load<usize>(place - 4)) > floorMB(jvms, slot); place -= 4) {
      store<usize>(place, load<usize>(place - 4));
    }
    store<usize>(place, slot);
  }
}

function hashOf(record: usize): u32 {
  let hash: u32 = 0;
  for (let at: usize = 0; at < LOAD_BYTES; at += 4) hash = (rotl(hash, 5) ^ load<u32>(record + at)) * 0x9e3779b1;
  return hash >> (32 - MEMO_BITS);
}

@unmanaged
export class Results {
  /** MAP_AT or REDUCE_AT. */
  task: i32;
  /** Columns of KEPT_LENGTH rows, of which `kept` are taken. The last `queued` of those wait to be simulated. */
  columns: usize;
  kept: i32;
  queued: i32;
  /** For each queued task, pointers to its two records and to its row. */
  jvms: usize;
  loads: usize;
  rows: usize;
  memos: usize;
  /** Memos of an earlier era are void. */
  era: i32;
  /** The batch's rows, as stretches of the results: pairs of the first row and the length. */
  stretches: usize;
  stretchCount: i32;

  forget(): void {
    this.era++;
    this.kept = 0;
  }

  private push(jvm: usize, work: usize, row: usize): void {
    const place = (<usize>this.queued) << 2;
    store<usize>(this.jvms + place, jvm);
    store<usize>(this.loads + place, work);
    store<usize>(this.rows + place, row);
    this.queued++;
  }

  /** Queues one task, and returns its row. */
  queue(jvm: usize, work: usize): i32 {
    this.push(jvm, work, this.columns + ((<usize>this.kept) << 2));
    return this.kept++;
  }

  /** Returns the first row of a load under `count` JVMs, whose records alternate with the other kind's. A new one is queued. */
  recall(jvms: usize, count: i32, work: usize): i32 {
    const memo = changetype<Memo>(this.memos + <usize>hashOf(work) * MEMO_BYTES);
    const record = changetype<usize>(memo) + offsetof<Memo>();
    if (memo.era != this.era || memory.compare(record, work, LOAD_BYTES) != 0) {
      memory.copy(record, work, LOAD_BYTES);
      memo.era = this.era;
      memo.first = this.kept;
      for (let at: usize = 0; at < (<usize>count) << 2; at += 4) {
        const slot = load<usize>(ORDER + at);
        this.push(jvms + slot * 2 * JVM_BYTES, work, this.columns + ((<usize>this.kept + slot) << 2));
      }
      this.kept += count;
    }
    return memo.first;
  }

  /** The batch's next rows are these results. */
  use(first: i32, rows: i32): void {
    const next = this.stretches + ((<usize>this.stretchCount) << 3);
    if (this.stretchCount > 0 && load<i32>(next - 8) + load<i32>(next - 4) == first) {
      store<i32>(next - 4, load<i32>(next - 4) + rows);
      return;
    }
    store<i32>(next, first);
    store<i32>(next, rows, 4);
    this.stretchCount++;
  }

  /** Simulates what is queued, four at a time, and writes the batch's rows to the columns at `out`. */
  finish(out: usize): void {
    const last = (<usize>(this.queued - 1)) << 2;
    // A vector that is not full repeats its last task.
    while (this.queued & 3)
      this.push(load<usize>(this.jvms + last), load<usize>(this.loads + last), load<usize>(this.rows + last));
    for (let at: usize = 0; at < (<usize>this.queued) << 2; at += 16) {
      gather(this.jvms + at, this.loads + at);
      estimateTasks(this.task, this.rows + at);
    }
    for (let column: usize = 0; column < <usize>Column.COUNT; column++) {
      this.copy(this.columns + column * KEPT_LENGTH * 4, out + column * COLUMN_LENGTH * 4);
    }
    this.queued = this.stretchCount = 0;
    if (this.kept + MOST_QUEUED + 4 > KEPT_LENGTH) this.forget();
  }

  /** A stretch's last vector may run over, into rows that the next one writes. */
  private copy(from: usize, to: usize): void {
    const end = this.stretches + ((<usize>this.stretchCount) << 3);
    for (let stretch = this.stretches; stretch < end; stretch += 8) {
      const source = from + (load<usize>(stretch) << 2);
      const bytes = load<usize>(stretch, 4) << 2;
      for (let at: usize = 0; at < bytes; at += 16) v128.store(to + at, v128.load(source + at));
      to += bytes;
    }
  }
}

/** New memory is zero, so no memo is of the first era. */
export function newResults(task: i32): Results {
  const results = changetype<Results>(heap.alloc(offsetof<Results>()));
  results.task = task;
  results.columns = heap.alloc(Column.COUNT * KEPT_LENGTH * 4);
  results.jvms = heap.alloc(MOST_QUEUED * 4);
  results.loads = heap.alloc(MOST_QUEUED * 4);
  results.rows = heap.alloc(MOST_QUEUED * 4);
  results.memos = heap.alloc(MEMO_BYTES << MEMO_BITS);
  results.stretches = heap.alloc(BATCH * 8);
  results.forget();
  return results;
}
