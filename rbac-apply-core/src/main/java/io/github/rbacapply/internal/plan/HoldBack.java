package io.github.rbacapply.internal.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import io.github.rbacapply.internal.merge.Failures;
import io.github.rbacapply.internal.record.TemporaryBinding;
import io.github.rbacapply.internal.text.Text;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.merge.SubjectMode;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Subject;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Says which changes must wait because others have failed (2.11). It is immutable. */
final class HoldBack {
  private final Map<ObjectKey, ObjectPlan> planned;
  private final AccessDeltas deltas;
  private final Map<ObjectKey, Failed> failures;
  private final AccessDeltaIndex missingGains;
  private final Map<ObjectKey, ObjectKey> stuckBindingByRole = new HashMap<>();

  /** A failure, with the object as it left it: what was written before is not missing. */
  record Failed(ObjectPlan object, Failure cause) {}

  private HoldBack(
      Map<ObjectKey, ObjectPlan> planned, AccessDeltas deltas, Map<ObjectKey, Failed> failures) {
    this.planned = planned;
    this.deltas = deltas;
    this.failures = failures;
    List<ObjectPlan> failed = failures.values().stream().map(Failed::object).toList();
    this.missingGains = deltas.gainsOf(failed);
    for (ObjectPlan object : failed) {
      if (object.change().found() instanceof Binding found
          && keepsUndesiredSubjects(object, found)) {
        stuckBindingByRole.merge(found.roleKey(), object.key(), Comparators::min);
      }
    }
  }

  /** Returns what is held back from the start, by the plan's own refusals. */
  static HoldBack byRefusals(BundlePlan plan, AccessDeltas deltas) {
    var refusals = new HashMap<ObjectKey, Failed>();
    for (ObjectPlan object : plan.objects()) {
      object
          .change()
          .refusal()
          .ifPresent(refusal -> refusals.put(object.key(), new Failed(object, refusal)));
    }
    return new HoldBack(Maps.uniqueIndex(plan.objects(), ObjectPlan::key), deltas, refusals);
  }

  /** Returns what is held back once these objects' additions have failed too. */
  HoldBack after(Map<ObjectKey, Failed> more) {
    if (failures.keySet().containsAll(more.keySet())) {
      return this;
    }
    var all = new HashMap<>(more);
    all.putAll(failures); // An object's first failure is the cause.
    return new HoldBack(planned, deltas, all);
  }

  /** Returns why an object must not be carried as far as {@code stage}. */
  Optional<Failure> reasonToWait(ObjectKey key, Stage stage) {
    if (failures.isEmpty()) {
      return Optional.empty();
    }
    ObjectPlan object = planned(key);
    return (key.kind().isBinding() ? ofNewSubjects(object) : ofNewRules(object))
        .filter(gain -> object.change().failure() == null) // A refusal grants nothing anyway.
        .or(
            () ->
                stage == Stage.GRANT
                    ? Optional.empty()
                    : ofRemoval(deltas.losses(object), key + " still grants what it should not"));
  }

  /**
   * Returns why {@code write} must wait, if it removes a keeper that no replace needs any more. The
   * keeper may have been made since the call was planned, so {@code binding} is as last seen.
   */
  Optional<Failure> reasonToKeepKeeper(Step.Write write, ObjectPlan binding) {
    if (failures.isEmpty() || binding.change().action() == Action.REPLACE) {
      return Optional.empty();
    }
    return binding
        .live()
        .keeper()
        .map(TemporaryBinding::binding)
        .filter(keeper -> keeper.key().equals(write.key()))
        .flatMap(
            keeper ->
                ofRemoval(
                    deltas.lossOfKeeper(binding),
                    "%s still gives %s to %s"
                        .formatted(
                            keeper.key(), keeper.roleRef(), Text.firstOf(keeper.subjects(), 1))));
  }

  /** Returns whether no grant has failed that may make up for what one subject has by a binding. */
  boolean allowsRevoking(Binding binding, Subject subject) {
    List<AccessDelta> loss = deltas.lossOf(binding.withSubjects(Set.of(subject)));
    return missingGains.makingUpFor(loss).findAny().isEmpty();
  }

  /** A role gains nothing while a binding gives it to subjects that should have lost it. */
  private Optional<Failure> ofNewRules(ObjectPlan role) {
    ObjectKey stuck = stuckBindingByRole.get(role.key());
    if (stuck == null
        || (role.change().addedRules().isEmpty() && !role.change().changesSelectors())) {
      return Optional.empty();
    }
    return because(
        stuck,
        "%s was held back: its new rules would reach subjects that %s should no longer have. Fix that binding first."
            .formatted(role.key(), stuck));
  }

  /** Nobody gains a role that is not as desired, and someone else's account gains no role. */
  private Optional<Failure> ofNewSubjects(ObjectPlan binding) {
    for (AccessDelta gain : deltas.gains(binding)) {
      if (failures.containsKey(gain.role()) && !isProtectedOrRewritten(gain.role())) {
        return because(
            gain.role(),
            "%s was held back: it would grant %s, which is not as desired. Fix that role first."
                .formatted(binding.key(), gain.role()));
      }
      for (ObjectKey account : Grantees.accountsAmong(binding.change().addedSubjects())) {
        if (failedFor(account, Reason.CONFLICT)
            && !isProtectedOrRewritten(account)
            && !isAlreadyBound(account, binding)) {
          return because(
              account,
              "%s was held back: it would grant to %s, which someone else holds. Fix that account first."
                  .formatted(binding.key(), account));
        }
      }
    }
    return Optional.empty();
  }

  /** An account that the old binding has, in either spelling, is no new grantee. */
  private static boolean isAlreadyBound(ObjectKey account, ObjectPlan binding) {
    return binding.change().found() instanceof Binding old
        && Grantees.accountsAmong(old.subjects()).contains(account);
  }

  /** Access is not taken away while the grant that may make up for it is missing. */
  private Optional<Failure> ofRemoval(List<AccessDelta> losses, String whatStays) {
    return missingGains
        .makingUpFor(losses)
        .min(Comparator.naturalOrder())
        .flatMap(
            failed ->
                because(
                    failed,
                    "%s: the removal was held back because %s, which may take over some of that access, is not as desired. Fix that first."
                        .formatted(whatStays, failed)));
  }

  private static boolean keepsUndesiredSubjects(ObjectPlan object, Binding found) {
    if (!(object.desired() instanceof Binding wanted)
        || !wanted.roleRef().equals(found.roleRef())) {
      return !found.subjects().isEmpty();
    }
    return object.request().policy().subjectMode() == SubjectMode.EXACT
        && !wanted.subjects().containsAll(found.subjects());
  }

  private Optional<Failure> because(ObjectKey failed, String message) {
    return Optional.of(Failures.heldBackBy(requireNonNull(failures.get(failed)).cause, message));
  }

  /** Returns whether a failed object opted out of updates, or is as admission wants it. */
  private boolean isProtectedOrRewritten(ObjectKey key) {
    return failedFor(key, Reason.PROTECTED)
        || Admission.rewriteOf(key).equals(requireNonNull(failures.get(key)).cause);
  }

  private boolean failedFor(ObjectKey key, Reason reason) {
    Failed failed = failures.get(key);
    return failed != null && failed.cause.reason() == reason;
  }

  private ObjectPlan planned(ObjectKey key) {
    return requireNonNull(planned.get(key));
  }
}
