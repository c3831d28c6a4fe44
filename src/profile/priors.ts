// What a task is taken to do where its sample does not show it. The figures are typical of Hadoop 3.4's own classes.

/** Hadoop's own live objects, apart from its buffers. */
export const FRAMEWORK_MB = 13;

/** What a task allocates whatever its input, mostly in opening jars and parsing XML. JDK 9's strings take less. */
export function startupMB(jdk: number | null, underYarn: boolean): number {
  return (jdk !== null && jdk > 8 ? 66 : 85) * (underYarn ? 1.55 : 1);
}

/** The part of that which comes after the sort buffer or the shuffle has begun. */
export const LATE_STARTUP_MB = 18;

/** On JDK 8, YarnChild's classes pass MetaspaceSize. Later JDKs map the JDK's own from a shared archive. */
export function startupCollects(jdk: number | null, underYarn: boolean): boolean {
  return underYarn && (jdk ?? 8) <= 8;
}

/**
 * Under Serial and Parallel, a thread's first TLAB is 2% of eden, and it counts as used though it is hardly touched.
 * These are the shares of eden that go to the threads of a starting task, and to the shutdown hooks.
 */
export const START_WASTE = { map: 0.26, reduce: 0.33 };
export const EXIT_WASTE = 0.15;

/** Text is decoded into strings and cut into more strings, and most code makes an object or two for each record. */
export function garbageMB(kind: "map" | "reduce", bytes: number, records: number): number {
  return ((kind === "map" ? 12 : 4) * bytes + 60 * records) / 2 ** 20;
}

/** Start-up and the JIT's escape analysis move a task's garbage by this much from run to run. */
export const GARBAGE_NOISE_MB = 25;

/** What an output format makes of one record on its way to the file. */
export const WRITE_GARBAGE_BYTES = 130;

export const PRESSURE_MB = 4;

/**
 * Live bytes for each serialized byte of a record that is kept as a string in a sorted set: two bytes a character up to
 * JDK 8 and one after, with the string's two headers, their padding and a tree node.
 */
export function keptBytesPerByte(jdk: number | null, recordBytes: number): number {
  return (jdk !== null && jdk > 8 ? 1 : 2) + 88 / Math.max(8, recordBytes);
}

/** Of all that code allocates while it gathers a key's values, the share that it keeps. */
export const KEPT_SHARE_OF_GARBAGE = 1 / 3;

/** Resident memory that YarnChild's RPC client and metrics add outside the heap. */
export const YARN_CHILD_MB = 15;

/** Address space beyond the heap: 1 GB of class space, the code cache, stacks and four malloc arenas. */
export const RESERVED_MB = 1650;
