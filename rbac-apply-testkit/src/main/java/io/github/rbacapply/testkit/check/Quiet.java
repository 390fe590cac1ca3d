package io.github.rbacapply.testkit.check;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Decides when an operator has finished a step. Silence alone does not show that: on a busy
 * machine, a JVM can spend many seconds loading classes between two requests.
 */
final class Quiet {
  /** An operator that is silent but visibly not done gets this many times the usual wait. */
  private static final int MOST_WAITS = 6;

  private record Reading(long time, Duration cpu, long requests) {}

  private final Duration wait;
  private final Running operator;
  private @Nullable Reading reading;

  Quiet(Duration wait, Running operator) {
    this.wait = wait;
    this.operator = operator;
  }

  /** Returns whether it has been quiet for long enough, given that the state is as expected. */
  boolean isShort() {
    return lasts(wait.dividedBy(20));
  }

  /** Returns whether it has been quiet for so long that no more will come. Ask often. */
  boolean isFinal() {
    Duration half = wait.dividedBy(2);
    if (operator.gate.quiet().compareTo(half) < 0) {
      reading = null;
    } else if (reading == null) {
      reading = read();
    } else if (System.nanoTime() - reading.time() >= half.toNanos() && lasts(wait)) {
      Reading before = reading;
      reading = read();
      // Even one of many processes that want the CPU gets a twentieth of the time.
      boolean computing =
          reading.requests() == before.requests()
              && reading.cpu().minus(before.cpu()).toNanos()
                  > (reading.time() - before.time()) / 20;
      return !(computing || operator.gate.isElecting()) || lasts(wait.multipliedBy(MOST_WAITS));
    }
    return false;
  }

  void pause() {
    Uninterruptibles.sleepUninterruptibly(
        Math.max(50, wait.toMillis() / 40), TimeUnit.MILLISECONDS);
  }

  private boolean lasts(Duration time) {
    return !operator.gate.isBusy() && operator.gate.quiet().compareTo(time) >= 0;
  }

  private Reading read() {
    return new Reading(System.nanoTime(), operator.cpuTime(), operator.gate.requests());
  }
}
