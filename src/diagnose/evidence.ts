// All that the files say of the job that is to be diagnosed.
import { guessHadoopVersion, keepModelProperties } from "../config/index.ts";
import { runsOf } from "../fit/read-profile.ts";
import { userLayers } from "../fit/sample.ts";
import type { InputFile, PropertyRecord } from "../model/files.ts";
import type { HadoopVersion } from "../model/platform.ts";
import { selectJob } from "../profile/select.ts";
import type { RunProfile } from "../profile/types.ts";
import { errorFor, warningsFor } from "../read/assemble/problems.ts";
import { engineIn, type Engine } from "../read/failures/engines.ts";
import { readIncidents, type Incident } from "../read/failures/incidents.ts";
import { readInlineSettings, type InlineSettings } from "../read/failures/inline-settings.ts";
import { readFiles, type LogText } from "../read/index.ts";
import type { RunRecord } from "../read/types.ts";
import { bestHint } from "../read/version-hints.ts";
import type { DiagnoseOptions } from "./types.ts";

export interface Evidence extends Pick<InlineSettings, "maps" | "counters" | "oldNames" | "uber" | "runsChildren"> {
  options: DiagnoseOptions;
  jobId: string | null;
  /** The job's run, and every run in the files. */
  run: RunProfile | null;
  runs: RunProfile[];
  incidents: Incident[];
  engine: Engine | null;
  /** From the site's files to the user's flags, with secrets masked. */
  layers: PropertyRecord[][];
  /** Whether any file or flag gives the job's configuration. */
  configured: boolean;
  /** Whether that lists Hadoop's defaults too, as a job's own XML does, so that what it leaves unset is unset. */
  whole: boolean;
  hadoop: HadoopVersion | null;
  warnings: string[];
}

/** A job's last failures are the ones that ended it. */
const MOST_DIAGNOSTICS = 1000;

const hasFailure = (run: RunProfile): boolean => run.status === "FAILED" || run.tasks.some((task) => task.failure);

/** A container's id leads to its attempt, and so to the kind of task, through the history or the logs. */
function withAttempts(incidents: Incident[], records: readonly RunRecord[]): Incident[] {
  const attempts = new Map(records.flatMap((run) => run.attempts.map((attempt) => [attempt.containerId, attempt])));
  return incidents.flatMap((incident) => {
    const attempt = incident.attemptId || !incident.containerId ? undefined : attempts.get(incident.containerId);
    // A task that ended well, or was stopped on request, may log an exception on its way.
    if (attempt?.status === "SUCCEEDED" || attempt?.status === "KILLED") return incident.kill ? incident : [];
    return attempt ? { ...incident, attemptId: attempt.id, role: attempt.kind } : incident;
  });
}

interface Scanned extends ReturnType<typeof readFiles> {
  incidents: Incident[];
  inlineSettings: InlineSettings[];
  engine: Engine | null;
  /** The names of the texts that are not empty, and of those that told something. */
  texts: Set<string>;
  telling: Set<string>;
}

function scan(files: readonly InputFile[]): Scanned {
  const found = {
    incidents: [] as Incident[],
    inlineSettings: [] as InlineSettings[],
    texts: new Set<string>(),
    telling: new Set<string>(),
  };
  let engine: Engine | null = null;
  const take = ({ name, text }: LogText): void => {
    const [incidents, inlineSettings, own] = [
      readIncidents(name, text),
      readInlineSettings(name, text),
      engineIn(text),
    ];
    found.incidents.push(...incidents);
    found.inlineSettings.push(inlineSettings);
    engine ??= own;
    if (text.trim() !== "") found.texts.add(name);
    if (incidents.length + inlineSettings.properties.length > 0 || own) found.telling.add(name);
  };
  const read = readFiles(files, take);
  for (const run of read.runs)
    for (const [name, text] of [...run.diagnostics].slice(-MOST_DIAGNOSTICS)) take({ name, text });
  return { ...read, ...found, engine, incidents: withAttempts(found.incidents, read.runs) };
}

/** Any text may be a paste, but a file that does not parse is not one to make nothing of. */
function checkUsable(
  { runs, siteProperties, savedProfiles, problems, texts, telling }: Scanned,
  flagged: boolean,
): void {
  const told = runs.length + siteProperties.length + savedProfiles.length + telling.size > 0;
  const broken = problems.some(({ code }) => code === "malformed-input" || code === "too-large");
  const present = flagged || texts.size > 0 || problems.some(({ emptyConfiguration }) => emptyConfiguration);
  if (!told && (broken || !present)) throw errorFor(problems);
}

