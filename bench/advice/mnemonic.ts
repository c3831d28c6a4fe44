// Mnemonic's experiment: the reduce phase under each way of choosing the reducers.
import { mean } from "simple-statistics";
import { groupBy } from "../../src/util/collections.ts";
import type { Cell, Section } from "../accuracy/report.ts";
import { FINE_GRAIN_REDUCERS, NODE_MB, OBLIVIOUS_REDUCERS, SLOTS } from "../lab/experiments.ts";
import type { TrialRecord } from "../lab/records.ts";
import { jobOf, of } from "./tables.ts";

const OWN = ["Mnemonic", "Optimiser"];
/** The paper's mean saving in reduce time against each rival, in percent. */
const RIVALS: Record<string, string> = {
  "Memory Oblivious": "19.8",
  "Fine Grain 64": "42.58",
  "Fine Grain 128": "62.78",
};
const RUNS_A_JOB = OWN.length + OBLIVIOUS_REDUCERS.length + FINE_GRAIN_REDUCERS.length;

/** The lab's machine is larger than the node that it stands for, so an overrun is judged from the reducers' memory. */
const failed = (trial: TrialRecord): boolean => trial.outcome !== "ok" || trial.reducePhase.peakMB > NODE_MB;

/** Each method's runs of one job. */
function methodsOf(runs: TrialRecord[]): Record<string, TrialRecord[]> {
  const named = (...methods: string[]): TrialRecord[] => runs.filter((run) => methods.includes(run.method));
  return {
    ...Object.fromEntries(OWN.map((name) => [name, named(name.toLowerCase())])),
    "Memory Oblivious": named(...OBLIVIOUS_REDUCERS.map((count) => `${count} reducers`)),
    ...Object.fromEntries(FINE_GRAIN_REDUCERS.map((count) => [`Fine Grain ${count}`, named(`${count} reducers`)])),
  };
}

/** The fastest that did not fail, or else the fastest. */
function best(runs: TrialRecord[]): TrialRecord {
  return runs.toSorted(
    (a, b) => Number(failed(a)) - Number(failed(b)) || a.reducePhase.seconds - b.reducePhase.seconds,
  )[0]!;
}

export function mnemonicTables(trials: TrialRecord[]): Section[] {
  const whole = [...groupBy(of(trials, "mnemonic"), jobOf)].filter(([, runs]) => runs.length === RUNS_A_JOB);
  const jobs = whole.map(([job, runs]) => ({ job, methods: methodsOf(runs) }));
  const rows = jobs.flatMap(({ job, methods }) =>
    Object.entries(methods).map(([method, runs], place): Cell[] => {
      const { reducers, seconds, cpuSeconds, meanMB, peakMB } = best(runs).reducePhase;
      const cpuPercent = Math.round((100 * cpuSeconds) / (SLOTS * seconds));
      const sizes = [cpuPercent, meanMB, peakMB].map(String);
      return [
        place === 0 ? job : "",
        method,
        String(reducers),
        seconds,
        ...sizes,
        `${runs.filter(failed).length} of ${runs.length}`,
      ];
    }),
  );
  const saving = (own: string, rival: string): Cell => {
    const seconds = (runs: TrialRecord[]): number => best(runs).reducePhase.seconds;
    const savings = jobs.map(({ methods }) => 100 * (1 - seconds(methods[own]!) / seconds(methods[rival]!)));
    return savings.length > 0 ? mean(savings) : null;
  };
  return [
    {
      name: "savings",
      head: [`Mean saving in reduce time, % (applications: ${jobs.length})`, "The paper", ...OWN],
      rows: Object.entries(RIVALS).map(([rival, paper]) => [
        `Against ${rival}`,
        paper,
        ...OWN.map((own) => saving(own, rival)),
      ]),
    },
    {
      name: "mnemonic",
      head: ["Job", "Method", "Reducers", "Reduce time, s", "CPU, %", "Mean MB", "Peak MB", "Failed"],
      rows,
    },
  ];
}
