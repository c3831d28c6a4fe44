// Why YARN killed a container.
import { describeOrigin } from "../config/origin.ts";
import { CLUSTER, JOB } from "../config/properties.ts";
import { JVM_PROPERTIES } from "../config/roles.ts";
import { masterHeapMB } from "../engines/mapreduce/master.ts";
import type { JvmRole, TaskKind } from "../model/tasks.ts";
import type { Incident } from "../read/failures/incidents.ts";
import type { Kill } from "../read/yarn/refusals.ts";
import { neededMB } from "../sizing/containers.ts";
import { inMB } from "../util/units.ts";
import type { DiagnosisContext } from "./context.ts";
import { FETCH, subjectOf, TASKS_ARE_FINE, type FindingInput } from "./finding.ts";
import * as size from "./jvm-sizes.ts";
import { heapFillsContainer, masterShort, tasksOf, uberTask } from "./setting-causes.ts";

/** Other processes explain a kill once they have this share of the container. */
const CHILD_SHARE = 0.1;
/** The NodeManager kills at the first reading over the limit, so what the task was heading for is unknown. */
const GROWTH = 2;
const VIRTUAL_MARGIN = 1.1;

const rolesOf = ({ role }: Incident): JvmRole[] => (role === null || role === "client" ? ["map", "reduce"] : [role]);

/** At most three settings, so for a task of unknown kind only the containers change. */
function forEach(incident: Incident, changesOf: (role: JvmRole) => size.Changes): size.Changes {
  const changes = [...new Map(rolesOf(incident).flatMap(changesOf))];
  return changes.length > 3 ? changes.filter(([property]) => !property.jvmOptions) : changes;
}

/** Hadoop 3 would give a larger container a larger heap, and so little more room beside it. */
function moreRoom(context: DiagnosisContext, role: JvmRole, containerMB: number): size.Changes {
  const pinned = size.derivesHeap(context, role) ? size.heapChange(context, role, size.jvmOf(context, role).xmxMB) : [];
  return [...size.containerChange(context, role, containerMB), ...pinned];
}

export function outsideHeap(
  context: DiagnosisContext,
  incident: Incident,
  evidence: string,
  certainty: FindingInput["certainty"],
): FindingInput {
  const childrenMB = incident.kill?.children.reduce((sum, child) => sum + child.rssMB, 0) ?? 0;
  const changes = forEach(incident, (role) => {
    const { xmxMB, containerMB, heapKnown } = size.jvmOf(context, role);
    if (!heapKnown) return size.containerChange(context, role, size.roundedMB(context, GROWTH * containerMB));
    const seenMB = Math.max(childrenMB, (incident.kill?.rssMB ?? containerMB) - xmxMB);
    const wantedMB = Math.max(size.containerFor(context, role, xmxMB, GROWTH * seenMB), 1.25 * containerMB);
    return moreRoom(context, role, size.roundedMB(context, wantedMB));
  });
  return {
    cause: "non-heap-exceeds-container",
    task: incident.role,
    certainty,
    evidence,
    changes,
    steps: ["Keep -Xmx as it is, so that the new room is outside the heap."],
    wontHelp: [
      [...rolesOf(incident).map((role) => JVM_PROPERTIES[role].options), CLUSTER.virtualRatio],
      "The memory is outside the heap, and it is real.",
    ],
  };
}

/** The container's size is under its Hadoop 1 name, and either beat the new name or came with no heap to match. */
function oldName(
  context: DiagnosisContext,
  configured: DiagnosisContext,
  kind: TaskKind,
  evidence: string,
): FindingInput | null {
  const { memoryMB: property } = JVM_PROPERTIES[kind];
  const { origin, value } = configured.layers.text(property);
  const records = context.evidence.layers.flat();
  const aliased =
    context.evidence.oldNames.includes(property.oldName!) ||
    records.some(({ name, source }) => name === property.name && source?.includes(property.oldName!));
  if (origin.property !== property.oldName && !aliased) return null;
  const beaten = records.findLast((record) => record.name === property.name && Number(record.value) > Number(value));
  const { xmxMB, heapKnown, containerMB } = size.jvmOf(context, kind);
  // A heap that is under an old name too was chosen with that container.
  const heap = configured.config[kind].xmxMB;
  const chosenTogether = heap.explicit && heap.origin.property?.startsWith("mapred.");
  if (!beaten && heapKnown && (!size.sizeRole(context, kind).heapFillsContainer || chosenTogether)) return null;
  const wantedMB = Math.max(
    Number(beaten?.value ?? 0),
    heapKnown ? size.containerFor(context, kind, xmxMB) : 2 * containerMB,
  );
  return {
    cause: "deprecated-property-overrides",
    task: kind,
    certainty: "likely",
    evidence: `${evidence} Its size comes from the old name ${property.oldName}, which ${beaten ? `replaces the ${beaten.value} of ${property.name}` : "replaces any other and leaves the heap as it was"}.`,
    changes: [
      ...size.containerChange(context, kind, wantedMB),
      ...(heapKnown ? [] : size.heapChange(context, kind, size.heapIn(context, kind, wantedMB))),
    ],
    steps: [`Remove ${property.oldName}, or give it the same value: of two names, the one that is read last wins.`],
  };
}

function inMaster(context: DiagnosisContext, evidence: string): FindingInput {
  if (context.evidence.uber) return uberTask(context, { certainty: "likely", evidence });
  const { xmxMB, containerMB } = size.jvmOf(context, "am");
  if (masterHeapMB(tasksOf(context)) > xmxMB) return masterShort(context, { certainty: "certain", evidence }, false);
  if (size.sizeRole(context, "am").heapFillsContainer)
    return heapFillsContainer(context, "am", { certainty: "certain", evidence });
  const changes = size.containerChange(context, "am", size.roundedMB(context, GROWTH * containerMB));
  return { cause: "am-memory", task: "am", certainty: "certain", evidence, changes, wontHelp: TASKS_ARE_FINE };
}

