package io.github.rbacapply.apply;

import io.github.rbacapply.merge.Plan;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs each outcome, and shields an apply from the user's listener. */
record LoggingListener(Listener listener) implements Listener {
  private static final Logger LOG = LoggerFactory.getLogger(RbacApplier.class);

  @Override
  public void planned(Plan plan) {
    shield(() -> listener.planned(plan));
  }

  @Override
  public void requestFinished(Cluster.Request request, int status, Duration duration) {
    shield(() -> listener.requestFinished(request, status, duration));
  }

  @Override
  public void objectFinished(Outcome outcome) {
    if (outcome.failure().isPresent()) {
      LOG.warn("{}", outcome);
    } else if (outcome.status() != Outcome.Status.UNCHANGED) {
      LOG.info("{}", outcome);
    }
    shield(() -> listener.objectFinished(outcome));
  }

  @Override
  public void callFinished(Report report, Duration duration) {
    report.searchFailures().forEach(failure -> LOG.warn("{}", failure.message()));
    shield(() -> listener.callFinished(report, duration));
  }

  private static void shield(Runnable call) {
    try {
      call.run();
    } catch (RuntimeException e) {
      LOG.warn("A listener failed", e);
    }
  }
}
