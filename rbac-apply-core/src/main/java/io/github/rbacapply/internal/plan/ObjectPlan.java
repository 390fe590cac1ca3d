package io.github.rbacapply.internal.plan;

import io.github.rbacapply.internal.merge.Failures;
import io.github.rbacapply.internal.merge.ObjectChange;
import io.github.rbacapply.internal.merge.Withdrawal;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Stored;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One object's part of a plan.
 *
 * @param request what the whole call is to achieve
 * @param live the object as last seen
 * @param change what must happen to it
 * @param retained whether it is kept as part of the caller's own access
 */
public record ObjectPlan(
    ReconcileRequest request, LiveObject live, ObjectChange change, boolean retained) {
  static ObjectPlan of(ReconcileRequest request, LiveObject live) {
    ObjectChange change = Replace.review(mergeOrWithdraw(request, live), live, request);
    return new ObjectPlan(request, live, keepingRulesUntilAggregated(change, request), false);
  }

  /** Returns the plan that writes nothing for this object, not even to a temporary binding. */
  ObjectPlan refuse(Failure why) {
    Stored stored = live.stored();
    return new ObjectPlan(
        request, LiveObject.of(key(), stored), ObjectChange.refuse(key(), stored, why), false);
  }

  public ObjectKey key() {
    return live.key();
  }

  /** Returns the desired object, or null if it is not desired. */
  @Nullable RbacObject desired() {
    return request.desired().find(key()).orElse(null);
  }

  /** Returns the object decided afresh, for what the cluster holds now. */
  ObjectPlan at(LiveObject now) {
    ObjectPlan fresh = of(request, now);
    return retained ? fresh.retain() : fresh;
  }

  /** Returns whether any request has to be sent. */
  boolean hasWork() {
    return change.writes()
        || (!live.temporaries().isEmpty() && Replace.rival(live, request).isEmpty());
  }

  /** Returns whether this only tidies up after someone else's replace. */
  boolean onlyTidiesUp() {
    return desired() == null && change.action() == Action.NONE;
  }

  /** Returns why the object is not as it should be once no write is left. */
  Optional<Failure> remainingFailure() {
    if (change.failure() != null || (live.temporaries().isEmpty() && !live.isTerminating())) {
      return change.refusal();
    }
    boolean onlyReleased = desired() == null && change.action() != Action.DELETE;
    return live.all()
        .filter(stored -> stored.isTerminating() && !(onlyReleased && stored.key().equals(key())))
        .findFirst()
        .map(
            stored ->
                Failures.of(
                    Reason.TERMINATING,
                    "%s is being deleted but still exists. Wait for its finalizers %s, or remove them."
                        .formatted(stored.key(), stored.finalizers())));
  }

  /** Returns the plan that leaves the object in place, as part of the caller's own access. */
  ObjectPlan retain() {
    String note =
        "It is part of the caller's own access. Allow Removal.OF_OWN_ACCESS to remove it.";
    return new ObjectPlan(
        request,
        live,
        change.writes() ? ObjectChange.leave(Action.RETAIN, key(), change.actual(), note) : change,
        true);
  }

  private static ObjectChange mergeOrWithdraw(ReconcileRequest request, LiveObject live) {
    Stored actual = live.actual();
    RbacObject desired = request.desired().find(live.key()).orElse(null);
    if (desired != null) {
      return request.merge(desired, actual);
    }
    return actual == null
        ? ObjectChange.leave(Action.NONE, live.key(), null)
        : Withdrawal.decide(
            actual, request::withdraws, request.isLabelledOurs(actual.object()), request.merge());
  }

  /**
   * A role that becomes aggregated keeps its old rules if a desired part makes sure that the
   * control plane replaces them. They cover the wait (2.6).
   */
  private static ObjectChange keepingRulesUntilAggregated(
      ObjectChange change, ReconcileRequest request) {
    if (change.action() == Action.UPDATE
        && change.found() instanceof Role old
        && !old.isAggregated()
        && change.result() instanceof Role next
        && next.isAggregated()
        && request.desired().objects(Role.class).stream()
            .anyMatch(
                part -> next.aggregates(part) && !part.isAggregated() && !part.rules().isEmpty())) {
      return change.resultingIn(next.withRules(old.rules()));
    }
    return change;
  }
}
