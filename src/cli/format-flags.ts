// The flags that choose a command's output, of which only one may be given.
import { Option, type Command } from "commander";
import { invalid } from "../util/errors.ts";

export type RowFormat = "table" | "csv" | "json";

export interface RowFormatFlags {
  format?: RowFormat;
  csv?: boolean;
  json?: boolean;
}

const SHORTHANDS = ["csv", "json"];

/** Words Commander's refusal of conflicting options. */
function onConflict(command: Command, flags: string, difference: string): Command {
  return command.exitOverride((error) => {
    if (error.code !== "commander.conflictingOption") throw error;
    throw invalid(flags, `they ask for different ${difference}. Give only one.`);
  });
}

/** Adds `--format` for Hadoop properties, and `--json` for the whole answer. */
export function addPropertyFormatFlags(command: Command, formatHelp: string, jsonHelp: string): Command {
  return onConflict(command, "--format and --json", "output")
    .addOption(
      new Option("--format <format>", formatHelp).choices(["flags", "xml", "hive", "emr", "pig"]).conflicts("json"),
    )
    .option("--json", jsonHelp);
}

/** Adds `--format` for rows, with its shorthands. One may stand beside the `--format` that it stands for. */
export function addRowFormatFlags(command: Command, formatHelp: string, difference: "output" | "formats"): Command {
  const format = new Option("--format <format>", formatHelp).choices(["table", ...SHORTHANDS]);
  return onConflict(command, "--format, --csv and --json", difference)
    .addOption(format)
    .on("option:format", (chosen: string) => format.conflicts(SHORTHANDS.filter((name) => name !== chosen)))
    .addOption(new Option("--csv", "the same as --format csv").conflicts("json"))
    .option("--json", "the same as --format json");
}

export function chosenRowFormat({ format, csv, json }: RowFormatFlags): RowFormat {
  return format ?? (csv ? "csv" : json ? "json" : "table");
}
