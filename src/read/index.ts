import { HeapcastError } from "../errors.ts";
import { uniqueBy } from "./collections.ts";
import { findContainers } from "./containers.ts";
import { fingerprintOf, openFile, type Content } from "./content.ts";
import { CUT_SHORT, CUT_TOO_SHORT, FORMATS, piecesOf, type Piece, type Report } from "./formats.ts";
import { joinRuns } from "./join.ts";
import { baseName } from "./names.ts";
import { errorFor, warningsFor, type Problem } from "./problems.ts";
import { buildRun } from "./run.ts";
import type { InputFile, PropertyRecord, ReadResult, RunRecord } from "./types.ts";
import { isConfigurationXml, readConfiguration } from "./xml.ts";

export { readListing } from "./listing.ts";
export type * from "./types.ts";

/** What YARN, Hadoop and file managers leave beside the logs. */
const ROUTINE_FILE =
  /^(?:stdout|stderr|syslog\.shuffle|prelaunch\.(?:out|err)|launch_container\.sh|directory\.info|container-localizer-syslog|log\.index|peaks\.tsv|_SUCCESS|\.DS_Store|.*\.(?:crc|summary))(?:\.gz)?$/;
const WANTED = "Give a job's .jhist file, its _conf.xml or its container logs.";

/** Reads any mix of a job's files. Throws only if none is usable; any other problem is a warning. */
export function readRuns(files: readonly InputFile[]): ReadResult {
  const problems: Problem[] = [];
  const pieces = files.flatMap((file) => readPieces(file, problems));
  const runs = joinRuns(pieces, findContainers(pieces, problems)).flatMap((run) => buildRun(run, problems) ?? []);
  const siteProperties = leftOverProperties(piecesOf(pieces, "configuration"), runs, problems);
  const savedProfiles = uniqueBy(piecesOf(pieces, "profile"), (piece) => piece.fingerprint).map(({ file, json }) => ({
    name: file,
    json,
  }));
  if (runs.length + siteProperties.length + savedProfiles.length === 0) {
    throw errorFor(problems.length > 0 ? problems : files.map(({ name }) => noTask(name)));
  }
  return { runs, siteProperties, savedProfiles, warnings: warningsFor(problems) };
}

/** The properties of one XML file. Since no warning can be given, a file that is cut short is refused. */
export function readProperties(file: InputFile): PropertyRecord[] {
  const content = openFile(file);
  const cure = "Give a Hadoop XML file, such as mapred-site.xml or a job's _conf.xml.";
  if (content.text.trim() === "") throw new HeapcastError("empty-input", `${file.name}: empty. ${cure}`);
  if (!isConfigurationXml(content.text)) {
    throw new HeapcastError("unknown-format", `${file.name}: has no <configuration> element. ${cure}`);
  }
  const { properties, cutShort } = readConfiguration(content);
  if (cutShort)
    throw new HeapcastError("malformed-input", `${file.name}: ends before </configuration>. Copy it again.`);
  return properties;
}

function readPieces(file: InputFile, problems: Problem[]): Piece[] {
  const routine = ROUTINE_FILE.test(baseName(file.name));
  const report: Report = (code, text) => {
    problems.push({ file: file.name, code, text, routine: routine && /^(?:empty-input|unknown-format)$/.test(code) });
  };
  try {
    return recognise(openFile(file), report);
  } catch (error) {
    if (!(error instanceof HeapcastError)) throw error;
    report(error.code, error.message.replace(`${file.name}: `, ""));
    return [];
  }
}

function recognise(content: Content, report: Report): Piece[] {
  const pieces: Piece[] = [];
  let recognised = false;
  for (const format of FORMATS) {
    if (!format.recognises(content.text)) continue;
    recognised = true;
    const finding = format.read(content, report);
    if (finding) pieces.push({ ...finding, file: content.name, fingerprint: fingerprintOf(content) });
    if (!finding || !format.mixes) break;
  }
  if (content.cutShort) report("malformed-input", pieces.length > 0 ? CUT_SHORT : CUT_TOO_SHORT);
  else if (content.text.trim() === "") report("empty-input", `empty. ${WANTED}`);
  else if (!recognised) report("unknown-format", `not a Hadoop file that heapcast reads. ${WANTED}`);
  return pieces;
}

/** One job's configuration must not pass for the site's, where it would change the settings of other jobs. */
function leftOverProperties(
  pieces: readonly Piece<"configuration">[],
  runs: readonly RunRecord[],
  problems: Problem[],
): PropertyRecord[] {
  const jobIds = new Set(runs.map((run) => run.id));
  const joined = new Set(runs.map((run) => run.properties));
  const used = new Set(
    pieces.filter((each) => joined.has(each.configuration.properties)).map((each) => each.fingerprint),
  );
  return uniqueBy(pieces, (piece) => piece.fingerprint).flatMap(({ file, fingerprint, configuration }) => {
    const { jobId, properties } = configuration;
    if (used.has(fingerprint) || (jobId !== null && jobIds.has(jobId))) return [];
    if (jobId === null || runs.length === 0) return properties;
    const text = "the configuration of a job whose history and logs were not given. Add them, or leave it out.";
    problems.push({ file, code: "not-enough-evidence", text });
    return [];
  });
}

const noTask = (file: string): Problem => ({ file, code: "not-enough-evidence", text: `shows no task. ${WANTED}` });
