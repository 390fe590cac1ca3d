package io.github.rbacapply.watch;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** The least time from one of an informer's rounds to the next. It doubles while they go wrong. */
final class Pauses {
  private static final Duration SHORTEST = Duration.ofMillis(500);

  /** With its spread, this finds a server that is back within half a minute. */
  private static final Duration LONGEST = Duration.ofSeconds(20);

  /** A right that is missing for long takes a person to grant. */
  private static final Duration LONGEST_IF_FORBIDDEN = Duration.ofMinutes(1);

  private Duration pause = SHORTEST;
  private boolean wasForbidden;

  void reset() {
    pause = SHORTEST;
    wasForbidden = false;
  }

  Duration afterWatch() {
    Duration now = pause;
    pause = Comparators.min(pause.multipliedBy(2), LONGEST);
    return spread(now);
  }

  Duration afterFailure(int code) {
    boolean isForbidden = code == 403;
    if (isForbidden && !wasForbidden) {
      pause = SHORTEST; // A server that is starting refuses everyone for a moment.
    }
    wasForbidden = isForbidden;
    pause = Comparators.min(pause.multipliedBy(2), isForbidden ? LONGEST_IF_FORBIDDEN : LONGEST);
    return spread(pause);
  }

  private static Duration spread(Duration pause) {
    return pause.plusNanos(ThreadLocalRandom.current().nextLong(pause.toNanos() / 4));
  }
}
