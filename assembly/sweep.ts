// The staged loop over the configuration space. Each scalar stage runs again only when a dimension that it reads has
// moved, and leaves a record. The vector stage then takes the tasks four at a time, by pointers to their records.
import { computeMapOutputs } from "./dataflow/spills";
import { computeSplits } from "./dataflow/splits";
import { costGBHours } from "./dataflow/time";
import { writeMapLoad, writeReduceLoad } from "./dataflow/workload";
import { place, selectJob } from "./job";
import { writeJvm } from "./jvm/start";
import { field, Jvm, JVM_BYTES, Load, LOAD_BYTES } from "./lanes";
import { Axis, BATCH, Column, EVERY_ROW, MAP_AT, MAX_AXES, Param, REDUCE_AT, Verdict } from "./layout";
import { MOST_JVMS, newResults, orderJvms } from "./results";
import { all } from "./simd";

enum Stage {
  splits,
  mapOutputs,
  loads,
  jvms,
}

/** Records in pairs: the map's, then the reducer's. */
export const JVMS = heap.alloc(2 * BATCH * JVM_BYTES);
export const LOADS = heap.alloc(2 * BATCH * LOAD_BYTES);
const POSITIONS = memory.data(MAX_AXES * 4, 4);
const maps = newResults(MAP_AT);
const reducers = newResults(REDUCE_AT);
/** The job whose JVM records are in JVMS, and whose results are kept. */
let knownJob: usize = 0;
let dearest: f32 = <f32>EVERY_ROW;

/** The caller is about to write other jobs and axes. */
export function forget(): void {
  knownJob = 0;
}

/** After a sweep: the `Output` of MAP_AT or REDUCE_AT. */
export function output(task: i32): usize {
  return (task == MAP_AT ? maps : reducers).output();
}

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

/** Puts the axes from `from` to before `to` at their combination number `index`, the last one fastest. */
function seek(axes: usize, from: i32, to: i32, index: i64): void {
  for (let at = to - 1; at >= from; at--) {
    const length = <i64>axis(axes, at, Axis.length);
    moveAxis(axes, at, <i32>(index % length));
    index /= length;
  }
}

/** Steps the axes before `to` to their next combination, and returns the first stage that this outdates. */
function advance(axes: usize, to: i32): Stage {
  let stage = Stage.jvms;
  for (let index = to - 1; index >= 0; index--) {
    const position = load<i32>(POSITIONS + ((<usize>index) << 2)) + 1;
    const wraps = position == axis(axes, index, Axis.length);
    moveAxis(axes, index, wraps ? 0 : position);
    stage = min(stage, stageOf(axes, index));
    if (!wraps) break;
  }
  return stage;
}

function writeLoads(loads: usize, stage: Stage): void {
  if (stage <= Stage.splits) computeSplits();
  if (stage <= Stage.mapOutputs) computeMapOutputs();
  writeMapLoad(loads);
  writeReduceLoad(loads + LOAD_BYTES);
}

function writeJvms(index: i32): usize {
  const jvms = JVMS + <usize>index * 2 * JVM_BYTES;
  writeJvm(jvms, MAP_AT);
  writeJvm(jvms + JVM_BYTES, REDUCE_AT);
  return jvms;
}

/**
 * Whether any of some rows, whose maps are done, may fit and cost less than `dearest`. They share their loads, and have
 * the JVMs from `jvms` on. A reducer's cost before its merges is known without simulating it.
 */
function isWanted(row: i32, rows: i32, jvms: usize, loads: usize): bool {
  if (dearest == <f32>EVERY_ROW) return true;
  const seconds = all(field(loads + LOAD_BYTES, Load.seconds));
  for (let jvm = jvms + JVM_BYTES; rows > 0; rows--, row++, jvm += 2 * JVM_BYTES) {
    const mapCost = maps.figure(row, Column.costGBHours);
    if (mapCost >= dearest || maps.figure(row, Column.verdict) != <f32>Verdict.fits) continue;
    const leastCost = costGBHours(all(field(jvm, Jvm.containerMB)), all(field(jvm, Jvm.xmxMB)), seconds);
    if (mapCost + f32x4.extract_lane(leastCost, 0) < dearest) return true;
  }
  return false;
}

