package lab;

import java.io.*;
import java.nio.file.*;
import org.apache.hadoop.hive.cli.*;
import org.apache.hadoop.hive.common.io.SessionStream;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.session.SessionState;

/**
 * Hive's command line, kept running since it takes longer to start than a sample takes to run. Usage: REQUEST_FILE.
 * The request names a folder. Its script.sql runs in a new session, and the request is then deleted.
 */
public final class HiveClient {
  public static void main(String[] args) throws Exception {
    for (Path request = Paths.get(args[0]); ; Thread.sleep(100)) {
      if (!Files.exists(request)) continue;
      run(new File(Files.readAllLines(request).get(0)));
      Files.delete(request);
    }
  }

  private static void run(File folder) throws IOException {
    try (SessionStream console = new SessionStream(new FileOutputStream(new File(folder, "console.txt")), true, "UTF-8")) {
      CliSessionState session = new CliSessionState(new HiveConf(SessionState.class));
      session.out = session.err = session.info = console;
      try {
        SessionState.start(session);
        new CliDriver().processFile(new File(folder, "script.sql").getPath());
      } catch (Throwable failure) {
        failure.printStackTrace();
      } finally {
        session.close();
      }
    }
  }
}
