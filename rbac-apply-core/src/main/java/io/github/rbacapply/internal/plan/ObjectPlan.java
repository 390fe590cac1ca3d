package io.github.rbacapply.internal.plan;

import com.google.common.collect.Sets;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.internal.catalog.Roles;
import io.github.rbacapply.internal.merge.Failures;
import io.github.rbacapply.internal.merge.ObjectChange;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One object's part of a plan.
 *
 * @param request what the whole call is to achieve
 * @param live the object as last seen
 * @param change what must happen to it
 * @param retainedFor the caller, if the object is kept as part of its own access
 */
public record ObjectPlan(
    ReconcileRequest request,
    LiveObject live,
    ObjectChange change,
    @Nullable Identity retainedFor) {
  static ObjectPlan of(ReconcileRequest request, LiveObject seen) {
    LiveObject live = seen.keepingOnly(temporary -> Recovery.isOurs(temporary, request));
    ObjectChange change = mergeOrWithdraw(request, live);
    change = keepingRulesUntilAggregated(change, request);
    change = Replace.refuseIfImpossible(change, live, request);
    change = Recovery.resuming(change, live, request);
    change = Revocation.revokeIfRefused(change, live, request);
    return new ObjectPlan(request, live, change, null);
  }

  /** Returns the plan that writes nothing for this object, not even to a temporary binding. */
  ObjectPlan refusedWithNoWrite(Failure why) {
    Stored stored = live.stored();
    return new ObjectPlan(
        request, LiveObject.of(key(), stored), ObjectChange.refuse(key(), stored, why), null);
  }

  public ObjectKey key() {
    return live.key();
  }

  /** Returns the desired object, or null if it is not desired. */
  @Nullable RbacObject desired() {
    return request.desired().find(key()).orElse(null);
  }

  /** Returns the object decided afresh, for what the cluster holds now. */
  ObjectPlan replannedFor(LiveObject now) {
    // With no bridge, only this call knows what metadata the binding had.
    boolean remembers = now.stored() == null && Replace.isRecreate(this);
    LiveObject known = now.withDeleted(remembers ? change.actual() : null);
    // Reading again does not show that this very plan deletes the new role.
    boolean roleIsAbsent = live.newRole() == LiveObject.RoleCheck.ABSENT;
    ObjectPlan fresh = of(request, roleIsAbsent ? known.with(live.newRole()) : known);
    return retainedFor == null ? fresh : fresh.retainFor(retainedFor);
  }

  /** Returns whether any request has to be sent. */
  boolean hasWork() {
    // While a retained binding is absent, the caller's access is in its temporary ones.
    return change.writes()
        || (!live.temporaries().isEmpty() && (retainedFor == null || live.stored() != null));
  }

  /** Returns whether the change must not cost the caller its own access. */
  boolean retainsOwnAccess() {
    return request.retainsOwnAccessIn(live);
  }

  /** Returns whether the object was read but turned out to be none of this call's business. */
  boolean isUnrelated() {
    return desired() == null && change.action() == Action.NONE && !hasWork();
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

  /** Returns the plan that leaves the caller its access through this object, and nobody else. */
  ObjectPlan retainFor(Identity caller) {
    if (!change.writes()) {
      return new ObjectPlan(request, live, change, caller);
    }
    String note =
        "It is part of the caller's own access. Allow Removal.OF_OWN_ACCESS to remove it.";
    ObjectChange kept = ObjectChange.leave(Action.RETAIN, key(), live.stored(), note);
    if (kept.found() instanceof Binding found) {
      Set<Subject> others =
          Sets.filter(change.removedSubjects(), subject -> !caller.matches(subject));
      kept = kept.resultingIn(found.withSubjects(Sets.difference(found.subjects(), others)));
    }
    return new ObjectPlan(request, live, kept, caller);
  }

  private static ObjectChange mergeOrWithdraw(ReconcileRequest request, LiveObject live) {
    Stored actual = live.stored();
    RbacObject desired = request.desired().find(live.key()).orElse(null);
    if (actual == null && desired instanceof Binding binding) {
      return request.merge(desired, Recovery.mergeBaseWhileAbsent(binding, live, request));
    }
    if (desired != null) {
      return request.merge(desired, actual);
    }
    return actual == null
        ? ObjectChange.leave(Action.NONE, live.key(), null)
        : request.withdrawFrom(actual);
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
      return change.resultingIn(
          next.withRules(
              Roles.untilFilledIn(old.rules(), next, request.desired().objects(Role.class))));
    }
    return change;
  }
}
