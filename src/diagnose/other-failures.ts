// Failures that are neither a full heap nor a kill by YARN.
import { optionWords } from "../config/jvm-options.ts";
import { CLUSTER, JOB } from "../config/properties.ts";
import { JVM_PROPERTIES, presentOptions } from "../config/roles.ts";
import { parseSizeMB } from "../config/units.ts";
import type { NonHeapArea } from "../read/failures/details.ts";
import type { Incident } from "../read/failures/incidents.ts";
import type { DiagnosisContext } from "./context.ts";
import { FETCH, memoryOf, subjectOf, type FindingInput } from "./finding.ts";
import { heapError } from "./heap-errors.ts";
import * as size from "./jvm-sizes.ts";
import { outsideHeap } from "./kills.ts";

const NO_MEMORY_HELPS: FindingInput["wontHelp"] = [memoryOf("map", "reduce", "am"), "Nothing ran out of memory."];
/** A task that spends this share of its time collecting is short of heap, whatever ends it. */
const CRAWLS_FROM = 0.4;
/** The flag that caps each area outside the heap, and a size to try where it is not set. */
const AREAS: Record<NonHeapArea, [flag: string, usualMB: number]> = {
  "perm-gen": ["-XX:MaxPermSize=", 128],
  metaspace: ["-XX:MaxMetaspaceSize=", 256],
  "direct-buffers": ["-XX:MaxDirectMemorySize=", 512],
};

function timeout(context: DiagnosisContext, incident: Incident, base: FindingInput): FindingInput {
  const task = context.evidence.run?.tasks.find(({ id }) => id === incident.attemptId);
  const collecting = (task?.counters.GC_TIME_MILLIS ?? 0) / 1000 / (task?.seconds || Infinity);
  if (collecting > CRAWLS_FROM) {
    return heapError(
      context,
      incident,
      `timed out after it spent ${Math.round(100 * collecting)}% of its time collecting garbage`,
    );
  }
  const seconds = incident.timeoutSeconds!;
  return {
    ...base,
    certainty: task?.counters.GC_TIME_MILLIS ? "certain" : "likely",
    evidence: `${subjectOf(incident.role)} reported no progress for ${seconds} seconds. The kill that follows, with exit code 143, is only the ApplicationMaster ending it.`,
    changes: [[JOB.taskTimeoutMs, 2000 * seconds]],
    steps: ["Or have the code call context.progress() while it works."],
    fetch: task ? [] : [`${FETCH.history} Its GC time would rule out a heap so full that the task crawls.`],
  };
}

function areaLimit(context: DiagnosisContext, { role, area }: Incident, evidence: string): FindingInput {
  const [flag, usualMB] = AREAS[area!];
  const finding: FindingInput = {
    cause: "non-heap-limit",
    task: role,
    certainty: "certain",
    evidence: `${evidence} That area is outside the heap, and ${flag.slice(0, -1)} caps it.`,
  };
  if (role === null || role === "client")
    return { ...finding, steps: [`Raise ${flag.slice(0, -1)} in that JVM's options.`] };
  const { xmxMB, containerMB } = size.jvmOf(context, role);
  const options = optionWords(presentOptions(context, role) ?? `-Xmx${xmxMB}m`);
  const stated = options.findLast((word) => word.startsWith(flag))?.slice(flag.length) ?? "";
  // Unless it is set, the cap on direct buffers is the heap's size.
  const presentMB = /^\d+[kmg]$/i.test(stated) ? parseSizeMB(stated, flag) : area === "direct-buffers" ? xmxMB : 0;
  const wantedMB = Math.ceil(Math.max(2 * presentMB, usualMB));
  const neededMB = size.containerFor(context, role, xmxMB, wantedMB);
  const heap = options.some((word) => word.startsWith("-Xmx")) ? [] : [`-Xmx${xmxMB}m`];
  const value = [...heap, ...options.filter((word) => !word.startsWith(flag)), `${flag}${wantedMB}m`].join(" ");
  return {
    ...finding,
    changes: [
      [JVM_PROPERTIES[role].options, value],
      ...(neededMB > containerMB ? size.containerChange(context, role, neededMB) : []),
    ],
  };
}