/** The job that was asked for, or else the last with a failure. A paste can name a job of which there is no run. */
function chooseJob(
  runs: RunProfile[],
  incidents: Incident[],
  job: string | undefined,
): Pick<Evidence, "run" | "jobId"> {
  const asked = job?.replace(/^application_/, "job_");
  const reported = asked ?? incidents.findLast(({ jobId }) => jobId !== null)?.jobId;
  const named = runs.filter(({ id }) => id === reported);
  const candidates = !asked ? runs : incidents.some(({ jobId }) => jobId === asked) ? named : selectJob(runs, asked);
  const run = candidates.findLast(hasFailure) ?? (reported && !asked ? named : candidates).at(-1) ?? null;
  return { run, jobId: (run?.id === "job_unknown" ? null : run?.id) ?? reported ?? null };
}

/** A lone paste needs no word on its format, and a diagnosis does without much that a profile needs. */
function warningsOf({ problems, telling, texts, incidents }: Scanned, jobId: string | null, chosen: boolean): string[] {
  const notable = problems.filter(({ file, code, emptyConfiguration }) => {
    if (telling.has(file) || emptyConfiguration) return false;
    return code === "unknown-format" ? texts.size > 1 : code !== "not-enough-evidence" || !texts.has(file);
  });
  const others = [...new Set(incidents.flatMap((incident) => incident.jobId ?? []))].filter((id) => id !== jobId);
  const choice = `Other jobs have failures too. Choose one with --job: ${others.slice(0, 8).join(", ")}.`;
  return [...warningsFor(notable), ...(others.length > 0 && !chosen ? [choice] : [])];
}

export function gatherEvidence(files: readonly InputFile[], options: DiagnoseOptions): Evidence {
  const [scanned, given] = [scan(files), userLayers(options)];
  checkUsable(scanned, given.flat().length > 0);
  const { incidents, inlineSettings, siteProperties } = scanned;
  const { runs } = runsOf(scanned);
  const { run, jobId } = chooseJob(runs, incidents, options.job);
  const record = scanned.runs.find(({ id }) => id === run?.id);
  const configuration = [...siteProperties, ...(record ?? run ?? { properties: [] }).properties];
  const listed = guessHadoopVersion(configuration)?.value;
  const worded = bestHint(
    inlineSettings.flatMap(({ hints }) => hints),
    "hadoop",
  )?.value as HadoopVersion | undefined;
  const ofHistory = run?.evidence.includes("history") ? run : null;
  const stated = inlineSettings.flatMap(({ properties }) => properties);
  // A job that succeeded has got over whatever it logged outside a failed attempt.
  const counts = (incident: Incident): boolean =>
    (incident.jobId ?? jobId) === jobId &&
    (run?.status !== "SUCCEEDED" || incident.attemptId !== null || incident.kind !== "exception");
  return {
    options,
    jobId,
    run,
    runs,
    incidents: incidents.filter(counts),
    engine: scanned.engine,
    layers: [run?.siteProperties ?? siteProperties, stated, run?.properties ?? [], ...given].map(keepModelProperties),
    configured:
      configuration.length + given.flat().length > 0 ||
      scanned.problems.some(({ emptyConfiguration }) => emptyConfiguration),
    whole: listed !== undefined || configuration.some(({ source }) => source?.endsWith("-default.xml")),
    hadoop: options.hadoop ?? listed ?? ofHistory?.platform.hadoop ?? worded ?? run?.platform.hadoop ?? null,
    maps: ofHistory?.maps ?? inlineSettings.findLast(({ maps }) => maps)?.maps ?? null,
    counters: inlineSettings.findLast(({ counters }) => Object.keys(counters).length > 0)?.counters ?? {},
    oldNames: inlineSettings.flatMap(({ oldNames }) => oldNames),
    uber: (record?.uber ?? false) || inlineSettings.some(({ uber }) => uber),
    runsChildren:
      inlineSettings.some(({ runsChildren }) => runsChildren) ||
      configuration.some(({ name }) => /^stream\.\w+\.streamprocessor$|pipes\.executable$/.test(name)),
    warnings: warningsOf(scanned, jobId, options.job !== undefined),
  };
}
