package io.github.rbacapply.josdk;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Runs the leader's work outside reconciles, and again with growing pauses until it succeeds. */
final class Chores {
  static final Duration SOON = Duration.ofSeconds(1);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);
  private static final int THREADS = 10;

  private final BooleanSupplier isLeading;
  private final Map<Object, ScheduledFuture<?>> due = new HashMap<>();
  private @Nullable ScheduledThreadPoolExecutor threads;

  Chores(BooleanSupplier isLeading) {
    this.isLeading = isLeading;
  }

  synchronized void start() {
    threads =
        new ScheduledThreadPoolExecutor(
            THREADS,
            new ThreadFactoryBuilder()
                .setDaemon(true)
                .setNameFormat("rbac-apply-cleanup-%d")
                .build());
    threads.setRemoveOnCancelPolicy(true);
  }

  synchronized void stop() {
    requireNonNull(threads).shutdownNow();
    threads = null;
    due.clear();
  }

  /**
   * Runs {@code chore}, which returns whether it is done, unless one of that name is due sooner.
   */
  synchronized void schedule(Object name, Duration pause, BooleanSupplier chore) {
    ScheduledFuture<?> earlier = due.get(name);
    if (threads == null
        || (earlier != null && earlier.getDelay(TimeUnit.MILLISECONDS) <= pause.toMillis())) {
      return;
    }
    if (earlier != null) {
      earlier.cancel(false);
    }
    due.put(
        name,
        threads.schedule(() -> run(name, pause, chore), pause.toMillis(), TimeUnit.MILLISECONDS));
  }

  private void run(Object name, Duration pause, BooleanSupplier chore) {
    synchronized (this) {
      due.remove(name);
    }
    if (!isLeading.getAsBoolean()) {
      schedule(name, SOON, chore);
    } else if (!succeeds(name, chore)) {
      schedule(
          name,
          Comparators.min(Comparators.max(pause.multipliedBy(2), SOON), LONGEST_PAUSE),
          chore);
    }
  }

  private static boolean succeeds(Object name, BooleanSupplier chore) {
    try {
      return chore.getAsBoolean(); // The applier logs its failures.
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(RbacDependent.class)
          .warn("{} failed and will be tried again", name, e);
      return false;
    }
  }
}
