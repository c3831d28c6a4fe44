// The results of one kind of task. Many configurations give a task the same load: the sort buffer seldom changes a
// reducer's, nor the number of reducers a map's. Each load is simulated once under every JVM, and rows share the results.
import { field, gather, Jvm, JVM_BYTES, LOAD_BYTES } from "./lanes";
import { BATCH, Column, Output, TABLE_LENGTH, Verdict } from "./layout";
import { estimateTasks } from "./verdict";

/** The most JVMs that a load is simulated under at once. A batch may use only some of the first load's and the last's. */
export const MOST_JVMS = 2048;
const MOST_QUEUED = BATCH + 2 * MOST_JVMS + 4;
const MEMO_BITS = 12;
/** The place of every task that was passed over. It reads as one that fails. */
const PASSED_OVER = TABLE_LENGTH - 1;

/** A load that has results, followed by its record. A later load with the same hash takes its place. */
@unmanaged
class Memo {
  era: i32;
  first: i32;
}
const MEMO_BYTES: usize = offsetof<Memo>() + LOAD_BYTES;

/** The JVMs in the order of their results, and each JVM's place in that order. */
const ORDER = heap.alloc(MOST_JVMS * 4);
const RANKS = heap.alloc((MOST_JVMS + 4) * 4);
const OUTPUT = memory.data(Output.COUNT * 4, 4);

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
  for (let rank: usize = 0; rank < <usize>count; rank++)
    store<usize>(RANKS + (load<usize>(ORDER + (rank << 2)) << 2), rank);
}

function hashOf(record: usize): u32 {
  let hash: u32 = 0;
  for (let at: usize = 0; at < LOAD_BYTES; at += 4) hash = (rotl(hash, 5) ^ load<u32>(record + at)) * 0x9e3779b1;
  return hash >> (32 - MEMO_BITS);
}

@unmanaged
class Results {
  /** MAP_AT or REDUCE_AT. */
  task: i32;
  /** Columns of TABLE_LENGTH results, of which `kept` are taken. The last `queued` of those wait to be simulated. */
  table: usize;
  kept: i32;
  queued: i32;
  /** How many were kept before this batch. */
  earlier: i32;
  /** For each queued task, pointers to its two records. */
  jvms: usize;
  loads: usize;
  memos: usize;
  /** Memos of an earlier era are void. */
  era: i32;
  /** For each of the batch's `rows` so far, the place of its result in the table. */
  places: usize;
  rows: i32;

  beginBatch(): void {
    this.rows = 0;
    this.earlier = this.kept;
    if (this.kept + MOST_QUEUED > PASSED_OVER) this.forget();
  }

  /** The table starts again too, unless this batch has rows in it. */
  forget(): void {
    this.era++;
    if (this.rows == 0) this.kept = this.earlier = 0;
  }

  private push(jvm: usize, work: usize): void {
    const place = (<usize>this.queued) << 2;
    store<usize>(this.jvms + place, jvm);
    store<usize>(this.loads + place, work);
    this.queued++;
  }

  /** The batch's next row is a task of its own. */
  addRow(jvm: usize, work: usize): void {
    this.push(jvm, work);
    store<i32>(this.places + ((<usize>this.rows) << 2), this.kept++);
    this.rows++;
  }

  /** Returns the first result of a load under `count` JVMs, whose records alternate with the other kind's. A new one is queued. */
  private recall(jvms: usize, count: i32, work: usize): i32 {
    const memo = changetype<Memo>(this.memos + <usize>hashOf(work) * MEMO_BYTES);
    const record = changetype<usize>(memo) + offsetof<Memo>();
    if (memo.era != this.era || memory.compare(record, work, LOAD_BYTES) != 0) {
      memory.copy(record, work, LOAD_BYTES);
      memo.era = this.era;
      memo.first = this.kept;
      for (let at: usize = 0; at < (<usize>count) << 2; at += 4)
        this.push(jvms + load<usize>(ORDER + at) * 2 * JVM_BYTES, work);
      this.kept += count;
    }
    return memo.first;
  }

  /** The batch's next rows are one load under the JVMs from `slot` on. The last vector may run over. */
  addRows(jvms: usize, count: i32, work: usize, slot: i32, rows: i32): void {
    const first = i32x4.splat(this.recall(jvms, count, work));
    const ranks = RANKS + ((<usize>slot) << 2);
    const places = this.places + ((<usize>this.rows) << 2);
    for (let at: usize = 0; at < (<usize>rows) << 2; at += 16)
      v128.store(places + at, i32x4.add(first, v128.load(ranks + at)));
    this.rows += rows;
  }

  passOver(rows: i32): void {
    for (const end = this.rows + rows; this.rows < end; this.rows++)
      store<i32>(this.places + ((<usize>this.rows) << 2), PASSED_OVER);
  }

  cell(place: usize, column: Column): usize {
    return this.table + ((<usize>column * TABLE_LENGTH + place) << 2);
  }

  /** A figure of one of the batch's rows, once it has been simulated. */
  figure(row: i32, column: Column): f32 {
    return load<f32>(this.cell(load<usize>(this.places + ((<usize>row) << 2)), column));
  }

  /** Simulates what is queued, four at a time. */
  simulate(): void {
    const out = this.table + ((<usize>(this.kept - this.queued)) << 2);
    const last = (<usize>(this.queued - 1)) << 2;
    // A vector that is not full repeats its last task.
    while (this.queued & 3) this.push(load<usize>(this.jvms + last), load<usize>(this.loads + last));
    for (let at: usize = 0; at < (<usize>this.queued) << 2; at += 16) {
      gather(this.jvms + at, this.loads + at);
      estimateTasks(this.task, out + at);
    }
    this.queued = 0;
  }

  output(): usize {
    store<usize>(OUTPUT, this.table, Output.tablePointer * 4);
    store<usize>(OUTPUT, this.places, Output.placesPointer * 4);
    store<i32>(OUTPUT, this.earlier, Output.earlier * 4);
    store<i32>(OUTPUT, this.kept, Output.kept * 4);
    return OUTPUT;
  }
}

/** New memory is zero, so no memo is of the first era. */
export function newResults(task: i32): Results {
  const results = changetype<Results>(heap.alloc(offsetof<Results>()));
  results.task = task;
  results.table = heap.alloc(Column.COUNT * TABLE_LENGTH * 4);
  results.jvms = heap.alloc(MOST_QUEUED * 4);
  results.loads = heap.alloc(MOST_QUEUED * 4);
  results.memos = heap.alloc(MEMO_BYTES << MEMO_BITS);
  results.places = heap.alloc((BATCH + 4) * 4);
  store<f32>(results.cell(PASSED_OVER, Column.verdict), <f32>Verdict.fails);
  results.forget();
  return results;
}
