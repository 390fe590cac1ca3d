package io.github.rbacapply.apply;

import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.plan.ReconcileRequest;
import io.github.rbacapply.plan.Reconciliation;
import io.github.rbacapply.text.Text;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Asks a caller's test for live instances once for each instance, and keeps it from ending a call
 * half-way. When in doubt, an instance exists.
 */
final class LivenessCheck {
  private final Map<String, Boolean> answers = new HashMap<>();
  private @Nullable Failure failure;

  ReconcileRequest wrapTestIn(ReconcileRequest request) {
    return request
        .policy()
        .liveInstances()
        .map(
            isLive ->
                request.withLiveInstances(
                    instance -> answers.computeIfAbsent(instance, unused -> ask(isLive, instance))))
        .orElse(request);
  }

  /** Returns {@code call} with the failure of the test, if it threw. */
  Reconciliation reportIn(Reconciliation call) {
    return failure == null ? call : call.failing(failure);
  }

  private boolean ask(Predicate<String> isLive, String instance) {
    try {
      return isLive.test(instance);
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(RbacApplier.class).warn("The test for live instances failed", e);
      failure =
          Failure.of(
              Reason.UNAVAILABLE,
              "The test for live instances threw %s for %s, so what that instance holds was left alone. Fix it, or try again."
                  .formatted(e.getClass().getName(), Text.quoted(instance)));
      return true;
    }
  }
}
