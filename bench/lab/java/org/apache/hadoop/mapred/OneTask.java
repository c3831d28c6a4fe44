package org.apache.hadoop.mapred;

import java.lang.reflect.Proxy;
import java.util.*;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.split.*;

/**
 * Runs one of Hadoop's own MapTask or ReduceTask in this JVM, with no cluster around it.
 * Usage: map JOB_XML INDEX FILE START LENGTH | reduce JOB_XML INDEX MAP_OUTPUT_FILE...
 */
public final class OneTask {
  static final JobID JOB = new JobID("1798000000000", 1);

  public static void main(String[] args) throws Exception {
    lab.Peaks.install();
    JobConf conf = new JobConf(new Path(args[1]));
    int index = Integer.parseInt(args[2]);
    Task task = args[0].equals("map") ? map(conf, index, args) : reduce(conf, index, args);
    task.setUser("etl");
    task.localizeConfiguration(conf);
    task.setConf(conf);
    try {
      task.run(conf, umbilical());
    } catch (Throwable t) {
      org.slf4j.LoggerFactory.getLogger("org.apache.hadoop.mapred.YarnChild").error("Error running child : ", t);
      System.exit(1);
    }
    System.exit(0);
  }

  static Task map(JobConf conf, int index, String[] args) throws Exception {
    FileSystem fs = FileSystem.getLocal(conf);
    Path file = fs.makeQualified(new Path(args[3])), folder = new Path(conf.get("mapreduce.cluster.local.dir"), "split");
    long start = Long.parseLong(args[4]), length = Long.parseLong(args[5]);
    if (conf.getUseNewMapper())
      JobSplitWriter.createSplitFiles(folder, conf, fs, new org.apache.hadoop.mapreduce.InputSplit[] {
        new org.apache.hadoop.mapreduce.lib.input.FileSplit(file, start, length, new String[0])});
    else JobSplitWriter.createSplitFiles(folder, conf, fs, new InputSplit[] {new FileSplit(file, start, length, new String[0])});
    JobSplit.TaskSplitIndex split = SplitMetaInfoReader.readSplitMetaInfo(JOB, fs, conf, folder)[0].getSplitIndex();
    return new MapTask(args[1], attempt(TaskType.MAP, index), index, split, 1);
  }

  static Task reduce(JobConf conf, int index, String[] args) {
    int maps = args.length - 3;
    ReduceTask task = new ReduceTask(args[1], attempt(TaskType.REDUCE, index), index, maps, 1);
    Map<TaskAttemptID, MapOutputFile> outputs = new HashMap<>();
    for (int m = 0; m < maps; m++) {
      Path file = new Path(args[3 + m]);
      outputs.put(attempt(TaskType.MAP, m), new MROutputFiles() {
        @Override public Path getOutputFile() { return file; }
      });
    }
    task.setLocalMapFiles(outputs);
    conf.setNumMapTasks(maps);
    return task;
  }

  static TaskAttemptID attempt(TaskType type, int index) {
    return new TaskAttemptID(new TaskID(JOB, type, index), 0);
  }

  /** Stands for the ApplicationMaster: it agrees to everything. */
  static TaskUmbilicalProtocol umbilical() {
    return (TaskUmbilicalProtocol) Proxy.newProxyInstance(OneTask.class.getClassLoader(),
        new Class<?>[] {TaskUmbilicalProtocol.class}, (self, method, args) -> {
          if (method.getReturnType() == boolean.class) return true;
          if (method.getReturnType() == MapTaskCompletionEventsUpdate.class)
            return new MapTaskCompletionEventsUpdate(TaskCompletionEvent.EMPTY_ARRAY, false);
          if (method.getReturnType() != AMFeedback.class) return null;
          AMFeedback feedback = new AMFeedback();
          feedback.setTaskFound(true);
          return feedback;
        });
  }
}
