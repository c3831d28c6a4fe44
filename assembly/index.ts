// What the kernel exports. src/kernel is its only caller.
import { describeDataflow } from "./dataflow/detail";
import { GEOMETRY } from "./jvm/start";
import { gather, JVM_BYTES, LOAD_BYTES } from "./lanes";
import { Detail, MAP_AT, MAP_PHASES, Phase, PHASES, REDUCE_AT } from "./layout";
import { forget, JVMS, LOADS } from "./sweep";
import { recordPhases } from "./task";

export { recordsPerSpill } from "./dataflow/spills";
export { output, sweep } from "./sweep";

const DETAILS = memory.data((Detail.COUNT + PHASES * Phase.COUNT) * 8, 8);
const POINTERS = memory.data(32, 16);
const PAGE_BYTES: usize = 65536;
/** All memory above the kernel's own is the caller's, for jobs and axes. */
const INPUT = heap.alloc(16);

/** Makes room for so many bytes of input, and returns where they start; 0 if there is not that much memory. */
export function reserve(bytes: usize): usize {
  forget();
  const missing = <i32>((INPUT + bytes) / PAGE_BYTES) + 1 - memory.size();
  return missing > 0 && memory.grow(missing) < 0 ? 0 : INPUT;
}

/** After a sweep of one configuration: the reducer's `Geometry`. */
export function geometry(): usize {
  return GEOMETRY;
}

function describePhases(task: i32, index: usize, out: usize): void {
  v128.store(POINTERS, i32x4.splat(<i32>(JVMS + index * JVM_BYTES)));
  v128.store(POINTERS, i32x4.splat(<i32>(LOADS + index * LOAD_BYTES)), 16);
  gather(POINTERS, POINTERS + 16);
  recordPhases(task, out);
}

/** After a sweep of one configuration: its `Detail`, followed by its `Phase` records. */
export function describe(): usize {
  const phases = DETAILS + Detail.COUNT * 8;
  describeDataflow(DETAILS, JVMS + JVM_BYTES);
  describePhases(MAP_AT, 0, phases);
  describePhases(REDUCE_AT, 1, phases + MAP_PHASES * Phase.COUNT * 8);
  return DETAILS;
}
