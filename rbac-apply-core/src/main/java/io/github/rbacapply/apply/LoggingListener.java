package io.github.rbacapply.apply;

import com.google.common.collect.Lists;
import io.github.rbacapply.merge.Change;
import io.github.rbacapply.merge.Plan;
import io.github.rbacapply.model.RbacObject;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs each outcome, and shields an apply from the user's listener. */
record LoggingListener(Listener listener) implements Listener {
  private static final Logger LOG = LoggerFactory.getLogger(RbacApplier.class);

  static final Listener NOBODY = new Listener() {};

  /** Tells of a whole call that had nothing to do. */
  void converged(Report report, Duration duration) {
    planned(
        () -> {
          List<Change> changes = Lists.transform(report.outcomes(), Outcome::change);
          List<RbacObject> found =
              Lists.transform(changes, change -> change.before().orElseThrow());
          return new Plan(changes, List.of(), List.of(), true, found, found);
        });
    report.outcomes().forEach(this::objectFinished);
    callFinished(report, duration);
  }

  /** Works the plan out only if someone listens. */
  void planned(Supplier<Plan> plan) {
    if (listener != NOBODY) {
      planned(plan.get());
    }
  }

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
