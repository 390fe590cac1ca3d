package io.github.rbacapply.plan;

import io.github.rbacapply.Internal;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Change;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.record.TemporaryBinding;
import io.github.rbacapply.text.Text;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * How the work on one object ended.
 *
 * @param change the change that was made or, after a failure, meant
 * @param failure why the object is not as desired
 */
@Internal
public record ObjectOutcome(Change change, Optional<Failure> failure) {
  private static final int SUBJECTS_SHOWN = 10;

  /** Returns the outcome, with notes on what is left. */
  static ObjectOutcome of(Progress end, Optional<Failure> heldBack) {
    ObjectPlan plan = end.plan();
    Change sent = end.history().sentChange();
    // A lost reply must not turn a create into "unchanged".
    Change change = sent != null && plan.change().failure() == null ? sent : plan.change();
    List<Failure> failures =
        Stream.concat(plan.change().refusal().stream(), end.history().failures())
            .distinct()
            .toList();
    // A retryable failure comes first, so that the caller tries again soon.
    Optional<Failure> failure =
        failures.stream()
            .min(Comparator.comparing(each -> !each.isRetryable()))
            .or(() -> heldBack)
            .or(plan::remainingFailure)
            .or(() -> end.isDone() ? Optional.empty() : Optional.of(unfinished(plan.key())));
    if (failure.isEmpty()) {
      return new ObjectOutcome(
          change.action() == Action.RETAIN ? sayingWhoStillHasWhat(change, end) : change, failure);
    }
    for (TemporaryBinding left : plan.live().temporaries()) {
      change =
          change.noting(
              "%s grants %s until a later call can finish or undo the replace."
                  .formatted(left.stored().key(), left.binding().roleRef()));
    }
    if (Replace.onlyLeavesOthersBindings(plan)) {
      return new ObjectOutcome(change.noting(failure.get().message()), Optional.empty());
    }
    for (Failure other : failures) {
      change = other.equals(failure.get()) ? change : change.noting(other.message());
    }
    return new ObjectOutcome(sayingWhoStillHasWhat(change, end), failure);
  }

  private static Failure unfinished(ObjectKey key) {
    return Failure.of(
        Reason.CONTENDED, key + " waits for an object that is still being deleted. Try again.");
  }

  /** Adds a note on the access that should have gone (7.3). */
  private static Change sayingWhoStillHasWhat(Change change, Progress end) {
    Change noted = change;
    for (Binding binding : end.plan().bindings().toList()) {
      Set<Subject> staying =
          change.action() == Action.RETAIN
              ? binding.subjects()
              : end.delta().leaversOf(binding, leave -> true);
      if (!staying.isEmpty()) {
        String who = Text.firstOf(staying, SUBJECTS_SHOWN);
        noted =
            noted.noting(
                "%s still gives %s to %s.".formatted(binding.key(), binding.roleRef(), who));
      }
    }
    return noted;
  }
}
