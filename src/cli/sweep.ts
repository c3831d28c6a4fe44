import { Option, type Command } from "commander";
import { optional, wholeNumber } from "../text/values.ts";
import { invalid } from "../util/errors.ts";
import type { SweepFormat } from "./format/sweep.ts";
import { addSettingFlags, readSweepSettings, SOURCE_HELP, type SettingFlags } from "./settings.ts";
import { openProfile } from "./sources.ts";

interface Flags extends SettingFlags {
  top?: string;
  each?: boolean;
  paired?: boolean;
  workers?: string;
  format?: SweepFormat;
  csv?: boolean;
  json?: boolean;
}

const EXAMPLES = `
--split, --sort-mb, --reducers, the heaps and --container each take a list
(64,128,256), a range (200..800:200, 1g..4g:512m), or a mix of both.

Examples:
  heapcast sweep logs/ --input 36GB --split 64,128,256 --xmx 1g..4g:1g
  heapcast sweep logs/ --input 1TB --reducers 10..200 --xmx 1g..8g:256 --top 10
  heapcast sweep runs/ --each --xms unset,xmx --csv > sweep.csv`;

function formatOf(flags: Flags): SweepFormat {
  const asked = new Set([flags.format, flags.csv && "csv", flags.json && "json"].filter(Boolean) as SweepFormat[]);
  if (asked.size > 1) throw invalid("--format, --csv and --json", "they ask for different formats. Give only one.");
  return [...asked][0] ?? "table";
}

async function run(sources: string[], flags: Flags): Promise<void> {
  const format = formatOf(flags);
  const workers = optional(flags.workers, "--workers", wholeNumber(1, 256));
  const top = optional(flags.top, "--top", wholeNumber(1));
  const settings = { ...(await readSweepSettings(flags)), top, each: flags.each, paired: flags.paired };
  const profile = await openProfile(sources, flags.job);
  const { printSweep } = await import("./run-sweep.ts");
  await printSweep(profile, settings, format, workers);
}

export function addSweep(program: Command): void {
  const command = program
    .command("sweep")
    .summary("estimate every combination of lists of settings")
    .description("Estimate every combination of the given settings.")
    .argument("<source...>", SOURCE_HELP);
  addSettingFlags(command)
    .option("--top <count>", "keep only the cheapest configurations that fit")
    .option("--paired", "take the lists in step, not in every combination")
    .option("--each", "make each run a sample of its own")
    .option("--workers <count>", "threads to use (default: 1, or more for a very large sweep)")
    .addOption(new Option("--format <format>", "how to print the rows").choices(["table", "csv", "json"]))
    .option("--csv", "the same as --format csv")
    .option("--json", "the same as --format json")
    .addHelpText("after", EXAMPLES)
    .action(run);
}
