package apps;

import java.io.IOException;
import java.util.TreeSet;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;

/** Apriori's join: sets of k items that differ only in the last give sets of k + 1, here each with the next. */
public final class SelfJoin {
  public static class Prefixes extends Mapper<LongWritable, Text, Text, Text> {
    static { lab.Peaks.install(); }
    private final Text prefix = new Text(), last = new Text();

    @Override protected void map(LongWritable offset, Text line, Context out) throws IOException, InterruptedException {
      String items = line.toString();
      int comma = items.lastIndexOf(',');
      prefix.set(items.substring(0, comma));
      last.set(items.substring(comma + 1));
      out.write(prefix, last);
    }
  }

  public static class Pairs extends Reducer<Text, Text, Text, Text> {
    static { lab.Peaks.install(); }

    @Override protected void reduce(Text prefix, Iterable<Text> lasts, Context out) throws IOException, InterruptedException {
      TreeSet<String> items = new TreeSet<>();
      for (Text last : lasts) items.add(last.toString());
      String before = items.pollFirst();
      for (String item : items) {
        out.write(prefix, new Text(before + "," + item));
        before = item;
      }
    }
  }
}
