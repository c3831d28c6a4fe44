// What a task is taken to do where its sample does not show it. The figures are typical of Hadoop 3.4's own classes.

/** Hadoop's own live objects, apart from its buffers. */
export const FRAMEWORK_MB = 13;

/** What a task JVM allocates before its first record, mostly in opening jars and parsing XML. JDK 9 halved it. */
export function startupMB(jdk: number | null, underYarn: boolean): number {
  return (jdk !== null && jdk > 8 ? 60 : 135) * (underYarn ? 1.5 : 1);
}

/** Text is decoded into strings and cut into more strings, and most code makes an object or two for each record. */
export function garbageMB(bytes: number, records: number): number {
  return (5 * bytes + 60 * records) / 2 ** 20;
}

export const PRESSURE_MB = 4;

/** Live bytes for each serialized byte of a record that is kept as Java strings in a collection. */
export const KEPT_BYTES_PER_BYTE = 3;

/** Resident memory outside the heap: metaspace, compiled code, thread stacks and malloc arenas. */
export function nonHeapMB(underYarn: boolean): number {
  return underYarn ? 85 : 65;
}

/** Address space beyond the heap: 1 GB of class space, the code cache, stacks and four malloc arenas. */
export const RESERVED_MB = 1650;
