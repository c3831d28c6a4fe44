import type { Command } from "commander";
import { toJson } from "./format/text.ts";
import { print } from "./output.ts";
import { SOURCE_HELP } from "./settings.ts";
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
  const samples = [await openProfile(sources, flags.job)];
  const measured = [await openProfile(flags.measured, flags.job)];
  const { evaluate } = await import("../index.ts");
  const result = evaluate({ samples, measured, each: flags.each });
  if (flags.json) return print(toJson(result));
  const { evaluationReport } = await import("./format/evaluate.ts");
  await print(evaluationReport(result));
}

export function addEvaluate(program: Command): void {
  program
    .command("evaluate")
    .summary("score estimates from sample runs against real big runs")
    .description("Estimate each measured run from each sample, and report the relative error of four figures.")
    .argument("<source...>", `the sample runs: ${SOURCE_HELP}`)
    .requiredOption("--measured <source...>", "the big runs; GC logs give their heap figures")
    .option("--each", "make each sample run a sample of its own")
    .option("--job <name>", "keep only the runs with this job name")
    .option("--json", "print the errors and every pair as JSON")
    .addHelpText("after", EXAMPLES)
    .action(run);
}
