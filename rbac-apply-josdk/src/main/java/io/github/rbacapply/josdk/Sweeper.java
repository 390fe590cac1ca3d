package io.github.rbacapply.josdk;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.model.Owner;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Runs a sweep soon after an owner is seen to have no resource, and again until one succeeds. */
final class Sweeper {
  private static final Duration SOON = Duration.ofSeconds(1);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);

  private final BooleanSupplier isLeading;
  private final Supplier<Report> sweep;

  /** Owners whose own cleanup is still causing events. */
  private final Cache<Owner, Boolean> cleanedUp =
      CacheBuilder.newBuilder().expireAfterWrite(10, TimeUnit.SECONDS).build();

  private @Nullable ScheduledExecutorService thread;
  private boolean due;

  Sweeper(BooleanSupplier isLeading, Supplier<Report> sweep) {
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

  void cleanedUp(Owner owner) {
    cleanedUp.put(owner, true);
  }

  /** The cleanup of an earlier resource of that name says nothing about this one. */
  void createdAgain(Owner owner) {
    cleanedUp.invalidate(owner);
  }

  void suspect(Owner owner) {
    if (cleanedUp.getIfPresent(owner) == null) {
      schedule(SOON);
    }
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
      return sweep.get().isSuccess(); // The applier logs its failures.
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(RbacDependent.class)
          .warn("The sweep failed and will be tried again", e);
      return false;
    }
  }
}
