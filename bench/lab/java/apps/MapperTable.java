package apps;

import java.io.*;
import java.util.*;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;

/** Word count that tallies in a table, which grows until the split ends. */
public final class MapperTable extends Mapper<LongWritable, Text, Text, IntWritable> {
  static { lab.Peaks.install(); }
  private final Map<String, Integer> counts = new HashMap<>();

  @Override protected void map(LongWritable offset, Text line, Context out) {
    for (String word : line.toString().split(" ")) counts.merge(word, 1, Integer::sum);
  }

  @Override protected void cleanup(Context out) throws IOException, InterruptedException {
    for (Map.Entry<String, Integer> count : counts.entrySet()) out.write(new Text(count.getKey()), new IntWritable(count.getValue()));
  }
}
