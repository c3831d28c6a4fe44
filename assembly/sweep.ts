// The staged loop over the configuration space. Each scalar stage runs again only when a dimension that it reads has
// moved, and leaves a record. The vector stage then takes the tasks four at a time, by pointers to their records.
import { computeMapOutputs } from "./dataflow/spills";
import { computeSplits } from "./dataflow/splits";
import { writeMapLoad, writeReduceLoad } from "./dataflow/workload";
import { place, selectJob } from "./job";
import { writeJvm } from "./jvm/start";
import { gather, JVM_BYTES, LOAD_BYTES } from "./lanes";
import { Axis, BATCH, Column, COLUMN_LENGTH, MAP_AT, MAX_AXES, Param, REDUCE_AT } from "./layout";
import { estimateTasks } from "./verdict";

enum Stage {
  splits,
  mapOutputs,
  loads,
  jvms,
}

const COLUMN_BYTES: usize = COLUMN_LENGTH * 4;
const TASK_COLUMNS_BYTES: usize = COLUMN_BYTES * Column.COUNT;

/** The tasks that wait for the vector stage, as pointers to their two records. */
@unmanaged
class Queue {
  jvms: usize;
  loads: usize;
  length: i32;

  push(jvm: usize, work: usize): void {
    store<usize>(this.jvms + ((<usize>this.length) << 2), jvm);
    store<usize>(this.loads + ((<usize>this.length) << 2), work);
    this.length++;
  }

  run(task: i32, columns: usize): void {
    const last = (<usize>(this.length - 1)) << 2;
    // A vector that is not full repeats its last task.
    while (this.length & 3) this.push(load<usize>(this.jvms + last), load<usize>(this.loads + last));
    for (let at: usize = 0; at <= last; at += 16) {
      gather(this.jvms + at, this.loads + at);
      estimateTasks(task, columns + at);
    }
    this.length = 0;
  }
}

function newQueue(): Queue {
  const queue = changetype<Queue>(heap.alloc(offsetof<Queue>()));
  queue.jvms = heap.alloc(COLUMN_BYTES);
  queue.loads = heap.alloc(COLUMN_BYTES);
  queue.length = 0;
  return queue;
}

export const COLUMNS = heap.alloc(2 * TASK_COLUMNS_BYTES);
export const JVMS = heap.alloc(2 * BATCH * JVM_BYTES);
export const LOADS = heap.alloc(2 * BATCH * LOAD_BYTES);
/** The results of the distinct maps, and which of them each configuration has. */
const MAP_COLUMNS = heap.alloc(TASK_COLUMNS_BYTES);
const MAP_OF = heap.alloc(COLUMN_BYTES);
const POSITIONS = memory.data(MAX_AXES * 4, 4);
const maps = newQueue();
const reducers = newQueue();

function axis(axes: usize, index: i32, name: Axis): i32 {
  return load<i32>(axes + ((<usize>(index * Axis.COUNT + name)) << 2));
}

function stageOf(axes: usize, index: i32): Stage {
  const target = axis(axes, index, Axis.target);
  if (target < Param.hadoop) return Stage.splits;
  if (target < Param.reducers) return Stage.mapOutputs;
  return target < Param.jdk ? Stage.loads : Stage.jvms;
}

function moveAxis(axes: usize, index: i32, position: i32): void {
  const value = load<f64>(<usize>axis(axes, index, Axis.valuesPointer) + ((<usize>position) << 3));
  store<i32>(POSITIONS + ((<usize>index) << 2), position);
  store<f64>(place(axis(axes, index, Axis.target)), value);
  store<f64>(place(axis(axes, index, Axis.secondTarget)), value);
}

