import { maskNotes } from "../config/secrets.ts";
import { checkFiles } from "../fit/read-profile.ts";
import { fitProfile } from "../fit/runs.ts";
import type { InputFile } from "../model/files.ts";
import { checkSettings } from "../model/setting-rules.ts";
import { rightSize } from "../recommend/right-size.ts";
import { uniqueBy } from "../util/collections.ts";
import { inMB } from "../util/units.ts";
import { buildContext, type DiagnosisContext } from "./context.ts";
import { effectiveOf, ignoredIn } from "./effective.ts";
import { gatherEvidence, type Evidence } from "./evidence.ts";
import { explain } from "./explain.ts";
import { buildFinding, FETCH, SUBJECTS, type FindingInput } from "./finding.ts";
import { preflight, suspiciouslyLarge } from "./preflight.ts";
import type { DiagnoseOptions, Diagnosis, Finding } from "./types.ts";

const CERTAINTIES = ["certain", "likely", "possible"];
/** A smaller saving is not worth a change to a job that works. */
const WASTEFUL_BELOW = 0.7;

function overAllocated({ run }: Evidence): FindingInput[] {
  const profile = fitProfile(run ? [run] : []);
  return (profile.fits ? rightSize(profile) : [])
    .filter(({ present, advised }) => advised.reservedMB <= WASTEFUL_BELOW * present.reservedMB)
    .map(({ kind, present, advised, peakMB, assignments }) => ({
      cause: "over-allocated",
      task: kind,
      certainty: "likely",
      evidence: `${SUBJECTS[kind]} reserves ${inMB(present.reservedMB)}, and the fullest used ${inMB(peakMB!)}. On input like this run's, ${inMB(advised.reservedMB)} is safe.`,
      changes: assignments.map(({ property, value }) => [property, value]),
      steps: ["`heapcast recommend` also sizes the buffers, the splits and the reducers, for any input."],
    }));
}

function unexplained({ engine, run, configured }: Evidence, failed: boolean, settings: number): FindingInput[] {
  const unknown = (evidence: string, fetch: string[]): FindingInput[] => [
    { cause: "unknown", task: null, certainty: "possible", evidence, fetch },
  ];
  if (engine)
    return unknown(
      `These logs are of ${engine}, which heapcast does not model. MapReduce's settings do not size its containers.`,
      [],
    );
  if (failed) return unknown("The job did not succeed, but these files do not say why.", [FETCH.log]);
  if (run || configured || settings > 0) return [];
  return unknown(
    "This text has no error or setting that heapcast knows. Exit code 143 alone only says that a container was stopped.",
    [FETCH.log, FETCH.history],
  );
}

function assumptionsOf({ evidence, collectorKnown, config, hadoop }: DiagnosisContext): string[] {
  return [
    !evidence.hadoop && "Hadoop 3 is assumed. Give --hadoop, or the job's whole configuration XML.",
    !evidence.whole &&
      "Settings that the files do not show are Hadoop's defaults, and advised JVM options replace the job's own. Add the job's _conf.xml.",
    !collectorKnown &&
      "The collector is unknown, so buffers are sized for Parallel and containers for G1. Give --jdk or --gc.",
    hadoop > 1 &&
      !config.maxAllocationMB.explicit &&
      !config.minAllocationMB.explicit &&
      "YARN's largest container is unknown. Give yarn-site.xml.",
  ].filter((note) => typeof note === "string");
}

/** What the settings alone show goes after the failures, unless it explains one that nothing else does. */
function ranked(failures: Finding[], checks: Finding[]): Finding[] {
  const explains = (check: Finding, { cause, task, settings }: Finding): boolean =>
    check.certainty !== "possible" &&
    (task === null || task === check.task) &&
    (cause === "unknown" ||
      (check.cause === "invalid-setting" &&
        (cause === "not-memory" || cause === check.cause || Object.keys(settings).length === 0)));
  const leading = checks.filter((check) => failures.some((failure) => explains(check, failure)));
  return uniqueBy([...leading, ...failures, ...checks], ({ cause, task, evidence }) =>
    cause === "invalid-setting" && failures.length === 0 ? evidence : `${cause} ${task}`,
  );
}

/** What the settings show, as far as the run has not answered it. */
function checksOf(context: DiagnosisContext, failures: Finding[], failed: boolean): FindingInput[] {
  const { run, incidents, options } = context.evidence;
  const ranWell = run?.status === "SUCCEEDED" && !failed && !options.properties && !options.conf;
  const foreseen = preflight(
    context,
    incidents.some(({ kind }) => kind === "heap"),
  );
  // A heap that fills its container passes only while its task leaves some of it untouched.
  const lucky = foreseen.filter(({ cause, certainty }) => cause === "heap-fills-container" && certainty === "likely");
  if (ranWell)
    return [
      ...overAllocated(context.evidence),
      ...lucky.map((finding): FindingInput => ({ ...finding, certainty: "possible" })),
    ];
  if (!failed) return [...foreseen, ...suspiciouslyLarge(context)];
  const masterRan = failures.some(({ task }) => task === "map" || task === "reduce");
  return foreseen.filter(
    ({ cause, task, certainty }) =>
      certainty !== "possible" && !(masterRan && task === "am" && cause === "request-above-maximum"),
  );
}

/** Explains a failure from any mix of pasted text, logs, history and configuration, or checks settings that have not run. */
export async function diagnose(files: readonly InputFile[], options: DiagnoseOptions = {}): Promise<Diagnosis> {
  checkFiles(files, "diagnose");
  checkSettings(options, {
    job: { flag: "--job", wanted: "a job's id or name", accepts: (job) => typeof job === "string" },
  });
  const evidence = gatherEvidence(files, options);
  const configured = buildContext(evidence);
  const { findings: failures, context } = explain(configured);
  const engine = failures.length > 0 || evidence.run?.tasks.length ? null : evidence.engine;
  const status = evidence.run?.status;
  const failed = failures.length > 0 || evidence.incidents.length > 0 || status === "FAILED" || status === "KILLED";

  const checks = engine ? [] : checksOf({ ...context, faults: configured.faults }, failures, failed);
  checks.sort((a, b) => CERTAINTIES.indexOf(a.certainty) - CERTAINTIES.indexOf(b.certainty));
  const lacking =
    failures.length > 0 ? [] : unexplained({ ...evidence, engine }, failed, evidence.layers.flat().length);
  const findings = ranked(
    [...failures, ...lacking.map((finding) => buildFinding(context, finding))],
    checks.map((finding) => buildFinding(context, finding)),
  ).map((finding) => ({
    ...finding,
    steps: [...finding.steps, ...Object.values(finding.settings).flatMap(maskNotes)],
  }));

  const ignored = engine ? [] : ignoredIn(configured);
  const blocks = ({ cause, certainty }: Finding): boolean => certainty !== "possible" && cause !== "over-allocated";
  return {
    job: evidence.jobId,
    failed,
    passes: !failed && lacking.length + ignored.length === 0 && !findings.some(blocks),
    engine,
    findings,
    effective: engine ? {} : effectiveOf(context),
    ignored,
    assumptions: engine ? [] : assumptionsOf(context),
    warnings: evidence.warnings,
  };
}