function refusedOptions(context: DiagnosisContext, { role }: Incident, evidence: string): FindingInput {
  const roles = role === null || role === "client" ? [] : [role];
  return {
    cause: "invalid-setting",
    task: role,
    certainty: "certain",
    evidence: `${evidence} The JVM did not start: -Xmx takes a whole number and one letter, as in -Xmx2048m, and -Xms may not exceed it.`,
    changes: roles.flatMap((each) => size.heapChange(context, each, Math.max(size.jvmOf(context, each).xmxMB, 200))),
    fetch: context.evidence.configured ? [] : [FETCH.configuration],
  };
}

export function otherFailure(context: DiagnosisContext, incident: Incident): FindingInput {
  const { kind, role: task, words, request } = incident;
  const evidence = `${kind === "request-refused" ? "The job" : subjectOf(task)} failed with "${words}".`;
  const base: FindingInput = { cause: "not-memory", task, certainty: "certain", evidence, wontHelp: NO_MEMORY_HELPS };
  const heaps = (["map", "reduce"] as const).map((role) => JVM_PROPERTIES[role].options);
  switch (kind) {
    case "timeout":
      return timeout(context, incident, base);
    case "area-limit":
      return areaLimit(context, incident, evidence);
    case "jvm-refused":
      return refusedOptions(context, incident, evidence);
    case "child-memory":
      return outsideHeap(
        context,
        incident,
        `${evidence} The program that it runs was refused memory, or killed for it.`,
        "likely",
      );
    case "array-limit":
      return {
        ...base,
        cause: "record-exceeds-heap",
        evidence: `${evidence} One record or result is over the 2 GB that an array holds.`,
        steps: ["Cut the record up in the code, or look for input with no line ends."],
        wontHelp: [memoryOf("map", "reduce"), "No heap allows a larger array."],
      };
    case "threads":
      return {
        ...base,
        certainty: "likely",
        evidence: `${evidence} That is the system's limit on threads, not a full heap.`,
        steps: [
          "Raise the user's limit on processes (ulimit -u) on the nodes, or close the threads that the code leaves open.",
        ],
      };
    case "node-memory":
    case "os-kill":
      return {
        cause: "node-overcommitted",
        task,
        certainty: kind === "os-kill" ? "possible" : "likely",
        evidence: `${evidence} ${kind === "os-kill" ? "That is SIGKILL with no word from YARN, most often from the kernel's OOM killer." : "The machine itself had no memory to give."}`,
        steps: [
          context.hadoop > 1
            ? `Keep ${CLUSTER.nodeManagerMB.name} under the node's memory, less its other services, and each -Xmx inside its container.`
            : "Keep the slots times the heap under the node's memory.",
        ],
        wontHelp: [heaps, "A larger heap asks more of the same node."],
        fetch: kind === "os-kill" ? ["The node's kernel log (dmesg), and its NodeManager's log."] : [],
      };
    case "request-refused":
      return request?.ofCores
        ? {
            ...base,
            evidence: `${evidence} It asks for more cores than a container may have.`,
            steps: ["Lower its cpu.vcores."],
          }
        : {
            cause: "request-above-maximum",
            task,
            certainty: "likely",
            evidence,
            fetch: ["The whole message, which has the request and the maximum."],
          };
    default:
      // These only say that a process ended.
      if (incident.reportsExit || incident.frames.some((frame) => /TaskRunner\.run|\.runJob$/.test(frame))) {
        const fetch = [`${FETCH.log} The reason is often in its stderr.`];
        return { cause: "unknown", task, certainty: "possible", evidence: `${evidence} That does not say why.`, fetch };
      }
      return { ...base, certainty: "likely", evidence: `${evidence} No sign of a lack of memory comes with it.` };
  }
}