/** Steps to the next configuration, the last axis fastest, and returns the first stage that this outdates. */
function advance(axes: usize, axisCount: i32): Stage {
  let stage = Stage.jvms;
  for (let index = axisCount - 1; index >= 0; index--) {
    const position = load<i32>(POSITIONS + ((<usize>index) << 2)) + 1;
    const wraps = position == axis(axes, index, Axis.length);
    moveAxis(axes, index, wraps ? 0 : position);
    stage = min(stage, stageOf(axes, index));
    if (!wraps) break;
  }
  return stage;
}

function spreadMapResults(count: i32, out: usize): void {
  for (let column: usize = 0; column < TASK_COLUMNS_BYTES; column += COLUMN_BYTES) {
    const from = MAP_COLUMNS + column;
    for (let at: usize = 0; at < (<usize>count) << 2; at += 4) {
      store<f32>(out + column + at, load<f32>(from + load<usize>(MAP_OF + at)));
    }
  }
}

/** `count` configurations of the selected job, from its `first`. The JVMs repeat every `period` of them. */
function sweepJob(axes: usize, axisCount: i32, first: i64, count: i32, period: i32, out: usize): void {
  for (let index = axisCount - 1; index >= 0; index--) {
    const length = <i64>axis(axes, index, Axis.length);
    moveAxis(axes, index, <i32>(first % length));
    first /= length;
  }
  let stage = Stage.splits;
  let nextLoad = LOADS;
  let mapLoad: usize = 0;
  let reduceLoad: usize = 0;
  let mapLoadSince = 0;
  for (let row = 0, slot = 0; row < count; row++, slot = slot + 1 == period ? 0 : slot + 1) {
    if (stage <= Stage.splits) computeSplits();
    if (stage <= Stage.mapOutputs) computeMapOutputs();
    if (stage <= Stage.loads) {
      writeMapLoad(nextLoad);
      // The number of reducers seldom changes a map's load, and then the maps need not be simulated again.
      if (row == 0 || memory.compare(nextLoad, mapLoad, LOAD_BYTES) != 0) {
        mapLoad = nextLoad;
        mapLoadSince = row;
      }
      reduceLoad = nextLoad + LOAD_BYTES;
      writeReduceLoad(reduceLoad);
      nextLoad += 2 * LOAD_BYTES;
    }
    const jvms = JVMS + <usize>slot * 2 * JVM_BYTES;
    if (row < period) {
      writeJvm(jvms, MAP_AT);
      writeJvm(jvms + JVM_BYTES, REDUCE_AT);
    }
    const mapOf = MAP_OF + ((<usize>row) << 2);
    if (row - period >= mapLoadSince) store<usize>(mapOf, load<usize>(mapOf - ((<usize>period) << 2)));
    else {
      store<usize>(mapOf, (<usize>maps.length) << 2);
      maps.push(jvms, mapLoad);
    }
    reducers.push(jvms + JVM_BYTES, reduceLoad);
    if (row + 1 < count) stage = advance(axes, axisCount);
  }
  maps.run(MAP_AT, MAP_COLUMNS);
  spreadMapResults(count, out);
  reducers.run(REDUCE_AT, out + TASK_COLUMNS_BYTES);
}

/**
 * Fills COLUMNS with up to BATCH configurations from `start`. They run through the jobs, whose pointers are at `jobs`,
 * and within a job through the axes, which are in the order of their stages.
 */
export function sweep(jobs: usize, axes: usize, axisCount: i32, start: f64, count: i32): void {
  let perJob: i64 = 1;
  let period: i64 = 1;
  for (let index = 0; index < axisCount; index++) {
    perJob *= axis(axes, index, Axis.length);
    if (stageOf(axes, index) == Stage.jvms) period *= axis(axes, index, Axis.length);
  }
  for (let done = 0; done < count;) {
    const next = <i64>start + done;
    const rows = <i32>min<i64>(count - done, perJob - (next % perJob));
    selectJob(load<usize>(jobs + ((<usize>(next / perJob)) << 2)));
    sweepJob(axes, axisCount, next % perJob, rows, <i32>min<i64>(period, BATCH), COLUMNS + ((<usize>done) << 2));
    done += rows;
  }
}
