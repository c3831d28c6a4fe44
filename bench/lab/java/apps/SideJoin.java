package apps;

import java.io.*;
import java.util.*;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;

/** Joins visits to a table of pages that each mapper loads at set-up, then counts the visits to each topic. */
public final class SideJoin {
  public static class Join extends Mapper<LongWritable, Text, Text, Text> {
    static { lab.Peaks.install(); }
    private final Map<String, String> topics = new HashMap<>();

    @Override protected void setup(Context context) throws IOException {
      try (BufferedReader pages = new BufferedReader(new FileReader(context.getConfiguration().get("lab.pages")))) {
        for (String line; (line = pages.readLine()) != null; ) {
          String[] fields = line.split("\t");
          topics.put(fields[0], fields[1]);
        }
      }
    }

    @Override protected void map(LongWritable offset, Text line, Context out) throws IOException, InterruptedException {
      String[] fields = line.toString().split("\\|");
      out.write(new Text(topics.get(fields[1])), new Text(fields[0] + "|" + fields[2] + "|" + fields[3] + "|" + fields[5]));
    }
  }

  public static class Count extends Reducer<Text, Text, Text, Text> {
    static { lab.Peaks.install(); }

    @Override protected void reduce(Text topic, Iterable<Text> visits, Context out) throws IOException, InterruptedException {
      Map<String, Integer> byCountry = new TreeMap<>();
      for (Text visit : visits) byCountry.merge(visit.toString().split("\\|")[3], 1, Integer::sum);
      out.write(topic, new Text(byCountry.toString()));
    }
  }
}
