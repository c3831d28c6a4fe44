// Whether the kernel gave the reference's answer. The kernel computes in f32 and the model has thresholds, so a rare
// case lands on the other side of one. Such a case passes only if inputs within 0.01% of its own make the reference
// give the kernel's answer in every column.
import { Field, Tuning, VERTEX_SIZE, VERTICES_AT } from "../../assembly/abi/graph.ts";
import { Jvm, Load } from "../../assembly/abi/records.ts";
import { kernel } from "../../src/kernel/instance.ts";
import { readFields } from "../../src/kernel/records.ts";
import { estimateTask } from "../reference/estimate.ts";

const EXACT = new Set(["verdict", "causes", "collector", "tasks", "spills", "xmxMB", "containerMB"]);
/** What f32 loses over a task's few hundred steps. */
const ROUNDING = 1e-4;
const ROUNDING_MB = 0.02;
const NUDGE = 1e-4;
const NUDGES = 200;

function readRecord(layout, pointer) {
  const { buffer } = kernel().memory;
  const refused = new Int32Array(buffer, pointer, layout.COUNT)[layout.refused];
  return { ...readFields(layout, new Float32Array(buffer, pointer, layout.COUNT)), refused };
}

/** What the vector code was given for a vertex of the graph that has just run alone. */
export function readTask({ packed }, vertex) {
  return {
    jvm: readRecord(Jvm, kernel().jvmRecord(vertex)),
    load: readRecord(Load, kernel().loadRecord(vertex)),
    fields: readFields(Field, packed, VERTICES_AT + vertex * VERTEX_SIZE),
    tuning: readFields(Tuning, packed),
  };
}

/** A vertex that has no tasks reads 0 in every column. */
function differences(result, task, share) {
  const reference = task.load.tasks > 0 ? estimateTask(task) : null;
  return Object.entries(result).flatMap(([name, actual]) => {
    const expected = reference ? reference[name] : 0;
    const allowed = EXACT.has(name) ? 0 : share * Math.abs(expected) + (name.endsWith("MB") ? ROUNDING_MB : 0);
    return Math.abs(actual - expected) <= allowed ? [] : `${name} is ${actual}, not ${expected}`;
  });
}

/** Moves the measured and fitted numbers, each up or down. Settings are whole numbers that f32 holds, and stay. */
function nudged({ jvm, load, fields, tuning }, attempt) {
  let state = attempt;
  const move = (value) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return value * (1 + (state < 2 ** 31 ? NUDGE : -NUDGE));
  };
  const moved = (record, names) => ({
    ...record,
    ...Object.fromEntries(names.map((name) => [name, move(record[name])])),
  });
  const measured = Object.keys(load).filter((name) => name.endsWith("MB") && name !== "sortBufferMB");
  return {
    jvm,
    load: moved(load, measured),
    fields: moved(fields, ["startupMB", "frameworkMB"]),
    tuning: moved(tuning, Object.keys(tuning)),
  };
}

/** Returns a `kind` of "same", "threshold" or "different". */
export function agreement(task, result) {
  const found = differences(result, task, ROUNDING);
  if (found.length === 0) return { kind: "same" };
  for (let attempt = 0; attempt < NUDGES; attempt++) {
    // A nudge moves the answer too, by a few times its own size.
    if (differences(result, nudged(task, attempt), ROUNDING + 5 * NUDGE).length === 0) return { kind: "threshold" };
  }
  return { kind: "different", differences: found };
}
