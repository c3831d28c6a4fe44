// non-heap-exceeds-container: child processes or native memory fill the container. The cure is room outside the heap.
import { describeOrigin } from "../../config/origin.ts";
import { CLUSTER, JOB } from "../../config/properties.ts";
import { JVM_PROPERTIES } from "../../config/roles.ts";
import { CHILD_PROCESS_SHARE } from "../../constants/judged.ts";
import type { TaskKind } from "../../model/tasks.ts";
import { inMB } from "../../util/units.ts";
import type { DiagnosisContext } from "../context.ts";
import { quoteIncident, type FindingInput, type Support } from "../finding.ts";
import { resolveJvm, roleRssMB } from "../jvms.ts";
import { describePhysicalKill, killedKind, roomOutsideHeap, suspectRoles } from "../kills.ts";
import type { DiagnosisRule, FailureReport } from "../rule.ts";

function prescribe(
  { context, incident }: FailureReport,
  support: Required<Support>,
  steps: (string | null)[] = [],
): FindingInput {
  return {
    cause: "non-heap-exceeds-container",
    task: incident.role,
    ...support,
    changes: roomOutsideHeap(context, incident),
    steps: ["Keep -Xmx as it is, so that the new room is outside the heap.", ...steps],
    wontHelp: [
      [...suspectRoles(incident).map((role) => JVM_PROPERTIES[role].options), CLUSTER.virtualRatio],
      "The memory is outside the heap, and it is real.",
    ],
  };
}

/** The step for a cap on direct buffers in the shared options, which the task's options replace. */
function describeHiddenCap({ layers }: DiagnosisContext, kind: TaskKind): string | null {
  const shared = layers.text(JOB.childOptions);
  const { options } = JVM_PROPERTIES[kind];
  if (!shared.value?.includes("MaxDirectMemorySize") || !layers.text(options).value) return null;
  return `The -XX:MaxDirectMemorySize of ${describeOrigin(shared.origin)} is ignored. It belongs in ${options.name}.`;
}

/** Child processes that the failure itself shows: by their error, or in the dump of the process tree. */
export const childProcesses: DiagnosisRule = {
  explain(failure) {
    const { context, incident } = failure;
    if (incident.kind === "child-memory") {
      const evidence = `${quoteIncident(incident)} The program that it runs was refused memory, or killed for it.`;
      return prescribe(failure, { certainty: "likely", evidence });
    }
    if (incident.limit !== "physical") return null;
    const children = incident.kill?.children.filter((child) => child.rssMB > 1) ?? [];
    const childrenMB = children.reduce((sum, child) => sum + child.rssMB, 0);
    if (childrenMB <= CHILD_PROCESS_SHARE * resolveJvm(context, killedKind(incident)).containerMB) return null;
    const names = [...new Set(children.map((child) => child.name))];
    return prescribe(failure, {
      certainty: names.includes("java") ? "likely" : "certain",
      evidence: `${describePhysicalKill(incident)} Its child processes (${names.slice(0, 3).join(", ")}) had ${inMB(childrenMB)}.`,
    });
  },
};

/** A kill that the heap does not explain. */
export const nonHeapExceedsContainer: DiagnosisRule = {
  explain(failure) {
    const { context, configured, incident } = failure;
    if (incident.limit !== "physical") return null;
    const killed = describePhysicalKill(incident);
    if (context.evidence.runsChildren) {
      const evidence = `${killed} It runs a program of its own, which counts against the container.`;
      return prescribe(failure, { certainty: "likely", evidence });
    }
    const kind = killedKind(incident);
    const { xmxMB, heapKnown } = resolveJvm(context, kind);
    if (!heapKnown) return null;
    const evidence = `${killed} A full heap of ${inMB(xmxMB)} and the JVM take ${inMB(roleRssMB(context, kind, xmxMB))}, so the rest is direct buffers, a codec or other native code.`;
    return prescribe(failure, { certainty: "likely", evidence }, [
      describeHiddenCap(configured, kind),
      "If it writes many files at once, each has a codec's buffers: open fewer.",
    ]);
  },
};
