package apps;

import java.io.*;
import java.util.*;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapred.*;

/** Revenue by visitor, on the old API, whose combiner also runs in the reducer's in-memory merges. */
public final class Aggregate {
  public static class Revenue extends MapReduceBase implements Mapper<LongWritable, Text, Text, DoubleWritable> {
    static { lab.Peaks.install(); }

    @Override public void map(LongWritable offset, Text line, OutputCollector<Text, DoubleWritable> out, Reporter reporter) throws IOException {
      String[] fields = line.toString().split("\\|");
      out.collect(new Text(fields[0]), new DoubleWritable(Double.parseDouble(fields[3])));
    }
  }

  public static class Sum extends MapReduceBase implements Reducer<Text, DoubleWritable, Text, DoubleWritable> {
    static { lab.Peaks.install(); }

    @Override public void reduce(Text visitor, Iterator<DoubleWritable> amounts, OutputCollector<Text, DoubleWritable> out, Reporter reporter) throws IOException {
      double sum = 0;
      while (amounts.hasNext()) sum += amounts.next().get();
      out.collect(visitor, new DoubleWritable(sum));
    }
  }
}
