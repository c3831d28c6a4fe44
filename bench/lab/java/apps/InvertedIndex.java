package apps;

import java.io.*;
import java.util.*;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;

/** An inverted index with one line a document. Long posting lists are written in blocks. */
public final class InvertedIndex {
  public static class Terms extends Mapper<LongWritable, Text, Text, Text> {
    static { lab.Peaks.install(); }

    @Override protected void map(LongWritable document, Text line, Context out) throws IOException, InterruptedException {
      Map<String, Integer> counts = new HashMap<>();
      for (String term : line.toString().split(" ")) if (term.length() > 6) counts.merge(term, 1, Integer::sum);
      for (Map.Entry<String, Integer> term : counts.entrySet())
        out.write(new Text(term.getKey()), new Text(document.get() + ":" + term.getValue()));
    }
  }

  public static class Postings extends Reducer<Text, Text, Text, Text> {
    static { lab.Peaks.install(); }

    @Override protected void reduce(Text term, Iterable<Text> postings, Context out) throws IOException, InterruptedException {
      StringBuilder block = new StringBuilder();
      for (Text posting : postings) {
        if (block.length() > 32_000) {
          out.write(term, new Text(block.toString()));
          block.setLength(0);
        }
        block.append(posting).append(',');
      }
      out.write(term, new Text(block.toString()));
    }
  }
}
