package io.github.rbacapply.cluster;

import com.google.common.collect.Comparators;
import io.github.rbacapply.Internal;
import io.github.rbacapply.merge.Reason;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Counts the failures of one piece of work, and waits between its attempts. */
@Internal
public final class Retries {
  /** Losing a race means that someone else made progress, so it is worth many more tries. */
  private static final int CONTENTION_FACTOR = 8;

  private final int allowedOutages;
  private final ServerHealth health;
  private final Supplier<Duration> timeLeft;
  private int failures;
  private int outages;
  private long answersAtFirstOutage;

  Retries(int allowedOutages, ServerHealth health, Supplier<Duration> timeLeft) {
    this.allowedOutages = allowedOutages;
    this.health = health;
    this.timeLeft = timeLeft;
  }

  /** Waits and returns true if the work is worth another attempt, or else returns false at once. */
  public boolean awaitNextAttempt(RequestFailed failed) {
    failures++;
    if (failed.is(Reason.UNAVAILABLE) && outages++ == 0) {
      answersAtFirstOutage = health.answers();
    }
    if (isWorthRetrying(failed)) {
      sleep(Comparators.min(failed.retryAfter().plus(backOff(failed)), timeLeft.get()));
      return true;
    }
    boolean silent =
        outages >= Math.max(2, allowedOutages) && health.answers() == answersAtFirstOutage;
    health.gaveUp(failed, silent);
    return false;
  }

  private boolean isWorthRetrying(RequestFailed failed) {
    return (failed.is(Reason.CONTENDED) || failed.is(Reason.UNAVAILABLE))
        && !failed.isExpiredToken()
        && outages < allowedOutages
        && failures < allowedOutages * CONTENTION_FACTOR
        && !health.isDown()
        && timeLeft.get().minus(failed.retryAfter()).toMillis() > 0;
  }

  private Duration backOff(RequestFailed failed) {
    long ceiling =
        failed.is(Reason.CONTENDED)
            ? Math.min(400, 5L << Math.min(failures, 10))
            : Math.min(5_000, 50L << Math.min(outages, 10));
    return Duration.ofMillis(ThreadLocalRandom.current().nextLong(ceiling / 2, ceiling + 1));
  }

  /** An interrupt ends the wait and stays set, so that the next request reports it. */
  static void sleep(Duration duration) {
    try {
      TimeUnit.MILLISECONDS.sleep(duration.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
