package lab;

import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.util.GenericOptionsParser;

/** Submits the job that an XML file describes, and waits for it. Usage: JOB_XML [-D name=value]... */
public final class Submit {
  public static void main(String[] args) throws Exception {
    JobConf conf = new JobConf(new Path(args[0]));
    new GenericOptionsParser(conf, java.util.Arrays.copyOfRange(args, 1, args.length));
    System.exit(Job.getInstance(conf).waitForCompletion(true) ? 0 : 1);
  }
}
