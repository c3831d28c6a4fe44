// A sweep's settings as axes of a job's graph.
import { gridAxis, type GridAxis } from "../../kernel/grid.ts";
import type { Settings } from "../../model/settings.ts";
import { TASK_KINDS, type TaskKind } from "../../model/tasks.ts";
import { dataflowAxis } from "./dataflow-settings.ts";
import { vertexIndex } from "./job.ts";
import { processXms, toSplitBytes } from "./prepare.ts";

type Values<Key extends keyof Settings> = readonly Exclude<Settings[Key], undefined>[];
type AxisMaker<Key extends keyof Settings> = (values: Values<Key>, given: readonly string[]) => GridAxis;

const BOTH = TASK_KINDS.map(vertexIndex);
const heapOnly = (kind: TaskKind) => (values: readonly number[]) => gridAxis("xmxMB", [vertexIndex(kind)], values);

const AXES = {
  splitMB: (values) => dataflowAxis("splitBytes", values.map(toSplitBytes)),
  sortMB: (values) => dataflowAxis("sortMB", values),
  reducers: (values) => dataflowAxis("reducers", values),
  xmxMB: (values, given) => {
    const kinds = TASK_KINDS.filter((kind) => !given.includes(`${kind}XmxMB`));
    return gridAxis("xmxMB", kinds.map(vertexIndex), values);
  },
  mapXmxMB: heapOnly("map"),
  reduceXmxMB: heapOnly("reduce"),
  xmsMB: (values) => gridAxis("xmsMB", BOTH, values.map(processXms)),
  containerMB: (values) => gridAxis("containerMB", BOTH, values),
} satisfies { [Key in keyof Settings]: AxisMaker<Key> };

export type AxisSetting = keyof typeof AXES;

/** `given` names all of the sweep's axes, since a heap for one kind of task overrides that for both. */
export function settingAxis<Key extends AxisSetting>(
  key: Key,
  values: Values<Key>,
  given: readonly string[],
): GridAxis {
  return (AXES[key] as AxisMaker<Key>)(values, given);
}
