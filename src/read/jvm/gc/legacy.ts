// The pauses in a GC log of JDK 6 to 8. One pause can span lines, with tenuring tables, concurrent phases or the
// task's own output in between, so each is read from the text between its opening bracket and the next pause's.

import { clockMs } from "../../io/clock.ts";
import { decimal, sizeBytes } from "../../io/numbers.ts";
import type { GcEvent, GcKind } from "../types.ts";
import { causeIn, makeEvent, SIZE, type Occupancy, type Spaces } from "./event.ts";

/** `1.204: [GC (Allocation Failure) [PSYoungGen: …` */
const OPENING = /\[(?:Full GC|GC)(?![A-Za-z]| (?:concurrent|Worker|ref-proc))/g;
/** `[GC pause (G1 Evacuation Pause) (young) (initial-mark), 0.0071230 secs]` */
const TITLE = /^\[(?:Full GC|GC)[ a-z-]{0,12}(?:\((?:[^()\n]|\(\)){1,64}\) {0,2}){0,4}/;
/** `[GC concurrent-mark-end, 0.0104410 secs]` */
const CONCURRENT_PHASE = /\[GC concurrent[^\]\n]{0,100}\]/g;
/** `[PSYoungGen: 65536K->5112K(76288K)] 65536K->5120K(251392K), 0.0071230 secs]` */
const LABEL_OR_CHANGE = new RegExp(
  String.raw`\[(PSYoungGen|DefNew|(?:AS)?ParNew)|\[(PSOldGen|ParOldGen|Tenured|(?:AS)?CMS(?!-| Perm))|\[(?:Metaspace|PSPermGen|(?:CMS )?Perm)|` +
    String.raw`(: )?(${SIZE})->(${SIZE})\((${SIZE})\)`,
  "g",
);
/** `[Eden: 24.0M(24.0M)->0.0B(21.0M) Survivors: 0.0B->3072.0K Heap: 24.0M(256.0M)->4096.0K(256.0M)]` */
const G1_SIZES = new RegExp(
  String.raw`\[Eden: (${SIZE})\(${SIZE}\)->(${SIZE})\((${SIZE})\) Survivors: (${SIZE})->(${SIZE}) ` +
    String.raw`Heap: (${SIZE})\(${SIZE}\)->(${SIZE})\((${SIZE})\)\]`,
);
/** `, 0.0071230 secs]` */
const DURATION = /, (\d{1,9}[.,]\d{1,9}) secs\]/g;
const STAMP_CHARACTERS = 64;

export function readLegacyEvents(text: string): GcEvent[] {
  const starts = Array.from(text.matchAll(OPENING), (match) => match.index);
  return starts.flatMap((start, i) => {
    const stamps = text.slice(Math.max(0, start - STAMP_CHARACTERS), start);
    return readPause(stamps, text.slice(start, starts[i + 1]).replace(CONCURRENT_PHASE, "")) ?? [];
  });
}

function readPause(stamps: string, text: string): GcEvent | null {
  const sizes = g1Sizes(text) ?? generationSizes(text);
  if (!sizes) return null;
  const title = TITLE.exec(text)?.[0] ?? "";
  const [, date, uptime] =
    /(?:(\d{4}-\d\d-\d\dT[\d:.,]+[+-]\d{4}): )?(?:(\d+[.,]\d{3}): )?(?:#\d+: )?$/.exec(stamps) ?? [];
  return makeEvent(
    {
      kind: classifyPause(title),
      uptimeSeconds: uptime ? decimal(uptime) : null,
      wallMs: clockMs(date ?? ""),
      cause: causeIn(title),
      pauseSeconds: sizes.duration ? decimal(sizes.duration) : null,
    },
    sizes.spaces,
  );
}

function classifyPause(title: string): GcKind {
  if (title.startsWith("[Full GC")) return "full";
  if (title.startsWith("[GC cleanup")) return "cleanup";
  if (title.startsWith("[GC remark")) return "remark";
  return /\((?:mixed|partial)\)/.test(title) ? "mixed" : "young";
}

interface Sizes {
  spaces: Spaces;
  duration: string | undefined;
}

const durationsIn = (text: string): string[] => Array.from(text.matchAll(DURATION), (match) => match[1] ?? "");

function parseOccupancy(before = "", after = "", capacity?: string): Occupancy {
  return {
    beforeBytes: sizeBytes(before),
    afterBytes: sizeBytes(after),
    capacityBytes: capacity === undefined ? null : sizeBytes(capacity),
  };
}

function g1Sizes(text: string): Sizes | null {
  const match = G1_SIZES.exec(text);
  if (!match) return null;
  return {
    spaces: {
      eden: parseOccupancy(match[1], match[2], match[3]),
      survivor: parseOccupancy(match[4], match[5]),
      heap: parseOccupancy(match[6], match[7], match[8]),
    },
    duration: durationsIn(text.slice(0, match.index)).at(-1),
  };
}

/** A change after a colon is that of the space last named. The first without one is the whole heap's. */
function generationSizes(text: string): Sizes | null {
  const generations: Omit<Spaces, "heap"> = {};
  let space: "young" | "old" | null = null;
  for (const match of text.matchAll(LABEL_OR_CHANGE)) {
    const [, young, old, colon, before, after, capacity] = match;
    if (before === undefined) {
      space = young ? "young" : old ? "old" : null;
    } else if (!colon) {
      const heap = parseOccupancy(before, after, capacity);
      return { spaces: { ...generations, heap }, duration: durationsIn(text.slice(match.index))[0] };
    } else if (space) {
      generations[space] = parseOccupancy(before, after, capacity);
    }
  }
  return null;
}
