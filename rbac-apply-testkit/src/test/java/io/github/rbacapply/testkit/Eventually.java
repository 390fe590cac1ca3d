package io.github.rbacapply.testkit;

import java.util.concurrent.TimeUnit;

/** Waits for a real server's caches and controllers. */
public final class Eventually {
  private Eventually() {}

  /** An assertion that may not hold yet. */
  public interface Check {
    void run() throws Exception;
  }

  /** Repeats the check until it passes, and throws its last failure after a minute. */
  public static void eventually(Check check) throws Exception {
    long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
    for (int pause = 5; ; pause = Math.min(pause + 5, 60)) {
      try {
        check.run();
        return;
      } catch (AssertionError e) {
        if (System.nanoTime() - deadline > 0) {
          throw e;
        }
        Thread.sleep(pause);
      }
    }
  }
}
