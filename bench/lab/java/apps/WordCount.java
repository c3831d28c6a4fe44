package apps;

import java.io.*;
import java.util.*;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;

/** Word count; the reducer is its combiner too. */
public final class WordCount {
  public static class Words extends Mapper<LongWritable, Text, Text, IntWritable> {
    static { lab.Peaks.install(); }
    private final Text word = new Text();
    private final IntWritable one = new IntWritable(1);

    @Override protected void map(LongWritable offset, Text line, Context out) throws IOException, InterruptedException {
      for (StringTokenizer words = new StringTokenizer(line.toString()); words.hasMoreTokens(); ) {
        word.set(words.nextToken());
        out.write(word, one);
      }
    }
  }

  public static class Sum extends Reducer<Text, IntWritable, Text, IntWritable> {
    static { lab.Peaks.install(); }
    private final IntWritable total = new IntWritable();

    @Override protected void reduce(Text word, Iterable<IntWritable> counts, Context out) throws IOException, InterruptedException {
      int sum = 0;
      for (IntWritable count : counts) sum += count.get();
      total.set(sum);
      out.write(word, total);
    }
  }
}
