// The dimensions of a sweep.

/** Bits for the steps in which a vertex is evaluated, in their order. */
export enum Stage {
  /** Its tasks and their input. */
  volumes = 1,
  /** Its container, its heap's geometry, and what the allocator grants its input and its output from that heap. */
  jvm = 2,
  /** The spills and merges of its output, in the buffer that was granted. */
  buffers = 4,
  /** What its worst task's heap has to carry. */
  load = 8,
  /** The collector's run, which takes four rows at a time and reads these fields once for all four. */
  simulation = 16,
}

/** One dimension, as i32. Its values are f64, and each goes to every one of its targets, which are places in a graph. */
export enum Axis {
  /** The `Stage` bits of its targets. */
  stages,
  length,
  valuesPointer,
  targets,
  targetsPointer,
  COUNT,
}

/** A sweep's graphs, as i32. They come in groups, and each group is run through by one list of choices among its graphs. */
export enum Graphs {
  /** A pointer to each graph, group after group. */
  pointersPointer,
  groupSize,
  choices,
  choicesPointer,
  COUNT,
}

/** In place of the cost that a sweep's rows must be under. */
export const EVERY_ROW = -1;
/** The most configurations in one call. */
export const BATCH = 8192;
export const MAX_AXES = 32;
