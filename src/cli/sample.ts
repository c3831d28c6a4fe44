import type { Command } from "commander";
import { sum } from "simple-statistics";
import { parseSizeMB } from "../config/units.ts";
import { formatBytes, plural, printable } from "../text/format.ts";
import { optional, wholeNumber } from "../text/values.ts";
import { invalid } from "../util/errors.ts";
import { MB } from "../util/units.ts";
import { note, warn } from "./output.ts";
import { outputPath, refuseOverwrite, save } from "./save.ts";
import { readFlagFile } from "./sources.ts";

interface Flags {
  size: string;
  split?: string;
  seed?: string;
  inputListing?: string;
  output?: string;
}

interface Request {
  limitBytes: number;
  seed: number;
  path: string | null;
}

const DEFAULT_SPLIT_BYTES = 128 * MB;
const MAX_SEED = 2 ** 31 - 1;

const EXAMPLES = `
Examples:
  heapcast sample data/ --size 1GB -o sample.txt
  hdfs dfs -ls -R /data | heapcast sample --input-listing - --size 2GB`;

const parseBytes = (text: string, flag: string): number => Math.max(1, Math.floor(parseSizeMB(text, flag) * MB));

const inputFlag = (bytes: number): string => `--input ${formatBytes(bytes, 5).replace(/[ ,]/g, "")}`;

function report(what: string, drawnBytes: number, wholeBytes: number, seed: number): void {
  note(`Drew ${what}, ${formatBytes(drawnBytes)} of ${formatBytes(wholeBytes)}, with --seed ${seed}.`);
}

async function sampleText(sources: string[], split: string | undefined, request: Request): Promise<void> {
  const { limitBytes, seed, path } = request;
  const splitBytes = optional(split, "--split", parseBytes) ?? Math.min(DEFAULT_SPLIT_BYTES, Math.ceil(limitBytes / 4));
  if (sources.includes("-")) throw invalid("-", "sampling must seek, which standard input cannot. Save it to a file.");
  const { findTextFiles } = await import("../node/text-files.ts");
  const { drawSplits, rangeBytes, readRanges } = await import("../node/sampler.ts");

  const files = await findTextFiles(sources, warn);
  const inputs = files.map((file) => file.path);
  await refuseOverwrite(path, inputs);
  const ranges = await drawSplits(files, { limitBytes, splitBytes, seed });
  if (ranges.length === 0) throw invalid("--size", `no whole line fits in ${formatBytes(limitBytes)}. Give more.`);
  await save(path, readRanges(ranges));

  const wholeBytes = sum(files.map((file) => file.sizeBytes));
  report(plural(ranges.length, "split"), sum(ranges.map(rangeBytes)), wholeBytes, seed);
  note(`Run the job on the sample, then estimate the whole with ${inputFlag(wholeBytes)}`);
}

async function sampleListing(listing: string, { limitBytes, seed, path }: Request): Promise<void> {
  const { readListing } = await import("../read/cluster/listing.ts");
  const { shellQuote } = await import("../export/formats.ts");
  const { drawFiles } = await import("../node/sampler.ts");

  const files = readListing(await readFlagFile(listing, "--input-listing")).filter((file) => file.bytes > 0);
  if (files.length === 0) throw invalid("--input-listing", "every file in it is empty. List the job's input.");
  await refuseOverwrite(path, [listing]);
  const drawn = drawFiles(files, limitBytes, seed);
  if (drawn.length === 0) {
    const smallest = formatBytes(files.reduce((min, file) => Math.min(min, file.bytes), Infinity));
    throw invalid("--size", `no file fits in ${formatBytes(limitBytes)}. The smallest is ${smallest}; give more.`);
  }
  await save(path, drawn.map((file) => `${printable(file.path)}\n`).join(""));

  const wholeBytes = sum(files.map((file) => file.bytes));
  report(plural(drawn.length, "file"), sum(drawn.map((file) => file.bytes)), wholeBytes, seed);
  const exact = listing === "-" ? "" : ` or, for exact splits, --input-listing ${shellQuote(listing)}`;
  note(`Run the job on these files, then estimate the whole with ${inputFlag(wholeBytes)}${exact}`);
}

async function run(sources: string[], flags: Flags): Promise<void> {
  const request = {
    limitBytes: parseBytes(flags.size, "--size"),
    seed: optional(flags.seed, "--seed", wholeNumber(0, MAX_SEED)) ?? Math.floor(Math.random() * MAX_SEED),
    path: outputPath(flags.output),
  };
  if (flags.inputListing === undefined) {
    if (sources.length === 0) throw invalid("sample", "no input was given. Name text files, or give --input-listing.");
    return sampleText(sources, flags.split, request);
  }
  if (sources.length > 0) throw invalid("--input-listing", "it takes the place of local files. Give one or the other.");
  if (flags.split !== undefined) throw invalid("--split", "a listing is sampled by whole files. Leave it out.");
  return sampleListing(flags.inputListing, request);
}

export function addSample(program: Command): void {
  program
    .command("sample")
    .summary("draw a random sample of a job's input")
    .description("Draw random whole-line splits from local text files, or pick whole files from an HDFS listing.")
    .argument("[file...]", "text files, or folders of them")
    .requiredOption("--size <size>", "the most to draw, such as 1GB; a bare size is MB")
    .option("--split <size>", "the size of each piece (default: 128MB, or a quarter of --size if less)")
    .option("--seed <number>", "repeat an earlier draw (default: random)")
    .option("--input-listing <file>", "pick files from the output of hdfs dfs -ls -R")
    .option("-o, --output <file>", "write to a file, not standard output")
    .addHelpText("after", EXAMPLES)
    .action(run);
}
