import { Option, type Command } from "commander";
import { toJson } from "../text/format.ts";
import { optional, wholeNumber } from "../text/values.ts";
import { addRowFormatFlags, chosenRowFormat, type RowFormatFlags } from "./format-flags.ts";
import { warn } from "./output.ts";
import { progressBar } from "./progress.ts";
import { outputPath, refuseOverwrite, save } from "./save.ts";
import { readSources } from "./sources.ts";

interface Flags extends RowFormatFlags {
  sort?: "waste" | "risk";
  top?: string;
  workers?: string;
  output?: string;
}

const EXAMPLES = `
Add the cluster's yarn-site.xml as a source, so that advice follows its container sizes.

Examples:
  heapcast audit done/ yarn-site.xml
  heapcast audit done/ --sort risk --csv -o audit.csv`;

const WARNINGS_SHOWN = 20;

async function run(sources: string[], flags: Flags): Promise<void> {
  const format = chosenRowFormat(flags);
  const path = outputPath(flags.output);
  await refuseOverwrite(path, sources);
  const top = optional(flags.top, "--top", wholeNumber(1));
  const workers = optional(flags.workers, "--workers", wholeNumber(1));
  const { files } = await readSources(sources.filter((source) => source === "-"));
  const { auditFiles } = await import("../node/audit.ts");
  const { auditCsv, auditReport, inOrder } = await import("./format/audit.ts");
  const bar = await progressBar();
  const paths = sources.filter((source) => source !== "-");
  const audit = await auditFiles(paths, files, { workers, onProgress: bar.update }).finally(bar.stop);
  audit.warnings.slice(0, WARNINGS_SHOWN).forEach(warn);
  if (audit.warnings.length > WARNINGS_SHOWN)
    warn(`${audit.warnings.length - WARNINGS_SHOWN} more, which --json lists.`);

  const jobs = inOrder(audit.jobs, flags.sort).slice(0, top);
  if (format === "json") return save(path, toJson({ ...audit, jobs }));
  await save(path, format === "csv" ? auditCsv(jobs) : auditReport(audit, flags.sort, top));
}

export function addAudit(program: Command): void {
  const command = program
    .command("audit")
    .summary("rank a history folder's jobs by waste and by risk")
    .description(
      "Group the runs in a history folder into recurring jobs, and say which waste memory or are near to failing.",
    )
    .argument("<source...>", "folders of histories and their _conf.xml files, traces, site XML, or -")
    .addOption(new Option("--sort <by>", "which ranking comes first (default: waste)").choices(["waste", "risk"]))
    .option("--top <count>", "how many jobs to list (default: 20 in the table, otherwise all)")
    .option("--workers <count>", "how many threads (default: one a core, up to 8)");
  addRowFormatFlags(command, "the output (default: table)", "output")
    .option("-o, --output <file>", "write to a file, not standard output")
    .addHelpText("after", EXAMPLES)
    .action(run);
}
