// CSV and JSON, a batch of rows at a time, so that a sweep of any size needs little memory.

import { stringify } from "csv-stringify/sync";
import type { SweepPlan } from "../../estimate/plan.ts";
import type { SweepResult, SweepRow, TaskSummary } from "../../estimate/types.ts";
import { escapeControls, printable } from "./text.ts";

export type SweepFormat = "table" | "csv" | "json";

const BATCH_ROWS = 512;
const ROW_KEYS = ["splitMB", "sortMB", "reducers", "xmxMB", "xmsMB", "costGBHours"] as const;
const FIGURES = ["oldMB", "youngMB", "heapMB", "rssMB", "minHeapMB", "vmemMB"] as const;
const TASK_HEAD = [
  ...["tasks", "verdict", "symptom", "causes", "xmxMB", "containerMB"],
  ...FIGURES.flatMap((key) => [key, key.replace("MB", "LowMB"), key.replace("MB", "HighMB")]),
];
const CSV_HEAD = [
  "sample",
  ...ROW_KEYS,
  "map.spills",
  ...TASK_HEAD.map((name) => `map.${name}`),
  ...TASK_HEAD.map((name) => `reduce.${name}`),
];
const NO_TASK = ",".repeat(TASK_HEAD.length - 1);

async function* batches(results: AsyncIterable<SweepResult>, line: (row: SweepRow) => string): AsyncGenerator<string> {
  for await (const result of results) {
    for (let start = 0; start < result.length; start += BATCH_ROWS) {
      let text = "";
      for (let index = start; index < Math.min(start + BATCH_ROWS, result.length); index++)
        text += line(result.row(index));
      yield text;
    }
  }
}

function taskCells(task: TaskSummary): string {
  let text = `${task.tasks},${task.verdict},${task.symptom ?? ""},${task.causes.join(" ")},${task.xmxMB},${task.containerMB}`;
  for (const key of FIGURES) text += `,${task[key]},${task.range[key][0]},${task.range[key][1]}`;
  return text;
}

export async function* sweepCsv(results: AsyncIterable<SweepResult>): AsyncGenerator<string> {
  // The sample's name is the only cell that comes from a file; the rest are numbers and fixed words.
  const quoted = new Map<string, string>();
  const quote = (sample: string): string => {
    if (!quoted.has(sample))
      quoted.set(sample, stringify([[printable(sample)]], { escape_formulas: true, eof: false }));
    return quoted.get(sample)!;
  };
  yield `${CSV_HEAD.join(",")}\n`;
  yield* batches(results, (row) => {
    const settings = ROW_KEYS.map((key) => row[key]).join(",");
    const reduce = row.reduce ? taskCells(row.reduce) : NO_TASK;
    return `${quote(row.sample)},${settings},${row.map.spills},${taskCells(row.map)},${reduce}\n`;
  });
}

export async function* sweepJson(
  { configurations, assumptions }: Pick<SweepPlan, "configurations" | "assumptions">,
  results: AsyncIterable<SweepResult>,
): AsyncGenerator<string> {
  yield escapeControls(`{"configurations":${configurations},"assumptions":${JSON.stringify(assumptions)},"rows":[`);
  let separator = "\n";
  const lines = batches(results, (row) => {
    // A row carries the sweep's settings. These can hold secrets, or a whole file.
    const line = separator + JSON.stringify({ ...row, properties: undefined, conf: undefined, inputFiles: undefined });
    separator = ",\n";
    return line;
  });
  for await (const text of lines) yield escapeControls(text);
  yield "\n]}\n";
}
