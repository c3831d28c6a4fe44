// Merger joins at most `factor` segments in a pass, smallest first. Its first pass takes just enough of them to make
// every later pass a full one.

export function mergePasses(segments: f64, factor: f64): f64 {
  return segments <= 1 ? 0 : ceil((segments - 1) / (factor - 1));
}

/**
 * How many equal segments' worth is written by the passes before the last. Smallest first makes the merge a complete
 * tree, in which a segment is written once for each level above it.
 */
export function rewrittenSegments(segments: f64, factor: f64): f64 {
  if (segments <= factor) return 0;
  let levels: f64 = 0;
  let width: f64 = 1;
  while (width * factor < segments) {
    width *= factor;
    levels++;
  }
  const deepest = segments - width + ceil((segments - width) / (factor - 1));
  return (levels - 1) * segments + deepest;
}
