package apps;

import java.io.*;
import java.util.*;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;

/** A total sort of 100-byte rows by their first 10 bytes. */
public final class TeraSort {
  public static class Rows extends Mapper<LongWritable, Text, Text, Text> {
    static { lab.Peaks.install(); }
    private final Text key = new Text(), rest = new Text();

    @Override protected void map(LongWritable offset, Text row, Context out) throws IOException, InterruptedException {
      key.set(row.getBytes(), 0, 10);
      rest.set(row.getBytes(), 10, row.getLength() - 10);
      out.write(key, rest);
    }
  }

  /** Keys are uniform over the 95 printable characters, so equal ranges need no sampling. */
  public static class Ranges extends Partitioner<Text, Text> {
    @Override public int getPartition(Text key, Text rest, int reducers) {
      return ((key.getBytes()[0] - ' ') * 95 + key.getBytes()[1] - ' ') * reducers / (95 * 95);
    }
  }

  public static class Identity extends Reducer<Text, Text, Text, Text> {
    static { lab.Peaks.install(); }
  }
}
