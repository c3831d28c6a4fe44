import type { GcEvent, GcKind } from "../types.ts";

/** A size as the JVM prints it: `512K`, `17.2M`, `0,0B`. */
export const SIZE = String.raw`\d{1,15}(?:[.,]\d{1,3})?[BKMGT]`;

/** A space's use on both sides of a pause, and its capacity after it. */
export interface Occupancy {
  beforeBytes: number;
  afterBytes: number;
  capacityBytes: number | null;
}

export type Pause = Pick<GcEvent, "kind" | "uptimeSeconds" | "wallMs" | "cause" | "pauseSeconds">;

/** The spaces that a log printed for one pause. */
export interface Spaces {
  heap: Occupancy;
  young?: Occupancy;
  old?: Occupancy;
  eden?: Occupancy;
  survivor?: Occupancy;
  humongous?: Occupancy;
}

/** Words in brackets that say what sort of pause it was, or how it went, but not why it ran. */
const NOT_A_CAUSE =
  /^(?:young|mixed|partial|initial-mark|to-space \w+|Normal|Mixed|Prepare Mixed|Concurrent \w+|Evacuation Failure.*|promotion failed)$/;

/** The cause in a pause's title, such as `Pause Young (Normal) (G1 Evacuation Pause)` or `Full GC (System.gc())`. */
export function causeIn(title: string): string | null {
  const bracketed = [...title.matchAll(/\(([A-Za-z][\w .:,/-]{0,60}(?:\(\))?)\)/g)].map((match) => match[1] ?? "");
  return bracketed.find((words) => !NOT_A_CAUSE.test(words)) ?? null;
}

/** Makes an event, working out each generation that was not printed from the ones that were. */
export function makeEvent(pause: Pause, { heap, young, old, eden, survivor, humongous }: Spaces): GcEvent {
  young ??= eden && survivor && g1Young(eden, survivor);
  const youngAfterBytes = youngAfter(pause.kind, heap, young, old);
  const youngBeforeBytes = young?.beforeBytes ?? remainder(heap.beforeBytes, old?.beforeBytes);
  const collectedTwice = pause.kind === "young" && young && old && youngAfterBytes !== young.afterBytes;
  return {
    ...pause,
    heapBeforeBytes: heap.beforeBytes,
    heapAfterBytes: heap.afterBytes,
    heapCapacityBytes: heap.capacityBytes,
    youngBeforeBytes,
    youngAfterBytes,
    youngCapacityBytes: young?.capacityBytes ?? remainder(heap.capacityBytes, old?.capacityBytes),
    oldBeforeBytes: old && !collectedTwice ? old.beforeBytes : remainder(heap.beforeBytes, youngBeforeBytes),
    oldAfterBytes: old?.afterBytes ?? remainder(heap.afterBytes, youngAfterBytes),
    edenCapacityBytes: eden?.capacityBytes ?? null,
    // A young collection empties eden, and a full one empties the survivors too if it empties anything.
    survivorAfterBytes:
      survivor?.afterBytes ?? (pause.kind === "young" || youngAfterBytes === 0 ? youngAfterBytes : null),
    humongousBeforeBytes: humongous?.beforeBytes ?? null,
    humongousAfterBytes: humongous?.afterBytes ?? null,
  };
}

function g1Young(eden: Occupancy, survivor: Occupancy): Occupancy {
  return {
    beforeBytes: eden.beforeBytes + survivor.beforeBytes,
    afterBytes: eden.afterBytes + survivor.afterBytes,
    capacityBytes: eden.capacityBytes === null ? null : eden.capacityBytes + survivor.afterBytes,
  };
}

/** Unified logs give the whole heap in whole MB, so its parts can add up to this much more. */
const ROUNDING_BYTES = 2 ** 20;

/** When Serial or CMS goes on to collect old within a young pause, young's printed figure is from halfway. */
function youngAfter(kind: GcKind, heap: Occupancy, young?: Occupancy, old?: Occupancy): number | null {
  const derived = remainder(heap.afterBytes, old?.afterBytes);
  if (!young) return derived;
  return kind === "young" && derived !== null && young.afterBytes > derived + ROUNDING_BYTES
    ? derived
    : young.afterBytes;
}

function remainder(whole: number | null, part: number | null | undefined): number | null {
  return whole === null || part === null || part === undefined ? null : Math.max(0, whole - part);
}
