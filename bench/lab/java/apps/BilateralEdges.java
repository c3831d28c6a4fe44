package apps;

import java.io.*;
import java.util.*;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;

/** Counts the pairs of users who follow each other. */
public final class BilateralEdges {
  public static class Pairs extends Mapper<LongWritable, Text, LongWritable, BooleanWritable> {
    static { lab.Peaks.install(); }
    private final LongWritable pair = new LongWritable();
    private final BooleanWritable upward = new BooleanWritable();

    @Override protected void map(LongWritable offset, Text line, Context out) throws IOException, InterruptedException {
      String edge = line.toString();
      int tab = edge.indexOf('\t');
      long from = Long.parseLong(edge.substring(0, tab)), to = Long.parseLong(edge.substring(tab + 1));
      pair.set(Math.min(from, to) << 32 | Math.max(from, to));
      upward.set(from < to);
      out.write(pair, upward);
    }
  }

  public static class Count extends Reducer<LongWritable, BooleanWritable, Text, LongWritable> {
    static { lab.Peaks.install(); }
    private long bilateral;

    @Override protected void reduce(LongWritable pair, Iterable<BooleanWritable> directions, Context out) {
      int seen = 0;
      for (BooleanWritable upward : directions) seen |= upward.get() ? 1 : 2;
      if (seen == 3) bilateral++;
    }

    @Override protected void cleanup(Context out) throws IOException, InterruptedException {
      out.write(new Text("bilateral"), new LongWritable(bilateral));
    }
  }
}
