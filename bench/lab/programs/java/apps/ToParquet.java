package apps;

import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.util.GenericOptionsParser;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleOutputFormat;
import org.apache.parquet.schema.*;

/** Rewrites visits as Parquet, in maps alone. Usage: [GENERIC OPTIONS] INPUT OUTPUT */
public final class ToParquet {
  static final MessageType VISIT = MessageTypeParser.parseMessageType("message visit {"
      + " required binary visitor (UTF8); required binary url (UTF8); required binary day (UTF8); required double revenue;"
      + " required binary agent (UTF8); required binary country (UTF8); required binary word (UTF8); required int32 seconds; }");

  public static class Rows extends Mapper<LongWritable, Text, Void, Group> {
    @Override protected void map(LongWritable offset, Text row, Context out) throws IOException, InterruptedException {
      String[] fields = row.toString().split("\\|");
      Group visit = new SimpleGroup(VISIT);
      for (int i : new int[] {0, 1, 2, 4, 5, 6}) visit.add(i, fields[i]);
      visit.add(3, Double.parseDouble(fields[3]));
      visit.add(7, Integer.parseInt(fields[7]));
      out.write(null, visit);
    }
  }

  public static void main(String[] args) throws Exception {
    GenericOptionsParser options = new GenericOptionsParser(args);
    Job job = Job.getInstance(options.getConfiguration(), "to-parquet");
    job.setMapperClass(Rows.class);
    job.setNumReduceTasks(0);
    job.setOutputFormatClass(ExampleOutputFormat.class);
    ExampleOutputFormat.setSchema(job, VISIT);
    FileInputFormat.addInputPath(job, new Path(options.getRemainingArgs()[0]));
    ExampleOutputFormat.setOutputPath(job, new Path(options.getRemainingArgs()[1]));
    System.exit(job.waitForCompletion(true) ? 0 : 1);
  }
}
