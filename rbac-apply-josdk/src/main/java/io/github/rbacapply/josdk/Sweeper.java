package io.github.rbacapply.josdk;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Runs a sweep soon after an owner is seen to have no resource, and again until one succeeds. */
final class Sweeper {
  private static final Duration SOON = Duration.ofSeconds(1);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);

  private final BooleanSupplier isLeading;
  private final BooleanSupplier sweep;

  private @Nullable ScheduledExecutorService thread;
  private boolean due;

  /** {@code sweep} returns whether it succeeded. */
  Sweeper(BooleanSupplier isLeading, BooleanSupplier sweep) {
    this.isLeading = isLeading;
    this.sweep = sweep;
  }

  synchronized void start() {
    due = false;
    thread =
        Executors.newSingleThreadScheduledExecutor(
            new ThreadFactoryBuilder().setDaemon(true).setNameFormat("rbac-apply-sweep").build());
  }

  synchronized void stop() {
    requireNonNull(thread).shutdownNow();
    thread = null;
  }

  void sweepSoon() {
    schedule(SOON);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The task handles its own failures.
  private synchronized void schedule(Duration pause) {
    if (thread != null && !due) {
      due = true;
      thread.schedule(() -> run(pause), pause.toMillis(), TimeUnit.MILLISECONDS);
    }
  }

  private void run(Duration pause) {
    synchronized (this) {
      due = false;
    }
    if (!isLeading.getAsBoolean()) {
      schedule(SOON);
    } else if (!succeeds()) {
      schedule(Comparators.min(pause.multipliedBy(2), LONGEST_PAUSE));
    }
  }

  private boolean succeeds() {
    try {
      return sweep.getAsBoolean(); // The applier logs its failures.
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(RbacDependent.class)
          .warn("The sweep failed and will be tried again", e);
      return false;
    }
  }
}
