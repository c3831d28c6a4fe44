package apps;

import java.nio.ByteBuffer;
import java.util.*;

/** Word counts that go wrong outside the heap. */
public final class Faulty {
  /** Keeps 192 MB of direct buffers, as a codec does for each of many open files. */
  public static class Buffers extends WordCount.Words {
    private final List<ByteBuffer> buffers = new ArrayList<>();

    @Override protected void setup(Context context) throws InterruptedException {
      for (int i = 0; i < 192; i++) buffers.add(ByteBuffer.allocateDirect(1 << 20));
      // The NodeManager looks every three seconds.
      Thread.sleep(4000);
    }
  }

  /** Reports no progress for a while. */
  public static class Stalls extends WordCount.Words {
    @Override protected void setup(Context context) throws InterruptedException {
      Thread.sleep(20000);
    }
  }
}
