// The job block that the stages are reading.
import { Param, TaskParam, Tuning, TUNING_AT } from "./layout";

export const MB: f64 = 1048576;

let job: usize = 0;

export function selectJob(pointer: usize): void {
  job = pointer;
}

export function place(index: i32): usize {
  return job + ((<usize>index) << 3);
}

export function param(name: Param): f64 {
  return load<f64>(place(name));
}

/** `task` is MAP_AT or REDUCE_AT. */
export function taskParam(task: i32, name: TaskParam): f64 {
  return load<f64>(place(task + name));
}

export function tuning(name: Tuning): f64 {
  return load<f64>(place(TUNING_AT + name));
}

/** The first of the two that is set. */
export function or(value: f64, fallback: f64): f64 {
  return value != 0 ? value : fallback;
}

/** Hadoop multiplies a size by a percentage in 32-bit floats, then truncates. */
export function percentOf(bytes: f64, percent: f64): f64 {
  return floor(<f64>(<f32>bytes * <f32>percent));
}

/** Zeroes a record of 16 bytes or more. V8 calls out of WASM for memory.fill, which costs more than a small record does. */
export function clear(record: usize, bytes: usize): void {
  for (let at: usize = 0; at + 16 < bytes; at += 16) v128.store(record + at, i32x4.splat(0));
  v128.store(record + bytes - 16, i32x4.splat(0));
}

export function put(record: usize, field: i32, value: f64): void {
  store<f64>(record + ((<usize>field) << 3), value);
}

export function get(record: usize, field: i32): f64 {
  return load<f64>(record + ((<usize>field) << 3));
}
