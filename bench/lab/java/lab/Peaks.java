package lab;

import java.io.IOException;
import java.lang.management.*;
import java.nio.file.*;

/** Writes the JVM's own record of its peaks to peaks.tsv as a task ends. It is ground truth, never a sample's evidence. */
public final class Peaks {
  static final int CRAWL_EXIT = 97;
  private static final int WINDOW_MS = 8000;
  private static boolean installed;
  /** Freed before writing, so that a full heap does not lose the record. */
  private static byte[] reserve = new byte[200_000];

  /** As a Java agent, it watches programs that know nothing of the lab. */
  public static void premain(String options) {
    install();
  }

  public static synchronized void install() {
    String folder = System.getProperty("yarn.app.container.log.dir");
    // A provoked failure must end as it would for a user.
    if (installed || folder == null || System.getenv("LAB_UNWATCHED") != null) return;
    installed = true;
    Runtime.getRuntime().addShutdownHook(new Thread(() -> write(folder, false)));
    Thread watch = new Thread(() -> endWhenCrawling(folder), "crawl watch");
    watch.setDaemon(true);
    watch.start();
  }

  /** A task that spends 80% of eight seconds collecting would otherwise hold the machine for many minutes. */
  private static void endWhenCrawling(String folder) {
    GarbageCollectorMXBean[] beans = ManagementFactory.getGarbageCollectorMXBeans().toArray(new GarbageCollectorMXBean[0]);
    for (long before = gcMs(beans); ; ) {
      long start = System.nanoTime();
      try {
        Thread.sleep(WINDOW_MS);
      } catch (InterruptedException e) {
        return;
      }
      long now = gcMs(beans);
      if (now - before > 0.8 * (System.nanoTime() - start) / 1e6) {
        try {
          write(folder, true);
        } finally {
          Runtime.getRuntime().halt(CRAWL_EXIT);
        }
      }
      before = now;
    }
  }

  private static long gcMs(GarbageCollectorMXBean[] beans) {
    long sum = 0;
    for (GarbageCollectorMXBean bean : beans) sum += bean.getCollectionTime();
    return sum;
  }

  private static synchronized void write(String folder, boolean crawled) {
    reserve = null;
    StringBuilder out = new StringBuilder("crawled\t" + (crawled ? 1 : 0) + "\n");
    out.append("heapAtExit\t").append(Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory()).append('\n');
    out.append("uptimeMs\t").append(ManagementFactory.getRuntimeMXBean().getUptime()).append('\n');
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans())
      if (pool.getType() == MemoryType.HEAP) out.append(pool.getName()).append('\t').append(pool.getPeakUsage().getUsed()).append('\n');
    try {
      for (String line : Files.readAllLines(Paths.get("/proc/self/status")))
        if (line.startsWith("VmHWM") || line.startsWith("VmPeak") || line.startsWith("VmSize")) {
          String[] parts = line.split("[:\\s]+");
          out.append(parts[0]).append('\t').append(Long.parseLong(parts[1]) * 1024).append('\n');
        }
      Files.write(Paths.get(folder, "peaks.tsv"), out.toString().getBytes());
    } catch (IOException e) {
      e.printStackTrace();
    }
  }
}
