// How HotSpot lays out a heap at start-up, in bytes.
import { clear, MB, or, param, put, taskParam } from "../job";
import { Collector, Geometry, Param, TaskParam } from "../layout";

/** CMSYoungGenPerWorker, 64 MB, scaled by 1.3 for a 64-bit word. */
const CMS_YOUNG_MB_PER_THREAD: f64 = 83.2;

function down(value: f64, step: f64): f64 {
  return floor(value / step) * step;
}

export function up(value: f64, step: f64): f64 {
  return ceil(value / step) * step;
}

/** CMS caps its young generation by its GC threads, unless NewRatio is given. */
export function youngCapMB(task: i32): f64 {
  const capped = taskParam(task, TaskParam.collector) == <f64>Collector.cms && taskParam(task, TaskParam.newRatio) == 0;
  return capped ? CMS_YOUNG_MB_PER_THREAD * taskParam(task, TaskParam.gcThreads) : Infinity;
}

function youngShare(task: i32): f64 {
  return 1 / (or(taskParam(task, TaskParam.newRatio), 2) + 1);
}

/** G1 aims at 2048 regions: of the mean of the initial and largest heap on JDK 8, and rounding up from JDK 15. */
function regions(out: usize, task: i32, heapBytes: f64, initialBytes: f64): void {
  const jdk = param(Param.jdk);
  const aimMB = (jdk <= 8 ? (initialBytes + heapBytes) / 2 : heapBytes) / MB / 2048;
  let chosenMB: f64 = 1;
  while (chosenMB < 32 && (jdk < 15 ? 2 * chosenMB <= aimMB : chosenMB < aimMB)) chosenMB *= 2;
  const region = or(taskParam(task, TaskParam.regionMB), chosenMB) * MB;
  const heap = up(heapBytes, region);
  // G1MaxNewSizePercent is 60.
  const share = taskParam(task, TaskParam.newRatio) != 0 ? youngShare(task) : 0.6;
  put(out, Geometry.heap, heap);
  put(out, Geometry.initialHeap, up(initialBytes, region));
  put(
    out,
    Geometry.youngMax,
    down(min(heap - region, or(taskParam(task, TaskParam.youngMB) * MB, heap * share)), region),
  );
  put(out, Geometry.oldMax, heap);
  put(out, Geometry.maxMemory, heap);
  put(out, Geometry.region, region);
}

function generations(out: usize, task: i32, heap: f64, initial: f64): void {
  const parallel = taskParam(task, TaskParam.collector) == <f64>Collector.parallel;
  const step: f64 = parallel ? MB / 2 : MB / 16;
  const fixed = taskParam(task, TaskParam.youngMB) * MB;
  const wanted = or(fixed, min(heap * youngShare(task), youngCapMB(task) * MB));
  const youngMax = max(3 * step, down(min(heap - step, wanted), step));
  const young = max(3 * step, min(youngMax, or(fixed, down(initial * youngShare(task), step))));
  // Parallel starts from InitialSurvivorRatio, 8 spaces; the others from SurvivorRatio, 8 + 2.
  const ratio = taskParam(task, TaskParam.survivorRatio);
  const spaces: f64 = ratio != 0 ? ratio + 2 : parallel ? 8 : 10;
  const survivor = max(step, down(young / spaces, step));
  const survivorMax = parallel ? survivor : down(youngMax / spaces, step);
  put(out, Geometry.heap, heap);
  put(out, Geometry.initialHeap, initial);
  put(out, Geometry.youngMax, youngMax);
  put(out, Geometry.oldMax, heap - youngMax);
  put(out, Geometry.initialEden, young - 2 * survivor);
  put(out, Geometry.initialSurvivor, survivor);
  put(out, Geometry.initialOld, max(step, initial - young));
  put(out, Geometry.edenMax, youngMax - 2 * survivorMax);
  put(out, Geometry.survivorMax, survivorMax);
  // Runtime.maxMemory() leaves out one survivor space, which under Parallel may grow to a third of the generation.
  put(
    out,
    Geometry.maxMemory,
    parallel ? max(heap - down(youngMax / 3, step), initial - survivor) : heap - survivorMax,
  );
}

/** Without -Xms the heap starts at a sixty-fourth of the machine's memory. */
export function computeGeometry(out: usize, task: i32, xmxMB: f64, xmsMB: f64): void {
  clear(out, Geometry.COUNT * 8);
  const heap = up(xmxMB, 2) * MB;
  const defaultMB = max(max<f64>(8, taskParam(task, TaskParam.ramMB) / 64), taskParam(task, TaskParam.youngMB));
  const initial = min(heap, up(or(xmsMB, defaultMB), 2) * MB);
  if (taskParam(task, TaskParam.collector) == <f64>Collector.g1) regions(out, task, heap, initial);
  else generations(out, task, heap, initial);
}
