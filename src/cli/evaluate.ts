import type { Command } from "commander";
import { toJson } from "../text/format.ts";
import { HeapcastError, withSubject } from "../util/errors.ts";
import { print, warn } from "./output.ts";
import { SOURCE_HELP } from "./setting-flags.ts";
import { openProfile } from "./sources.ts";

const EXAMPLES = `
Examples:
  heapcast evaluate sample-logs/ --measured big-logs/
  heapcast evaluate samples/ --each --measured monday/ tuesday/ --json`;

interface Flags {
  measured: string[];
  each?: boolean;
  job?: string;
  json?: boolean;
}

async function run(sources: string[], flags: Flags): Promise<void> {
  if (sources.length === 0) {
    throw new HeapcastError("invalid-setting", "No sample runs were given. Name them before --measured.");
  }
  const samples = [await openProfile(sources, flags.job)];
  const measured = [await withSubject("--measured", openProfile(flags.measured, flags.job))];
  const { evaluate } = await import("../index.ts");
  const result = evaluate({ samples, measured, each: flags.each });
  for (const { id } of measured[0]!.runs.filter((run) => !run.evidence.includes("configuration"))) {
    warn(`--measured: ${id} has no configuration, so some of its settings are guessed. Add its _conf.xml.`);
  }
  if (flags.json) return print(toJson(result));
  const { evaluationReport } = await import("./format/evaluate.ts");
  await print(evaluationReport(result));
}

export function addEvaluate(program: Command): void {
  program
    .command("evaluate")
    .summary("score estimates from sample runs against real big runs")
    .description("Estimate each measured run from each sample, and report the relative error of four figures.")
    .usage("<source...> --measured <source...> [options]")
    // --measured takes every word after it, and Commander's own message would not say where the samples went.
    .argument("[source...]", `the sample runs: ${SOURCE_HELP}`)
    .requiredOption("--measured <source...>", "the big runs; GC logs give their heap figures")
    .option("--each", "make each sample run a sample of its own")
    .option("--job <name>", "keep only the runs with this job name")
    .option("--json", "print the errors and every pair as JSON")
    .addHelpText("after", EXAMPLES)
    .action(run);
}
