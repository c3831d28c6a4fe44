package apps;

import java.io.IOException;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;

/** Lists each vertex's neighbours in both directions, for which the reducer keeps them all in sorted sets. */
public final class AdjacencyList {
  public static class Ends extends Mapper<LongWritable, Text, Text, Text> {
    static { lab.Peaks.install(); }

    @Override protected void map(LongWritable offset, Text line, Context out) throws IOException, InterruptedException {
      String[] ends = line.toString().split("\t");
      out.write(new Text(ends[0]), new Text(">" + ends[1]));
      out.write(new Text(ends[1]), new Text("<" + ends[0]));
    }
  }

  public static class Neighbours extends Reducer<Text, Text, Text, Text> {
    static { lab.Peaks.install(); }

    @Override protected void reduce(Text vertex, Iterable<Text> edges, Context out) throws IOException, InterruptedException {
      Set<String> from = new TreeSet<>(), to = new TreeSet<>();
      for (Text edge : edges) (edge.charAt(0) == '<' ? from : to).add(edge.toString().substring(1));
      out.write(vertex, new Text(String.join(",", from) + "\t" + String.join(",", to)));
    }
  }
}
