// One sweep over the whole space. Given a split, a sort buffer and a number of reducers, the best map and the best
// reducer do not depend on each other, so each row tries a JVM for both.
import { Column, Param, Verdict } from "../../../assembly/layout.ts";
import { packJob, type Job } from "../../kernel/job.ts";
import { columnOf } from "../../kernel/results.ts";
import { runGrid, type Batch } from "../../kernel/run.ts";
import { TASK_KINDS, type TaskKind } from "../../model/tasks.ts";
import { masterSizer } from "../../sizing/master.ts";
import { jvmsToTry, type TaskJvm } from "../candidate-jvms.ts";
import { concurrency, phaseSeconds } from "../forecast.ts";
import { PERCENTS, type Pins } from "../pins.ts";
import { baselinePlan, type Plan, type TuningProblem } from "../problem.ts";
import { DIMENSIONS, searchSpace, type Dimension } from "./space.ts";

/** What a second is worth, as a share of the whole cluster's memory for that second: from cost alone to time alone. */
const TIME_PRICES = [0, 0.02, 0.1, 0.5, 100];
/** Each change must save this share, so that advice leaves alone what makes no difference. */
const CHANGE_PRICE = 0.02;
/** Among sort buffers that cost the same, this picks the one with the fewest spills. */
const SPILL_PRICE = 1e-5;

export interface Search {
  /** The best safe plan at each price of time, cheapest first. Empty if none is safe. */
  plans: Plan[];
  /** For each kind of task that nothing was safe for, the job in which it came nearest. */
  nearest: Partial<Record<TaskKind, Job>>;
}

/** The best safe row of one kind of task in each cell of split, sort buffer and reducers, at each price. */
class Side {
  readonly scores: Float64Array;
  readonly rows: Int32Array;
  readonly tasks: Float64Array;
  readonly seconds: Float64Array;
  nearest = { row: 0, distance: Infinity };

  constructor(cells: number) {
    this.scores = new Float64Array(cells * TIME_PRICES.length).fill(Infinity);
    this.rows = new Int32Array(this.scores.length);
    this.seconds = new Float64Array(this.scores.length);
    this.tasks = new Float64Array(cells);
  }
}

const countBits = (bits: number): number => (bits === 0 ? 0 : 1 + countBits(bits & (bits - 1)));

class Searcher {
  private readonly problem: TuningProblem;
  private readonly job: Job;
  private readonly space: Record<Dimension, number[]>;
  private readonly jvms: Record<TaskKind, TaskJvm[]>;
  private readonly sides: Record<TaskKind, Side>;
  private readonly sizeMaster: ReturnType<typeof masterSizer> | null;
  /** Rows for each JVM, and for each cell. */
  private readonly perJvm: number;
  private readonly perCell: number;
  /** What a second costs at each price, in MB. The ApplicationMaster holds its container throughout. */
  private readonly secondMB: number[];
  private readonly usualMasterMB: number;

  constructor(problem: TuningProblem, job: Job, pins: Pins) {
    const { baseline, nodes } = problem;
    const { master } = baselinePlan(problem);
    const size = (names: readonly Dimension[]): number => names.reduce((all, name) => all * this.space[name].length, 1);
    this.problem = problem;
    this.job = job;
    this.space = searchSpace(problem, job, pins);
    const map = jvmsToTry(problem, job, pins, "map");
    this.jvms = { map, reduce: job.reducers > 0 ? jvmsToTry(problem, job, pins, "reduce") : map };
    [this.perJvm, this.perCell] = [size(DIMENSIONS), size(PERCENTS)];
    this.sides = { map: new Side(this.perJvm / this.perCell), reduce: new Side(this.perJvm / this.perCell) };
    this.sizeMaster = master && masterSizer(job, pins, master);
    this.usualMasterMB = this.sizeMaster?.(baseline.map.tasks + job.reducers).containerMB ?? 0;
    const clusterMB = nodes.reduce((sum, node) => sum + node.count * node.memoryMB, 0);
    this.secondMB = TIME_PRICES.map((price) => price * clusterMB + this.usualMasterMB);
  }

  /** A row's place in each dimension. */
  private places(row: number): Record<Dimension, number> {
    const places = {} as Record<Dimension, number>;
    for (const name of [...DIMENSIONS].reverse()) {
      places[name] = row % this.space[name].length;
      row = Math.floor(row / this.space[name].length);
    }
    return places;
  }

  private withJvms(mapIndex: number, reduceIndex: number): Job {
    const { job, jvms } = this;
    const task = (kind: TaskKind, index: number): Job[TaskKind] => ({
      ...job[kind],
      ...(jvms[kind][index] ?? jvms[kind][0]),
    });
    return { ...job, map: task("map", mapIndex), reduce: task("reduce", reduceIndex) };
  }

  private jobAt(mapRow: number, reduceRow: number): Job {
    const job = this.withJvms(Math.floor(mapRow / this.perJvm), Math.floor(reduceRow / this.perJvm));
    const places = this.places(reduceRow);
    for (const name of DIMENSIONS) job[name] = this.space[name][places[name]]!;
    return job;
  }

