// The axes of a sweep, as an odometer that writes their values into the selected graph.
import { Axis, MAX_AXES, Stage } from "../abi/axes";
import { place } from "../graph";

const POSITIONS = memory.data(MAX_AXES * 4, 4);
let axes: usize = 0;
export let axisCount: i32 = 0;

export function selectAxes(pointer: usize, count: i32): void {
  axes = pointer;
  axisCount = count;
}

export function axis(index: i32, name: Axis): i32 {
  return load<i32>(axes + ((<usize>(index * Axis.COUNT + name)) << 2));
}

/** The `Stage` bits of all axes together. */
export function axisStages(): i32 {
  let stages = 0;
  for (let index = 0; index < axisCount; index++) stages |= axis(index, Axis.stages);
  return stages;
}

/** The first of the innermost axes that only the JVM's stage reads. */
export function firstJvmAxis(): i32 {
  let first = axisCount;
  while (first > 0 && axis(first - 1, Axis.stages) == Stage.jvm) first--;
  return first;
}

/** How many combinations the axes from `from` on have. */
export function combinations(from: i32): i64 {
  let count: i64 = 1;
  for (let index = from; index < axisCount; index++) count *= <i64>axis(index, Axis.length);
  return count;
}

export function moveAxis(index: i32, position: i32): void {
  const value = load<f64>(<usize>axis(index, Axis.valuesPointer) + ((<usize>position) << 3));
  const targets = <usize>axis(index, Axis.targetsPointer);
  store<i32>(POSITIONS + ((<usize>index) << 2), position);
  for (let at = axis(index, Axis.targets) - 1; at >= 0; at--) {
    store<f64>(place(load<i32>(targets + ((<usize>at) << 2))), value);
  }
}

/** Puts the axes from `from` to before `to` at their combination number `index`, the last one fastest. */
export function seek(from: i32, to: i32, index: i64): void {
  for (let at = to - 1; at >= from; at--) {
    const length = <i64>axis(at, Axis.length);
    moveAxis(at, <i32>(index % length));
    index /= length;
  }
}

/** Steps the axes before `to` to their next combination, and returns the `Stage` bits of those that moved. */
export function advance(to: i32): i32 {
  let stages = 0;
  for (let index = to - 1; index >= 0; index--) {
    const position = load<i32>(POSITIONS + ((<usize>index) << 2)) + 1;
    const wraps = position == axis(index, Axis.length);
    moveAxis(index, wraps ? 0 : position);
    stages |= axis(index, Axis.stages);
    if (!wraps) break;
  }
  return stages;
}