/** The axes before `loadAxes` give the loads, and each load goes through the same `period` JVMs. */
function sweepByLoad(axes: usize, loadAxes: i32, period: i32, first: i64, count: i32): void {
  const end = maps.rows + count;
  const firstSlot = <i32>(first % period);
  seek(axes, 0, loadAxes, first / period);
  for (let slot = firstSlot, loads = LOADS; maps.rows < end; slot = 0, loads += 2 * LOAD_BYTES) {
    writeLoads(loads, loads == LOADS ? Stage.splits : advance(axes, loadAxes));
    maps.addRows(JVMS, period, loads, slot, min(period - slot, end - maps.rows));
  }
  maps.simulate();
  for (let slot = firstSlot, loads = LOADS; reducers.rows < end; slot = 0, loads += 2 * LOAD_BYTES) {
    const rows = min(period - slot, end - reducers.rows);
    if (!isWanted(reducers.rows, rows, JVMS + <usize>slot * 2 * JVM_BYTES, loads)) reducers.passOver(rows);
    else reducers.addRows(JVMS + JVM_BYTES, period, loads + LOAD_BYTES, slot, rows);
  }
  reducers.simulate();
}

/** Each row has JVMs of its own: there are too many to go through for every load, or the axes move together. */
function sweepByRow(axes: usize, axisCount: i32, paired: bool, first: i64, count: i32): void {
  let stage = Stage.splits;
  let loads = LOADS - 2 * LOAD_BYTES;
  if (!paired) seek(axes, 0, axisCount, first);
  for (let row = 0; row < count; row++) {
    if (paired) for (let index = 0; index < axisCount; index++) moveAxis(axes, index, <i32>first + row);
    else if (row > 0) stage = advance(axes, axisCount);
    if (stage <= Stage.loads) writeLoads((loads += 2 * LOAD_BYTES), stage);
    const jvms = writeJvms(row);
    maps.addRow(jvms, loads);
    reducers.addRow(jvms + JVM_BYTES, loads + LOAD_BYTES);
  }
  maps.simulate();
  reducers.simulate();
}

/**
 * Estimates up to BATCH configurations from `start`. They run through the jobs, whose pointers are at `jobs`,
 * and within a job through the axes, which are in the order of their stages. Paired axes are of one length, and give a
 * configuration for each position. Unless `under` is EVERY_ROW, a row that cannot fit at a lower cost may read as failing.
 */
export function sweep(
  jobs: usize,
  axes: usize,
  axisCount: i32,
  paired: bool,
  start: f64,
  count: i32,
  under: f32,
): void {
  dearest = under;
  let perJob: i64 = 1;
  let period: i64 = 1;
  let loadAxes = 0;
  for (let index = 0; index < axisCount; index++) {
    const length = <i64>axis(axes, index, Axis.length);
    perJob = paired ? length : perJob * length;
    if (stageOf(axes, index) == Stage.jvms) period *= length;
    else loadAxes++;
  }
  const byLoad = !paired && period <= MOST_JVMS;
  maps.beginBatch();
  reducers.beginBatch();
  for (let done = 0; done < count;) {
    const next = <i64>start + done;
    const rows = <i32>min<i64>(count - done, perJob - (next % perJob));
    const job = load<usize>(jobs + ((<usize>(next / perJob)) << 2));
    selectJob(job);
    if (job != knownJob || !byLoad) {
      maps.forget();
      reducers.forget();
      for (let slot = 0; byLoad && slot < period; slot++) {
        seek(axes, loadAxes, axisCount, slot);
        writeJvms(slot);
      }
      if (byLoad) orderJvms(JVMS, <i32>period);
      knownJob = job;
    }
    if (byLoad) sweepByLoad(axes, loadAxes, <i32>period, next % perJob, rows);
    else sweepByRow(axes, axisCount, paired, next % perJob, rows);
    done += rows;
  }
}
