/** The suffixes of Hadoop's codecs that are no SplittableCompressionCodec. Its CompressionCodecFactory minds case. */
const UNSPLITTABLE = /\.(?:gz|deflate|snappy|lz4|zst|lzo|lzo_deflate)$/;

/** Whether FileInputFormat can cut this file into several splits. Plain text, bzip2 and container formats can be cut. */
export const isSplittable = (path: string): boolean => !UNSPLITTABLE.test(path);

/** Whether this is text in a codec, so that a stored byte holds more than one of data. */
export const isCompressed = (path: string): boolean => !isSplittable(path) || path.endsWith(".bz2");
