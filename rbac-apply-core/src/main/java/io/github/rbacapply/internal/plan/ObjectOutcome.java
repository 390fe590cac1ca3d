package io.github.rbacapply.internal.plan;

import io.github.rbacapply.internal.merge.ObjectChange;
import io.github.rbacapply.internal.record.TemporaryBinding;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Failure;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * How the work on one object ended.
 *
 * @param change the change that was made or, after a failure, meant
 * @param failure why the object is not as desired
 */
public record ObjectOutcome(ObjectChange change, Optional<Failure> failure) {
  /**
   * Returns the outcome of {@code change}, with notes on what is left.
   *
   * @param plan the object as last seen
   * @param failures what went wrong, the cause first
   */
  static ObjectOutcome of(ObjectPlan plan, ObjectChange change, List<Failure> failures) {
    // A retryable failure comes first, so that the caller tries again soon.
    Optional<Failure> failure =
        failures.stream()
            .min(Comparator.comparing(each -> !each.isRetryable()))
            .or(plan::remainingFailure);
    if (failure.isEmpty() && plan.live().temporaries().isEmpty()) {
      return new ObjectOutcome(
          change.action() == Action.RETAIN
              ? Revocation.sayingWhoStillHasWhat(change, plan)
              : change,
          failure);
    }
    ObjectChange noted = change;
    for (TemporaryBinding left : plan.live().temporaries()) {
      noted =
          noted.noting(
              "%s grants %s until a later call can finish or undo the replace."
                  .formatted(left.stored().key(), left.binding().roleRef()));
    }
    if (failure.isEmpty()) {
      return new ObjectOutcome(noted, failure);
    }
    if (Replace.onlyLeavesOwnerlessBindings(plan)) {
      return new ObjectOutcome(noted.noting(failure.get().message()), Optional.empty());
    }
    for (Failure other : failures) {
      noted = other.equals(failure.get()) ? noted : noted.noting(other.message());
    }
    return new ObjectOutcome(Revocation.sayingWhoStillHasWhat(noted, plan), failure);
  }
}