  /** Returns the call that takes one batch's rows for one kind of task. */
  private taker(kind: TaskKind): (batch: Batch) => void {
    const { job, perJvm, perCell, secondMB, problem } = this;
    const [side, present] = [this.sides[kind], problem.baseline[kind]];
    const own: readonly Dimension[] = kind === "map" ? ["splitBytes", "sortMB"] : ["reducers", ...PERCENTS];
    const changes = Array.from({ length: perJvm }, (_, row) => this.places(row)).map(
      (places) => own.filter((name) => places[name] > 0).length,
    );
    const jvms = this.jvms[kind].map((jvm) => ({
      atOnce: concurrency(problem.nodes, job, kind, jvm.containerMB),
      changes: Number(jvm.xmxMB !== present.xmxMB) + Number(jvm.xmsMB !== job[kind].xmsMB),
    }));

    return (batch) => {
      const of = (column: Column): Float32Array => columnOf(batch[kind], column);
      const [verdict, causes, neededMB, xmxMB] = [
        Column.verdict,
        Column.causes,
        Column.minHeapHighMB,
        Column.xmxMB,
      ].map(of);
      const [tasks, spills, cost] = [Column.tasks, Column.spills, Column.costGBHours].map(of);
      const [allSeconds, worstSeconds] = [Column.seconds, Column.worstSeconds].map(of);
      for (let at = 0; at < batch.length; at++) {
        const row = batch.start + at;
        const jvm = jvms[Math.floor(row / perJvm)];
        if (!jvm || (kind === "map" && row % perCell !== 0)) continue;
        if (verdict![at] !== Verdict.fits || neededMB![at]! > xmxMB![at]!) {
          const distance = countBits(causes![at]!) + neededMB![at]! / (neededMB![at]! + xmxMB![at]!);
          if (distance < side.nearest.distance) side.nearest = { row, distance };
          continue;
        }
        const cell = Math.floor((row % perJvm) / perCell);
        const seconds = phaseSeconds(tasks![at]!, allSeconds![at]!, worstSeconds![at]!, jvm.atOnce);
        const factor = 1 + CHANGE_PRICE * (jvm.changes + changes[row % perJvm]!) + SPILL_PRICE * spills![at]!;
        side.tasks[cell] = tasks![at]!;
        for (let price = 0, slot = cell * secondMB.length; price < secondMB.length; price++, slot++) {
          const score = factor * (cost![at]! * 1024 * 3600 + secondMB[price]! * seconds);
          if (score < side.scores[slot]!)
            [side.scores[slot], side.rows[slot], side.seconds[slot]] = [score, row, seconds];
        }
      }
    };
  }

  private bestPlan(price: number): Plan | null {
    const { map, reduce } = this.sides;
    let best: { score: number; slot: number; master: Plan["master"] } | null = null;
    for (let cell = 0; cell < map.tasks.length; cell++) {
      const slot = cell * TIME_PRICES.length + price;
      const ofTasks = map.scores[slot]! + reduce.scores[slot]!;
      if (ofTasks === Infinity) continue;
      const master = this.sizeMaster?.(map.tasks[cell]! + reduce.tasks[cell]!) ?? null;
      const moreMB = (master?.containerMB ?? 0) - this.usualMasterMB;
      const score = ofTasks + moreMB * (map.seconds[slot]! + reduce.seconds[slot]!);
      if (!best || score < best.score) best = { score, slot, master };
    }
    return best && { job: this.jobAt(map.rows[best.slot]!, reduce.rows[best.slot]!), master: best.master };
  }

  run(): Search {
    const length = Math.max(this.jvms.map.length, this.jvms.reduce.length);
    const jobs = Array.from({ length }, (_, index) => packJob(this.withJvms(index, index)));
    const axes = DIMENSIONS.map((name) => ({ targets: [Param[name]] as [number], values: this.space[name] }));
    const takers = TASK_KINDS.map((kind) => this.taker(kind));
    runGrid({ jobs, axes }, 0, length * this.perJvm, (batch) => takers.forEach((take) => take(batch)));

    const plans = TIME_PRICES.flatMap((_, price) => this.bestPlan(price) ?? []);
    const stuck = TASK_KINDS.filter((kind) => this.sides[kind].scores.every((score) => score === Infinity));
    // Each kind may be safe only under dataflow settings that fail the other.
    const blamed = plans.length > 0 ? [] : stuck.length > 0 ? stuck : TASK_KINDS;
    const nearest = blamed.map((kind) => [
      kind,
      this.jobAt(this.sides[kind].nearest.row, this.sides[kind].nearest.row),
    ]);
    return { plans, nearest: Object.fromEntries(nearest) as Search["nearest"] };
  }
}

/** A task is safe if it fits at the top of every range, that of its smallest heap too. */
export function search(problem: TuningProblem, job: Job, pins: Pins): Search {
  return new Searcher(problem, job, pins).run();
}
