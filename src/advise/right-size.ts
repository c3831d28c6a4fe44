// The heap and container that a run's tasks need on its own input, with its splits, buffers and reducers as they are.
import { KINDS } from "../estimate/calibrate.ts";
import { largestPeakMB } from "../estimate/platform.ts";
import { describeJob } from "../kernel/run.ts";
import { Verdict } from "../../assembly/layout.ts";
import type { Profile } from "../profile/types.ts";
import type { TaskKind } from "../read/types.ts";
import { withCaution, type Caution } from "./caution.ts";
import { changesOf } from "./changes.ts";
import { grantedMB, largestContainerMB, neededMB } from "./containers.ts";
import { jvmsToTry } from "./jvms.ts";
import { taskAssignments, withoutFinal, type Assignment } from "./properties.ts";
import { situationOf, type Situation } from "./situation.ts";

interface Size {
  xmxMB: number;
  /** The container, or in Hadoop 1 the heap. */
  reservedMB: number;
}

export interface RightSize {
  kind: TaskKind;
  present: Size;
  advised: Size;
  /** The fullest task's resident memory. Without it nothing is advised. */
  peakMB: number | null;
  assignments: Assignment[];
}

/** A task that filled this much of its container is one late collection from a kill. */
export const NEAR_FULL = 0.9;

function sized(situation: Situation, { job, pins }: Caution, kind: TaskKind): RightSize {
  const own = situation.present[kind];
  const present = { xmxMB: Math.round(own.xmxMB), reservedMB: own.containerMB || Math.round(own.xmxMB) };
  const peakMB = largestPeakMB(situation.sample.run, kind, "rssMB");
  const withJvm = (jvm: object): typeof job => ({ ...job, [kind]: { ...job[kind], ...jvm } });
  const isSafe = (jvm: { xmxMB: number }): boolean => {
    const { verdict, minHeapHighMB } = describeJob(withJvm(jvm))[kind];
    return verdict === Verdict.fits && minHeapHighMB <= jvm.xmxMB;
  };
  const smaller = jvmsToTry(situation, job, pins, kind)
    .filter(({ xmxMB, containerMB }) => (containerMB || xmxMB) < present.reservedMB)
    .sort((a, b) => a.containerMB - b.containerMB || a.xmxMB - b.xmxMB);
  // The run has shown that its heap is enough, whatever the model allows for.
  const [fullMB = 0] = neededMB(job, kind, [own.xmxMB]);
  const nearFull = own.containerMB > 0 && (peakMB ?? 0) >= NEAR_FULL * own.containerMB;
  const wantedMB = Math.ceil(Math.max(fullMB, nearFull ? peakMB! / NEAR_FULL + 1 : 0));
  const [containerMB = 0] = grantedMB(job, [Math.min(wantedMB, largestContainerMB(job))]);
  const sameHeap =
    !pins.has(`${kind}Container`) && (nearFull ? containerMB > own.containerMB : containerMB < own.containerMB);
  const jvm = (nearFull ? null : smaller.find(isSafe)) ?? (sameHeap ? { xmxMB: own.xmxMB, containerMB } : null);
  if (!jvm || peakMB === null) return { kind, present, advised: present, peakMB, assignments: [] };

  const all = withoutFinal(situation, taskAssignments(situation, withJvm(jvm), kind));
  const changed = new Set(changesOf(situation, all, () => "").map((change) => change.to));
  // Hadoop 3 would move a heap that is not stated with its container.
  const assignments = all.filter(({ value }) => changed.has(value) || situation.asked[kind].xmxMB.value === null);
  return {
    kind,
    present,
    advised: { xmxMB: Math.round(jvm.xmxMB), reservedMB: jvm.containerMB || jvm.xmxMB },
    peakMB,
    assignments,
  };
}

export function rightSize(profile: Profile): RightSize[] {
  const situation = situationOf(profile, {});
  const cautious = withCaution(situation);
  return KINDS.filter((kind) => situation.present[kind].tasks > 0).map((kind) => sized(situation, cautious, kind));
}
