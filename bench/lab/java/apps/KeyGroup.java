package apps;

import java.io.*;
import java.util.*;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;

/** Finds the median visit of each page, for which the reducer keeps the page's whole group. */
public final class KeyGroup {
  public static class ByPage extends Mapper<LongWritable, Text, Text, Text> {
    static { lab.Peaks.install(); }

    @Override protected void map(LongWritable offset, Text line, Context out) throws IOException, InterruptedException {
      String visit = line.toString();
      int start = visit.indexOf('|') + 1, end = visit.indexOf('|', start);
      out.write(new Text(visit.substring(start, end)), new Text(visit.substring(end + 1) + "|" + visit.substring(0, start - 1)));
    }
  }

  public static class Median extends Reducer<Text, Text, Text, Text> {
    static { lab.Peaks.install(); }

    @Override protected void reduce(Text page, Iterable<Text> visits, Context out) throws IOException, InterruptedException {
      List<String> group = new ArrayList<>();
      for (Text visit : visits) group.add(visit.toString());
      Collections.sort(group);
      out.write(page, new Text(group.get(group.size() / 2)));
    }
  }
}
