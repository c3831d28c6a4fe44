package org.apache.pig.org.roaringbitmap;

/** Pig looks for this class only to ship its jar, which Maven Central lacks. */
public final class RoaringBitmap {}
