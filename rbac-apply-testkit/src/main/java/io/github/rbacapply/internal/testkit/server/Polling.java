package io.github.rbacapply.internal.testkit.server;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;

/** Waits for something that sends no signal. */
public final class Polling {
  private Polling() {}

  /** Waits as {@link #until} does, and throws an unchecked exception. */
  public static void untilOrThrow(Duration limit, Supplier<Optional<String>> pending) {
    try {
      until(limit, pending);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  /** Asks until nothing is {@code pending}, or throws with what was pending last. */
  static void until(Duration limit, Supplier<Optional<String>> pending) throws IOException {
    long deadline = System.nanoTime() + limit.toNanos();
    for (Optional<String> reason = pending.get(); reason.isPresent(); reason = pending.get()) {
      if (System.nanoTime() - deadline > 0) {
        throw new IOException("Gave up after " + limit.toSeconds() + " s: " + reason.get());
      }
      try {
        Thread.sleep(100);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("Interrupted while waiting: " + reason.get());
      }
    }
  }
}
