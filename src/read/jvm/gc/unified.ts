// The pauses in a unified GC log (JDK 9 and later). A pause's lines share a number, `GC(7)`, and its summary is last.

import { decimal, sizeBytes } from "../../io/numbers.ts";
import type { GcEvent, GcKind } from "../types.ts";
import type { GcLine } from "./decorators.ts";
import { causeIn, makeEvent, SIZE, type Occupancy, type Pause, type Spaces } from "./event.ts";

/** Counts of G1 regions before and after a pause, and the number allowed next. */
type RegionCounts = [before: number, after: number, next: number | null];

interface OpenPause {
  start?: GcLine;
  spaces: Omit<Spaces, "heap">;
  regions: Map<string, RegionCounts>;
}

interface FinishedPause extends OpenPause {
  pause: Pause;
  heap: Occupancy;
}

/** `Pause Young (Normal) (G1 Evacuation Pause) 24M->4M(256M) 3.512ms` */
const SUMMARY = new RegExp(String.raw`^(Pause .{1,200}?) (${SIZE})->(${SIZE})\((${SIZE})\) (\d+[.,]\d+)ms`);
/** `DefNew: 69952K(78656K)->5120K(78656K) Eden: 69952K(69952K)->0K(69952K) From: 0K(8704K)->5120K(8704K)` */
const SPACE = new RegExp(String.raw`(?:^| )(\w{1,12}): (${SIZE})(?:\(${SIZE}\))?->(${SIZE})\((${SIZE})\)`, "g");
/** `Eden regions: 12->0(20)` */
const REGIONS = /^(\w+) regions: (\d+)->(\d+)(?:\((\d+)\))?/;
const SPACE_NAMES = new Map<string | undefined, keyof OpenPause["spaces"]>([
  ["PSYoungGen", "young"],
  ["DefNew", "young"],
  ["ParNew", "young"],
  ["ParOldGen", "old"],
  ["PSOldGen", "old"],
  ["Tenured", "old"],
  ["CMS", "old"],
  ["Eden", "eden"],
  ["From", "survivor"],
]);

export class UnifiedEvents {
  private readonly open = new Map<string, OpenPause>();
  private readonly finished: FinishedPause[] = [];

  add(line: GcLine): void {
    const [, number, message] = /^GC\((\d+)\) (.*)/.exec(line.message) ?? [];
    if (number === undefined || message === undefined) return;
    const open: OpenPause = this.open.get(number) ?? { spaces: {}, regions: new Map() };
    this.open.set(number, open);

    const summary = SUMMARY.exec(message);
    const regions = REGIONS.exec(message);
    if (summary) {
      this.open.delete(number);
      this.finish(open, line, summary);
    } else if (regions) {
      const [, name = "", before, after, next] = regions;
      open.regions.set(name, [Number(before), Number(after), next === undefined ? null : Number(next)]);
    } else if (message.startsWith("Pause ")) {
      open.start = line;
    } else {
      for (const [, name, before, after, capacity] of message.matchAll(SPACE)) {
        const space = SPACE_NAMES.get(name);
        if (space) open.spaces[space] = parseOccupancy(before, after, capacity);
      }
    }
  }

  /** For a log with no header: the power of two that makes the fullest pause's regions hold its heap. */
  impliedRegionBytes(): number | null {
    let fullest = { regions: 0, bytes: 0 };
    for (const { regions, heap } of this.finished) {
      const count = [...regions.values()].reduce((sum, [before]) => sum + before, 0);
      if (count > fullest.regions) fullest = { regions: count, bytes: heap.beforeBytes };
    }
    return fullest.regions > 0 ? 2 ** Math.max(20, Math.round(Math.log2(fullest.bytes / fullest.regions))) : null;
  }

  events(regionBytes: number | null): GcEvent[] {
    return this.finished.map(({ pause, heap, spaces, regions }) => {
      const inBytes = (name: string): Occupancy | undefined => {
        const counts = regions.get(name);
        if (!counts || regionBytes === null) return undefined;
        const [before, after, next] = counts;
        const capacityBytes = next === null ? null : next * regionBytes;
        return { beforeBytes: before * regionBytes, afterBytes: after * regionBytes, capacityBytes };
      };
      const g1 = { eden: inBytes("Eden"), survivor: inBytes("Survivor"), humongous: inBytes("Humongous") };
      return makeEvent(pause, { ...g1, ...spaces, heap });
    });
  }

  private finish(open: OpenPause, end: GcLine, [, title = "", before, after, capacity, ms = ""]: string[]): void {
    const kind = classifyPause(title);
    if (!kind) return;
    const pauseSeconds = decimal(ms) / 1000;
    const { uptimeSeconds, wallMs } = open.start ?? {
      uptimeSeconds: end.uptimeSeconds === null ? null : Math.max(0, end.uptimeSeconds - pauseSeconds),
      wallMs: end.wallMs === null ? null : Math.round(end.wallMs - pauseSeconds * 1000),
    };
    const pause = { kind, uptimeSeconds, wallMs, cause: causeIn(title), pauseSeconds };
    this.finished.push({ ...open, pause, heap: parseOccupancy(before, after, capacity) });
  }
}

function classifyPause(title: string): GcKind | null {
  if (/^Pause (?:Mixed|Young \(Mixed\))/.test(title)) return "mixed";
  // G1's initial mark in JDK 9 and 10 is a young collection and names its cause. That of CMS collects nothing.
  if (/^Pause (?:Young|Initial Mark \()/.test(title)) return "young";
  if (title.startsWith("Pause Full")) return "full";
  if (title.startsWith("Pause Remark")) return "remark";
  return title.startsWith("Pause Cleanup") ? "cleanup" : null;
}

function parseOccupancy(before = "", after = "", capacity = ""): Occupancy {
  return { beforeBytes: sizeBytes(before), afterBytes: sizeBytes(after), capacityBytes: sizeBytes(capacity) };
}
