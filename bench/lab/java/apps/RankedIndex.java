package apps;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;

/** From each word's count in each document, ranks a word's documents. The reducer keeps the word's whole list. */
public final class RankedIndex {
  public static class ByWord extends Mapper<LongWritable, Text, Text, Text> {
    static { lab.Peaks.install(); }

    @Override protected void map(LongWritable offset, Text line, Context out) throws IOException, InterruptedException {
      String[] fields = line.toString().split("\t", 2);
      out.write(new Text(fields[0]), new Text(fields[1]));
    }
  }

  static final class Posting {
    final String document;
    final int count;

    Posting(String text) {
      int tab = text.indexOf('\t');
      document = text.substring(0, tab);
      count = Integer.parseInt(text.substring(tab + 1));
    }
  }

  public static class Ranks extends Reducer<Text, Text, Text, Text> {
    static { lab.Peaks.install(); }

    @Override protected void reduce(Text word, Iterable<Text> texts, Context out) throws IOException, InterruptedException {
      List<Posting> postings = new ArrayList<>();
      for (Text text : texts) postings.add(new Posting(text.toString()));
      postings.sort((a, b) -> b.count - a.count);
      for (Posting posting : postings) out.write(word, new Text(posting.count + "\t" + posting.document));
    }
  }
}
