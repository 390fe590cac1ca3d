package io.github.rbacapply.plan;

import com.google.common.collect.Sets;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.plan.History.Fact;
import io.github.rbacapply.record.TemporaryBinding;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How far a call has come with one object: all that the order needs to know of it. */
record Progress(ObjectPlan plan, Delta delta, History history) {
  static Progress of(ObjectPlan plan, History history) {
    return new Progress(plan, Delta.of(plan), history);
  }

  ObjectKey key() {
    return plan.key();
  }

  Progress with(History other) {
    return new Progress(plan, delta, other);
  }

  Progress replannedFor(LiveObject now) {
    return of(plan.replannedFor(now), history);
  }

  /** Returns the steps that are left, those that have failed included. */
  Stream<AccessStep> steps() {
    return Stream.concat(
        delta.gain() == null ? Stream.empty() : Stream.of(new AccessStep.Gain(key())),
        delta.losses().stream());
  }

  /** An object may be read, and turn out to be none of the call's business. */
  boolean concernsTheCall() {
    return !plan.isUnrelated() || history.sentChange() != null;
  }

  boolean isDone() {
    return !plan.hasWork() && (delta.losses().isEmpty() || !plan.mayRevoke());
  }

  Optional<Failure> failure() {
    return plan.change().refusal().or(() -> Optional.ofNullable(history.blockedBy()));
  }

  /** Returns why a step of this object cannot be done, whatever it waits for. */
  Optional<Failure> failureOf(AccessStep.OnObject step) {
    if (step instanceof AccessStep.Read) {
      return Optional.empty();
    } else if (step instanceof AccessStep.Gain) {
      return failure().or(() -> isKnown() ? Optional.empty() : history.failures().findFirst());
    }
    ObjectKey holder = ((AccessStep.Loss) step).holder();
    Optional<Failure> unrevoked =
        Optional.ofNullable(history.unrevoked().get((AccessStep.Loss) step));
    if (unrevoked.isPresent() || !holder.equals(key())) {
      return unrevoked;
    } else if (!plan.mayRevoke()) {
      return failure()
          .or(() -> Optional.of(Failure.of(Reason.PROTECTED, key() + " is not ours to change.")));
    }
    if (step instanceof AccessStep.Leave leave) {
      return delta.mustStay(leave) ? failure() : Optional.empty();
    }
    return NextWrite.canLoseFirst(plan)
        ? Optional.empty()
        : failure().or(() -> plan.desired() == null ? plan.remainingFailure() : Optional.empty());
  }

  boolean isCached() {
    return history.has(Fact.CACHED);
  }

  /** Returns whether only a cache has shown it, and a read has failed. It may give nothing. */
  boolean isUnconfirmed() {
    return history.has(Fact.STALE) && plan.change().failure() != null;
  }

  /** Returns whether it has been read or written, as far as that has been tried. */
  boolean isKnown() {
    return !history.has(Fact.STALE)
        && !(plan.change().failure() != null && plan.live().stored() == null);
  }

  /** Whoever may write a protected object has not taken it from us, and only keeps it as it is. */
  boolean isKnownAndNoConflict() {
    return isKnown()
        && plan.change().refusal().filter(why -> why.reason() != Reason.PROTECTED).isEmpty();
  }

  boolean isAsAdmissionWantsIt() {
    return history.has(Fact.REWRITTEN);
  }

  boolean isIndivisible() {
    return delta.isIndivisible() || history.has(Fact.INDIVISIBLE);
  }

  /** Returns whether it is a binding that is to keep the wrong role, if only for the caller. */
  boolean isStuckWithItsRole() {
    return failure().isPresent()
        && plan.mayRevoke()
        && plan.found() instanceof Binding found
        && plan.desired() instanceof Binding desired
        && !found.roleRef().equals(desired.roleRef());
  }

  boolean isReplacing() {
    return plan.change().action() == Action.REPLACE && history.blockedBy() == null;
  }

  /** Returns whether its gain is of access that nobody has from it yet. */
  boolean givesAccess() {
    Delta.Gained gain = delta.gain();
    return gain != null
        && (gain.rules() == null || !gain.rules().isEmpty() || !subjectsLacking().isEmpty());
  }

  /** Returns the desired subjects that neither the binding nor a temporary one gives its role. */
  Set<Subject> subjectsLacking() {
    if (isUnconfirmed() && plan.desired() instanceof Binding desired) {
      return desired.subjects();
    }
    Set<Subject> lacking = delta.gain() == null ? Set.of() : delta.gain().subjects();
    for (TemporaryBinding temporary :
        plan.live()
            .temporaries()) { // The bridge of a replace that admission defeats is about to go.
      if (!isAsAdmissionWantsIt()
          && plan.desired() instanceof Binding desired
          && desired.roleRef().equals(temporary.binding().roleRef())) {
        lacking = Sets.difference(lacking, temporary.binding().subjects());
      }
    }
    return lacking;
  }

  /** Returns the binding's desired role, if the subject is to have it and already has. */
  Optional<ObjectKey> desiredRoleOf(Subject subject) {
    return plan.desired() instanceof Binding desired
            && desired.subjects().contains(subject)
            && !subjectsLacking().contains(subject)
        ? Optional.of(desired.roleKey())
        : Optional.empty();
  }

  /** Returns a role's rules, or null if they are unknown or the control plane's. */
  @Nullable Set<Rule> rulesNow() {
    return isKnown() ? rulesOf(plan.found()) : null;
  }

  @Nullable Set<Rule> rulesIntended() {
    return rulesOf(plan.intended());
  }

  private static @Nullable Set<Rule> rulesOf(@Nullable RbacObject role) {
    return role instanceof Role present
        ? (present.isAggregated() ? null : present.rules())
        : Set.of();
  }
}
