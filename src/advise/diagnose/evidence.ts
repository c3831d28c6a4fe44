// All that the files say of the job that is to be diagnosed.
import { guessHadoopVersion, keepModelProperties } from "../../config/index.ts";
import type { HadoopVersion } from "../../config/types.ts";
import { userLayers } from "../../estimate/sample.ts";
import { runsOf } from "../../profile/index.ts";
import { selectJob } from "../../profile/select.ts";
import type { RunProfile } from "../../profile/types.ts";
import { bestHint } from "../../read/clues.ts";
import { engineIn, type Engine } from "../../read/engines.ts";
import { NO_PROPERTIES } from "../../read/formats.ts";
import { readIncidents, type Incident } from "../../read/incidents.ts";
import { readFiles } from "../../read/index.ts";
import { readMentions, type Mentions } from "../../read/mentions.ts";
import { errorFor, warningsFor } from "../../read/problems.ts";
import type { InputFile, PropertyRecord, RunRecord } from "../../read/types.ts";
import type { DiagnoseOptions } from "./types.ts";

export interface Evidence extends Pick<Mentions, "maps" | "counters" | "oldNames" | "uber" | "runsChildren"> {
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

export function gatherEvidence(files: readonly InputFile[], options: DiagnoseOptions): Evidence {
  const [found, mentions, engines] = [[] as Incident[], [] as Mentions[], new Set<Engine | null>()];
  const [passages, telling] = [new Set<string>(), new Set<string>()];
  const take = ({ name, text }: { name: string; text: string }): void => {
    const [incidents, mentioned] = [readIncidents(name, text), readMentions(name, text)];
    found.push(...incidents);
    mentions.push(mentioned);
    engines.add(engineIn(text));
    if (text.trim() !== "") passages.add(name);
    if (incidents.length + mentioned.properties.length > 0 || engineIn(text)) telling.add(name);
  };
  const read = readFiles(files, take);
  for (const [name, text] of read.runs.flatMap((run) => [...run.diagnostics].slice(-MOST_DIAGNOSTICS)))
    take({ name, text });
  const { runs } = runsOf(read);
  const given = userLayers(options);
  const hollow = read.problems.filter(({ text }) => text === NO_PROPERTIES);
  const usable = hollow.length + runs.length + read.siteProperties.length + passages.size + given.flat().length > 0;
  // A configuration that does not parse is no paste to make nothing of.
  const broken = read.problems.filter(({ code, file }) => code === "malformed-input" && !telling.has(file));
  if (!usable || (broken.length > 0 && runs.length + telling.size + read.siteProperties.length === 0)) {
    throw errorFor(read.problems);
  }

  const incidents = withAttempts(found, read.runs);
  const asked = options.job?.replace(/^application_/, "job_");
  const onlyReported = asked !== undefined && incidents.some(({ jobId }) => jobId === asked);
  const candidates = onlyReported ? runs.filter(({ id }) => id === asked) : asked ? selectJob(runs, asked) : runs;
  const reported = incidents.findLast(({ jobId }) => jobId !== null)?.jobId;
  const run =
    candidates.findLast(hasFailure) ??
    (asked || !reported ? candidates.at(-1) : candidates.find(({ id }) => id === reported)) ??
    null;
  const jobId = (run?.id === "job_unknown" ? null : run?.id) ?? asked ?? reported ?? null;
  const others = new Set(incidents.flatMap((incident) => (incident.jobId === jobId ? [] : (incident.jobId ?? []))));

  const record = read.runs.find(({ id }) => id === run?.id);
  const configuration = [...read.siteProperties, ...(record?.properties ?? [])];
  const clues = mentions.flatMap((each) => each.clues);
  const stated = mentions.flatMap((each) => each.properties);
  const layers = [run?.siteProperties ?? read.siteProperties, stated, run?.properties ?? [], ...given];
  const problems = read.problems.filter(
    ({ file, code, text }) =>
      !telling.has(file) &&
      code !== "not-enough-evidence" &&
      text !== NO_PROPERTIES &&
      !(code === "unknown-format" && files.length === 1),
  );
  return {
    ...{ options, jobId, run, runs },
    incidents: incidents.filter((incident) => incident.jobId === null || incident.jobId === jobId),
    engine: [...engines].find(Boolean) ?? null,
    layers: layers.map(keepModelProperties),
    configured: hollow.length + configuration.length + given.flat().length > 0 || (run?.properties.length ?? 0) > 0,
    hadoop: (options.hadoop ??
      guessHadoopVersion(configuration)?.value ??
      (run?.evidence.includes("history") ? run.platform.hadoop : null) ??
      bestHint(clues, "hadoop")?.value ??
      run?.platform.hadoop ??
      null) as HadoopVersion | null,
    maps: run?.evidence.includes("history") ? run.maps : (mentions.findLast((each) => each.maps)?.maps ?? null),
    counters: mentions.findLast((each) => Object.keys(each.counters).length > 0)?.counters ?? {},
    oldNames: mentions.flatMap((each) => each.oldNames),
    uber: (record?.uber ?? false) || mentions.some((each) => each.uber),
    runsChildren:
      mentions.some((each) => each.runsChildren) ||
      configuration.some(({ name }) => /^stream\.\w+\.streamprocessor$|pipes\.executable$/.test(name)),
    warnings: [
      ...warningsFor(problems),
      ...(others.size > 0 && !asked
        ? [`Other jobs have failures too. Choose one with --job: ${[...others].slice(0, 8).join(", ")}.`]
        : []),
    ],
  };
}
