import type { Diagnosis, Finding } from "../../advise/diagnose/types.ts";
import { findingTitle, summaryOf } from "../../advise/diagnose/words.ts";
import { flagLines } from "./recommend.ts";
import { table } from "./table.ts";
import { bullets, formatCount, paragraph, sections } from "./text.ts";

const LABELS: Record<string, string> = {
  mapXmxMB: "Map heap",
  mapContainerMB: "Map container",
  reduceXmxMB: "Reducer heap",
  reduceContainerMB: "Reducer container",
  amXmxMB: "ApplicationMaster heap",
  amContainerMB: "ApplicationMaster container",
  sortMB: "Sort buffer",
};

function findingText(finding: Finding): string {
  const { evidence, steps, wontHelp, whyNot, fetch } = finding;
  const flags = flagLines(finding.hadoop1Settings ?? finding.settings);
  return [
    findingTitle(finding),
    paragraph(evidence, "  "),
    flags && `Set:\n${flags}`,
    bullets(flags ? "Also:" : "What to do:", steps),
    bullets("What will not help:", whyNot ? [`Raising ${wontHelp.join(", ")}. ${whyNot}`] : []),
    bullets("To settle it, fetch:", fetch),
  ]
    .filter(Boolean)
    .join("\n");
}

export function diagnosisReport(diagnosis: Diagnosis): string {
  const { findings, effective, ignored, assumptions } = diagnosis;
  const rows = Object.entries(effective).map(([key, { value, origin }]) => [
    LABELS[key]!,
    formatCount(Number(value)),
    origin,
  ]);
  return sections([
    paragraph(summaryOf(diagnosis)),
    ...findings.map(findingText),
    bullets("Ignored or overridden", ignored),
    rows.length > 0 ? table(["In effect", "MB", "from"], rows, "lrl") : null,
    bullets("Assumptions", assumptions),
  ]);
}
