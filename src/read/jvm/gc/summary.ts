// The `Heap` block that every JDK prints as it exits.

import { sizeBytes } from "../../io/numbers.ts";
import type { HeapSummary } from "../types.ts";
import { SIZE } from "./event.ts";

interface Use {
  usedBytes: number;
  capacityBytes: number;
}

/** `PSYoungGen      total 76288K, used 41234K [0x00000000eef00000, …` */
const YOUNG = "PSYoungGen|def new generation|par new generation|DefNew";
/** `ParOldGen       total 175104K, used 102408K [0x00000000ccc00000, …` */
const OLD = "ParOldGen|PSOldGen|tenured generation|concurrent mark-sweep generation|Tenured";
/** `PSPermGen       total 21504K, used 18211K [0x00000000c7a00000, …` */
const PERMANENT = "PSPermGen|compacting perm gen|concurrent-mark-sweep perm gen";

/** `block` is the text below the word `Heap`, without decorators. Null if it stops before the old generation. */
export function readHeapSummary(block: string, uptimeSeconds: number | null): HeapSummary | null {
  const g1 = use(block, "garbage-first heap");
  const young = use(block, YOUNG);
  const old = use(block, OLD);
  const heap = g1 ?? (young && old && sum(young, old));
  if (!heap) return null;

  const eden = edenUse(block);
  const [g1YoungBytes, g1SurvivorBytes] = sizesIn(block, String.raw`young \((${SIZE})\), \d+ survivors \((${SIZE})\)`);
  const [metaspaceUsed, metaspaceCommitted] = sizesIn(
    block,
    String.raw`Metaspace +used (${SIZE}),(?: capacity ${SIZE},)? committed (${SIZE})`,
  );
  const permanent = use(block, PERMANENT);
  // G1 counts whole regions, and the last eden region is only partly filled.
  const youngUsedBytes =
    young?.usedBytes ?? (g1YoungBytes === undefined ? null : Math.min(g1YoungBytes, heap.usedBytes));
  const g1EdenBytes = youngUsedBytes === null || !g1 ? null : Math.max(0, youngUsedBytes - (g1SurvivorBytes ?? 0));
  return {
    uptimeSeconds,
    youngUsedBytes,
    youngCapacityBytes: young?.capacityBytes ?? null,
    edenUsedBytes: eden?.usedBytes ?? g1EdenBytes,
    edenCapacityBytes: eden?.capacityBytes ?? null,
    oldUsedBytes: youngUsedBytes === null ? null : heap.usedBytes - youngUsedBytes,
    oldCapacityBytes: old?.capacityBytes ?? null,
    heapUsedBytes: heap.usedBytes,
    heapCapacityBytes: heap.capacityBytes,
    metaspaceUsedBytes: metaspaceUsed ?? permanent?.usedBytes ?? null,
    metaspaceCommittedBytes: metaspaceCommitted ?? permanent?.capacityBytes ?? null,
  };
}

const sizesIn = (block: string, pattern: string): number[] =>
  new RegExp(pattern).exec(block)?.slice(1).map(sizeBytes) ?? [];

function use(block: string, names: string): Use | null {
  const pattern = `(?:${names}) +total (?:reserved ${SIZE}, committed )?(${SIZE}), used (${SIZE})`;
  const [capacityBytes, usedBytes] = sizesIn(block, pattern);
  return capacityBytes === undefined || usedBytes === undefined ? null : { usedBytes, capacityBytes };
}

function sum(a: Use, b: Use): Use {
  return { usedBytes: a.usedBytes + b.usedBytes, capacityBytes: a.capacityBytes + b.capacityBytes };
}

/** The percentage is in whole points; the addresses after it (bottom, top, end) give the use to the byte. */
function edenUse(block: string): Use | null {
  const match = /eden space (\d+K), +(\d+)% used(?: \[(0x[\da-f]{1,16}), ?(0x[\da-f]{1,16}),)?/.exec(block);
  if (!match) return null;
  const [, capacity = "", percent, bottom, top] = match;
  const capacityBytes = sizeBytes(capacity);
  const usedBytes = bottom && top ? Number(BigInt(top) - BigInt(bottom)) : (capacityBytes * Number(percent)) / 100;
  return { usedBytes: Math.round(usedBytes), capacityBytes };
}
