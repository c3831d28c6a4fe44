package apps;

import java.io.IOException;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;

/** Counts each run of three words in each document, where a document is one megabyte of the input. */
public final class SequenceCount extends Mapper<LongWritable, Text, Text, IntWritable> {
  static { lab.Peaks.install(); }
  private final IntWritable one = new IntWritable(1);

  @Override protected void map(LongWritable offset, Text line, Context out) throws IOException, InterruptedException {
    String[] words = line.toString().split(" ");
    String document = String.valueOf(1000 + (offset.get() >> 20));
    for (int i = 2; i < words.length; i++) out.write(new Text(words[i - 2] + "|" + words[i - 1] + "|" + words[i] + "|" + document), one);
  }
}