const used = (usedMB?: number | null, limitMB?: number | null): string =>
  usedMB && limitMB ? `, at ${inMB(usedMB)} of ${inMB(limitMB)}` : "";

/** `configured` is the context without what the kill's own message shows. */
export function physicalKill(
  context: DiagnosisContext,
  configured: DiagnosisContext,
  incident: Incident,
): FindingInput {
  const { role, kill } = incident;
  const evidence = `${subjectOf(role)} was killed for its physical memory${used(kill?.rssMB, kill?.containerMB)}.`;
  if (role === "am") return inMaster(context, evidence);
  const kind = role === "reduce" ? role : "map";
  const { xmxMB, containerMB, heapKnown } = size.jvmOf(context, kind);
  const children = kill?.children.filter((child) => child.rssMB > 1) ?? [];
  const childrenMB = children.reduce((sum, child) => sum + child.rssMB, 0);
  if (childrenMB > CHILD_SHARE * containerMB) {
    const names = [...new Set(children.map((child) => child.name))].slice(0, 3).join(", ");
    const finding = outsideHeap(
      context,
      incident,
      `${evidence} Its child processes (${names}) had ${inMB(childrenMB)}.`,
      "certain",
    );
    return children.some(({ name }) => name === "java") ? { ...finding, certainty: "likely" } : finding;
  }
  const deprecated = role && oldName(context, configured, kind, evidence);
  if (deprecated) return deprecated;

  if (heapKnown && size.sizeRole(context, kind).heapFillsContainer) {
    const finding = heapFillsContainer(context, kind, {
      certainty: xmxMB >= containerMB ? "certain" : "likely",
      evidence,
    });
    return { ...finding, task: role, changes: forEach(incident, (each) => size.roomForHeap(context, each)) };
  }
  if (context.evidence.runsChildren) {
    return outsideHeap(
      context,
      incident,
      `${evidence} It runs a program of its own, which counts against the container.`,
      "likely",
    );
  }
  if (heapKnown) {
    const rest = `A full heap of ${inMB(xmxMB)} and the JVM take ${inMB(size.fullMB(context, kind, xmxMB))}, so the rest is direct buffers, a codec or other native code.`;
    const finding = outsideHeap(context, incident, `${evidence} ${rest}`, "likely");
    const shared = configured.layers.text(JOB.childOptions);
    const hidden =
      /MaxDirectMemorySize/.test(shared.value ?? "") && configured.layers.text(JVM_PROPERTIES[kind].options).value;
    const cap =
      hidden &&
      `The -XX:MaxDirectMemorySize of ${describeOrigin(shared.origin)} is ignored. It belongs in ${JVM_PROPERTIES[kind].options.name}.`;
    return {
      ...finding,
      steps: [
        ...finding.steps!,
        cap || null,
        "If it writes many files at once, each has a codec's buffers: open fewer.",
      ],
    };
  }
  return {
    ...outsideHeap(context, incident, "", "possible"),
    cause: "unknown",
    evidence: `${evidence} Its -Xmx is not shown: either the heap fills the container, or a child process or native code does.`,
    steps: ["A larger container cures both, if -Xmx stays as it is."],
    wontHelp: [[CLUSTER.virtualRatio], "The limit is on real memory."],
    fetch: [FETCH.tree, FETCH.configuration],
  };
}

/** The smallest container whose share of address space covers what was seen, and what a heap that follows it adds. */
function virtualContainerMB(context: DiagnosisContext, role: JvmRole, kill: Kill | null): number {
  const { xmxMB, containerMB, vmemMB } = size.sizeRole(context, role);
  const cluster = { ...context.job.cluster, virtualCheck: true };
  const usual = size.roleProcess(context, role);
  const process = {
    ...usual,
    reservedMB: usual.reservedMB + Math.max(0, VIRTUAL_MARGIN * (kill?.vmemMB ?? 0) - vmemMB),
  };
  const follows = size.derivesHeap(context, role);
  let wantedMB = size.roundedMB(context, containerMB + 1);
  for (let round = 0; round < 8; round++) {
    const [needMB = 0] = neededMB(cluster, process, [follows ? cluster.heapRatio * wantedMB : xmxMB]);
    wantedMB = Math.max(wantedMB, size.roundedMB(context, needMB));
  }
  return wantedMB;
}

export function virtualKill(context: DiagnosisContext, incident: Incident): FindingInput {
  const { role, kill } = incident;
  const real = kill?.rssMB ? ` Its real memory was ${inMB(kill.rssMB)}.` : "";
  const slotMB = Math.ceil(((kill?.vmemMB ?? 2048) * 1.5) / 512) * 512;
  return {
    cause: "virtual-memory-limit",
    task: role,
    certainty: "certain",
    evidence: `${subjectOf(role)} was killed for its address space${used(kill?.vmemMB, kill?.vmemLimitMB)}.${real} A JVM reserves far more than it touches.`,
    changes: forEach(incident, (each) =>
      context.hadoop === 1
        ? [[JVM_PROPERTIES[each].memoryMB, slotMB]]
        : size.containerChange(context, each, virtualContainerMB(context, each, kill)),
    ),
    steps: [
      context.hadoop > 1 &&
        `It costs less to set ${CLUSTER.virtualCheck.name} to false, or to raise ${CLUSTER.virtualRatio.name}, in each node's yarn-site.xml. A job cannot set those.`,
    ],
    wontHelp: [
      [...rolesOf(incident).map((each) => JVM_PROPERTIES[each].options), JOB.sortMB],
      "A larger heap reserves more address space.",
    ],
  };
}
