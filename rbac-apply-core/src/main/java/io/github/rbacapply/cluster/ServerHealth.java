package io.github.rbacapply.cluster;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/** Notices during one call that the server is down, so that not every object has to find out. */
final class ServerHealth {
  /** These speak of the server as a whole, where a 500 may come from one object's webhook. */
  private static final Set<Integer> OVERLOADED = Set.of(429, 502, 503, 504);

  private static final int MOST_GIVEN_UP_IN_A_ROW = 16;

  private final AtomicLong answers = new AtomicLong();
  private final AtomicInteger givenUpInARow = new AtomicInteger();
  private final AtomicReference<Duration> retryAfter = new AtomicReference<>(Duration.ZERO);
  private volatile boolean down;

  boolean isDown() {
    return down;
  }

  /** Returns how often the server has shown that it works. */
  long answers() {
    return answers.get();
  }

  void answered(String method, int status) {
    if (status < 500 && status != 429) {
      answers.incrementAndGet();
    }
    // The read that follows a failed write shows nothing about writes.
    if (status / 100 == 2 && !method.equals("GET")) {
      succeeded();
    }
  }

  void succeeded() {
    givenUpInARow.set(0);
  }

  /** Takes a last failure; {@code silent} if no request at all got through during its attempts. */
  void gaveUp(RequestFailed failed, boolean silent) {
    int status = failed.status();
    retryAfter.accumulateAndGet(failed.retryAfter(), Comparators::max);
    if ((status == 0 && silent)
        || (OVERLOADED.contains(status)
            && givenUpInARow.incrementAndGet() >= MOST_GIVEN_UP_IN_A_ROW)) {
      down = true;
    }
  }

  void giveUpFor(Duration wait) {
    retryAfter.accumulateAndGet(wait, Comparators::max);
    down = true;
  }

  Duration retryAfter() {
    return requireNonNull(retryAfter.get());
  }
}
