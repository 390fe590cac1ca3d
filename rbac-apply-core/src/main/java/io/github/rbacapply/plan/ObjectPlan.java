package io.github.rbacapply.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.access.Roles;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Change;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.merge.RoleRefChange;
import io.github.rbacapply.merge.SubjectMode;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One object's part of a plan.
 *
 * @param request what the whole call is to achieve
 * @param live the object as last seen
 * @param change what must happen to it
 * @param retainedFor the caller, if the object is kept as part of its own access
 */
record ObjectPlan(
    ReconcileRequest request, LiveObject live, Change change, @Nullable Identity retainedFor) {
  static ObjectPlan of(ReconcileRequest request, LiveObject seen) {
    LiveObject live = seen.keepingOnly(temporary -> Recovery.isOurs(temporary, request));
    Change change = mergeOrWithdraw(request, live);
    change = keepingRulesUntilAggregated(change, request);
    change = Replace.refuseIfImpossible(change, live, request);
    change = Recovery.resuming(change, live, request);

    return new ObjectPlan(request, live, change, null);
  }

  /** Returns the plan that writes nothing for this object, not even to a temporary binding. */
  ObjectPlan refusedWithNoWrite(Failure why) {
    Stored stored = live.stored();
    return new ObjectPlan(
        request, LiveObject.of(key(), stored), Change.refuse(key(), stored, why), null);
  }

  /** Returns the plan for what a cache has shown, and the server would not. */
  ObjectPlan unconfirmed(Failure why) {
    return new ObjectPlan(request, live, Change.refuse(key(), live.stored(), why), null);
  }

  public ObjectKey key() {
    return live.key();
  }

  /** Returns the desired object, or null if it is not desired. */
  @Nullable RbacObject desired() {
    return request.desired().find(key()).orElse(null);
  }

  /** Returns the object as last seen, or null if there is none. */
  @Nullable RbacObject found() {
    Stored stored = live.stored();
    return stored == null ? null : stored.object();
  }

  /** Returns the object as it will be or, after a refusal, as it should be. */
  @Nullable RbacObject intended() {
    RbacObject desired = desired();
    return change.failure() != null && desired != null ? desired : change.result();
  }

  /** Returns a binding as last seen, and its temporary ones. */
  Stream<Binding> bindings() {
    return live.all()
        .map(Stored::object)
        .filter(Binding.class::isInstance)
        .map(Binding.class::cast);
  }

  Binding holder(AccessStep.Leave leave) {
    return bindings()
        .filter(binding -> binding.key().equals(leave.holder()))
        .findAny()
        .orElseThrow();
  }

  boolean isInOwnName(AccessStep.Leave leave) {
    return live.temporaries().stream()
        .filter(temporary -> temporary.stored().key().equals(leave.holder()))
        .allMatch(temporary -> Recovery.isInOwnName(temporary, request));
  }

  boolean isRetainedFor(Subject subject) {
    return retainedFor != null && retainedFor.matches(subject) && !namesCaller(retainedFor);
  }

  /** Returns the bindings that a cleanup may keep for the caller: temporary ones only in need. */
  Stream<Binding> bindingsToKeepFor(Identity caller) {
    return bindings().filter(each -> each.key().equals(key()) || !namesCaller(caller));
  }

  private boolean namesCaller(Identity caller) {
    return found() instanceof Binding binding && Iterables.any(binding.subjects(), caller::matches);
  }

  /** Returns whether access may be taken from the object, even if its change is refused (7.3). */
  boolean mayRevoke() {
    Stored stored = live.stored();
    if (change.failure() == null) {
      return change.action() != Action.RETAIN || retainedFor != null;
    }
    return stored != null
        && stored.object() instanceof Binding found
        && desired() instanceof Binding desired
        && request.merge().isOursToWrite(desired, stored)
        && (request.policy().roleRefChange() != RoleRefChange.REFUSE
            || desired.roleRef().equals(found.roleRef()));
  }

  /** Returns those of a desired binding's subjects that the policy wants removed. */
  Set<Subject> undesiredSubjects() {
    return request
        .merge()
        .undesiredSubjects((Binding) requireNonNull(desired()), requireNonNull(live.stored()));
  }

  /** A replace that is refused leaves alone whom the policy does not remove (3.4). */
  Set<Subject> subjectsThatMustStay() {
    return change.failure() != null
            && found() instanceof Binding found
            && desired() instanceof Binding desired
            && (request.policy().subjectMode() != SubjectMode.EXACT
                || !request.merge().isOursAlone(desired, found))
        ? Sets.difference(found.subjects(), undesiredSubjects()).immutableCopy()
        : Set.of();
  }

  /** Returns the object decided afresh, for what the cluster holds now. */
  ObjectPlan replannedFor(LiveObject now) {
    // With no bridge, only this call knows what metadata the binding had.
    boolean remembers = now.stored() == null && Replace.isRecreate(this);
    return of(request, now.withDeleted(remembers ? change.actual() : null)).remembering(this);
  }

  /** Returns this plan, made alone, with what the call had settled about the object before. */
  ObjectPlan remembering(ObjectPlan earlier) {
    // Reading again does not show that this very plan deletes the new role.
    boolean roleIsPruned =
        earlier.live.newRole() == LiveObject.RoleCheck.ABSENT && change.action() == Action.REPLACE;
    ObjectPlan known = roleIsPruned ? of(request, live.with(LiveObject.RoleCheck.ABSENT)) : this;
    return earlier.retainedFor == null ? known : known.retainFor(earlier.retainedFor);
  }

  /** Returns whether any request has to be sent. */
  boolean hasWork() {
    return change.writes()
        || Iterables.any(
            live.temporaries(),
            temporary ->
                temporary.binding().subjects().isEmpty()
                    || !Iterables.all(temporary.binding().subjects(), this::isRetainedFor));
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
                Failure.of(
                    Reason.TERMINATING,
                    "%s is being deleted but still exists. Wait for its finalizers %s, or remove them."
                        .formatted(stored.key(), stored.finalizers())));
  }

  /** Returns the plan that leaves the caller its access through this object, and nobody else. */
  ObjectPlan retainFor(Identity caller) {
    boolean keepsTemporary =
        bindingsToKeepFor(caller)
            .anyMatch(
                each ->
                    !each.key().equals(key()) && Iterables.any(each.subjects(), caller::matches));
    if (change.action() == Action.NONE && !keepsTemporary) {
      return new ObjectPlan(request, live, change, caller);
    }
    String note =
        "It is part of the caller's own access. Allow Removal.OF_OWN_ACCESS to remove it.";
    Change kept = Change.leave(Action.RETAIN, key(), live.stored(), note);
    if (kept.found() instanceof Binding found) {
      Set<Subject> others =
          Sets.filter(change.removedSubjects(), subject -> !caller.matches(subject));
      kept = kept.resultingIn(found.withSubjects(Sets.difference(found.subjects(), others)));
    }
    return new ObjectPlan(request, live, kept, caller);
  }

  private static Change mergeOrWithdraw(ReconcileRequest request, LiveObject live) {
    Stored actual = live.stored();
    RbacObject desired = request.desired().find(live.key()).orElse(null);
    if (actual == null && desired instanceof Binding binding) {
      return request.merge().decide(desired, Recovery.mergeBaseWhileAbsent(binding, live, request));
    }
    if (desired != null) {
      return request.merge().decide(desired, actual);
    }
    return actual == null
        ? Change.leave(Action.NONE, live.key(), null)
        : request.withdrawFrom(actual);
  }

  /**
   * A role that becomes aggregated keeps its old rules if a desired part makes sure that the
   * control plane replaces them. They cover the wait (2.6).
   */
  private static Change keepingRulesUntilAggregated(Change change, ReconcileRequest request) {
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
