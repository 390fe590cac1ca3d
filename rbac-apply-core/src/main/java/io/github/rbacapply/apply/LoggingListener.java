package io.github.rbacapply.apply;

import io.github.rbacapply.merge.Plan;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs each outcome, and shields an apply from the user's listener. */
final class LoggingListener implements Listener {
  private static final Logger LOG = LoggerFactory.getLogger(RbacApplier.class);

  private final Listener listener;

  LoggingListener(Listener listener) {
    this.listener = listener;
  }

  @Override
  public void planned(Plan plan) {
    shield(() -> listener.planned(plan));
  }

  @Override
  public void requested(String method, int status, Duration duration) {
    shield(() -> listener.requested(method, status, duration));
  }

  @Override
  public void finished(Outcome outcome) {
    if (outcome.failure().isPresent()) {
      LOG.warn("{}", outcome);
    } else if (outcome.status() != Outcome.Status.UNCHANGED) {
      LOG.info("{}", outcome);
    }
    shield(() -> listener.finished(outcome));
  }

  @Override
  public void completed(Report report, Duration duration) {
    report.searchFailures().forEach(failure -> LOG.warn("{}", failure.message()));
    shield(() -> listener.completed(report, duration));
  }

  private static void shield(Runnable call) {
    try {
      call.run();
    } catch (RuntimeException e) {
      LOG.warn("A listener failed", e);
    }
  }
}
