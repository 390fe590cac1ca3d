package io.github.rbacapply.internal.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.internal.json.StoredObject;
import io.github.rbacapply.internal.merge.ObjectChange;
import io.github.rbacapply.internal.record.TemporaryBinding;
import io.github.rbacapply.internal.rules.Validation;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Adoption;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.merge.RoleRefChange;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Every rule for changing a roleRef, which Kubernetes cannot update (section 3).
 *
 * <p>After dry runs, a <i>bridge</i> is created: a temporary binding with the new role and
 * subjects. If the old binding applies to the caller, a <i>keeper</i> then gives the old role to
 * the caller alone. The old binding is deleted and the new one created. The bridge goes, and the
 * keeper last.
 */
public final class Replace {
  private Replace() {}

  // When a replace is refused (3.1, 3.4).

  /** Returns {@code change}, or its refusal if it is a replace that this binding does not allow. */
  public static ObjectChange unlessUnsafe(ObjectChange change, RbacObject desired, Policy policy) {
    if (change.action() != Action.REPLACE) {
      return change;
    }
    Stored old = requireNonNull(change.actual());
    Binding next = (Binding) requireNonNull(change.result());
    Set<Subject> undesired = Sets.difference(next.subjects(), ((Binding) desired).subjects());
    String obstacle;
    if (policy.roleRefChange() == RoleRefChange.REFUSE) {
      obstacle =
          "the policy forbids replacing it. Use a new binding name, or allow RoleRefChange.REPLACE.";
    } else if (!old.finalizers().isEmpty()) {
      obstacle =
          "its finalizers %s would block a replace. Remove them, or use a new binding name."
              .formatted(old.finalizers());
    } else if (!undesired.isEmpty()) {
      obstacle =
          undesired.iterator().next()
              + " must stay in it and would get a role that nobody gave it. Use a new binding name.";
    } else {
      return change;
    }
    return change.refused(
        Reason.ROLE_REF_IMMUTABLE,
        "was left unchanged, its subjects too: it grants %s, you asked for %s, and %s"
            .formatted(((Binding) old.object()).roleRef(), next.roleRef(), obstacle));
  }

  /** Returns {@code change} in the light of the new role and of the binding's temporary ones. */
  static ObjectChange review(ObjectChange change, LiveObject live, ReconcileRequest request) {
    Optional<Owner> rival = rival(live, request);
    if (rival.isPresent()) {
      return ObjectChange.leave(Action.NONE, live.key(), live.stored())
          .refused(
              Reason.CONTENDED,
              "is being replaced by owner %s. Try again; if that owner is gone, say so or adopt the binding by force."
                  .formatted(rival.get()));
    }
    if (!live.unreadable().isEmpty()
        && (change.action() == Action.REPLACE || change.action() == Action.CREATE)) {
      return change.refused(
          Reason.UNREADABLE_RECORD,
          "was left alone: %s has the name of its temporary binding, but a record that is damaged or from a later release. Upgrade this program, or delete that binding by hand."
              .formatted(live.unreadable().get(0)));
    }
    ObjectChange reviewed =
        change.action() == Action.REPLACE ? unlessImpossible(change, live, request) : change;
    if (live.temporaries().isEmpty()) {
      return reviewed;
    }
    // While the binding is absent its bridge stands in for it, and creating it ends a replace
    // (3.5).
    boolean resumes =
        live.stored() == null
            && request.desires(live.key())
            && (reviewed.action() == Action.NONE || reviewed.action() == Action.UPDATE);
    return (resumes ? reviewed.as(Action.REPLACE) : reviewed)
        .noting("An unfinished replace was found.");
  }

  private static ObjectChange unlessImpossible(
      ObjectChange change, LiveObject live, ReconcileRequest request) {
    Binding next = (Binding) requireNonNull(change.result());
    if (live.newRole() == LiveObject.RoleCheck.ABSENT) {
      return change.refused(
          Reason.ROLE_MISSING,
          "was left unchanged: %s, which it should grant, does not exist. Correct the roleRef, or create the role."
              .formatted(next.roleKey()));
    }
    ObjectKey longestName = TemporaryBinding.bridgeKeys(live.key()).get(1);
    if (!Validation.annotationsFit(
        bridge(longestName, change, request, Integer.MAX_VALUE).metadata())) {
      return change.refused(
          Reason.TOO_LARGE,
          "was left unchanged: its metadata does not fit on the temporary binding that a replace needs. Use a new binding name.");
    }
    return live.newRole() == LiveObject.RoleCheck.UNREADABLE
        ? change.noting(next.roleKey() + " could not be read, so its name was not checked.")
        : change;
  }

  /** Returns the other owner whose replace is under way, and is left to it unless we use force. */
  static Optional<Owner> rival(LiveObject live, ReconcileRequest request) {
    if (live.temporaries().isEmpty()
        || (request.policy().adoption() == Adoption.FORCE && request.desires(live.key()))) {
      return Optional.empty();
    }
    return live.temporaries().stream()
        .filter(temporary -> !request.tidies(temporary))
        .findFirst()
        .map(TemporaryBinding::owner);
  }

  // The writes (3.2, 3.3).

  /** Returns the next write while the old binding exists. Its removal waits for a later stage. */
  static Optional<Step.Write> nextWrite(
      ObjectPlan plan, Stored old, Stage stage, Optional<Identity> caller) {
    return towardsBridge(plan, old)
        .or(() -> caller.flatMap(known -> towardsKeeper(plan, (Binding) old.object(), known)))
        .or(() -> stage == Stage.GRANT ? Optional.empty() : Optional.of(new Step.Delete(old)));
  }

  private static Optional<Step.Write> towardsBridge(ObjectPlan plan, Stored old) {
    List<TemporaryBinding> bridges = plan.live().bridges();
    TemporaryBinding latest = Iterables.getLast(bridges, null);
    if (latest != null
        && !latest.stored().isTerminating()
        && latest.standsFor(plan.change().after().orElseThrow(), StoredObject.unmodelledIn(old))) {
      return Optional.empty();
    }
    // A bridge to some other state still grants what may be in use, so it stays while there is
    // room.
    for (ObjectKey key : TemporaryBinding.bridgeKeys(plan.key())) {
      if (bridges.stream().noneMatch(bridge -> bridge.stored().key().equals(key))) {
        long sequence = latest == null ? 1 : latest.sequence() + 1;
        return Optional.of(
            new Step.Create(bridge(key, plan.change(), plan.request(), sequence), ""));
      }
    }
    return Optional.of(new Step.Delete(bridges.get(0).stored()));
  }

  private static Binding bridge(
      ObjectKey key, ObjectChange change, ReconcileRequest request, long sequence) {
    return TemporaryBinding.bridge(
        key,
        (Binding) requireNonNull(change.result()),
        StoredObject.unmodelledIn(requireNonNull(change.actual())),
        request.policy().owner().orElse(null),
        sequence);
  }

  private static Optional<Step.Write> towardsKeeper(ObjectPlan plan, Binding old, Identity caller) {
    if (caller.groups().contains("system:masters")
        || old.subjects().stream().noneMatch(caller::matches)) {
      return Optional.empty();
    }
    Optional<TemporaryBinding> keeper = plan.live().keeper();
    if (keeper.isEmpty()) {
      Owner owner = plan.request().policy().owner().orElse(null);
      return Optional.of(
          new Step.Create(TemporaryBinding.keeper(old, caller.asSubject(), owner), ""));
    }
    // The keeper of an earlier caller makes way for this one's.
    return keeper
        .filter(found -> !found.binding().subjects().contains(caller.asSubject()))
        .map(found -> new Step.Delete(found.stored()));
  }

  /** Returns the temporary binding to remove next, once the binding itself needs no write. */
  static Optional<Stored> leftover(ObjectPlan plan, Stage stage) {
    LiveObject live = plan.live();
    // A binding that is about to vanish keeps its bridge, which will then restore it.
    if (stage == Stage.GRANT || (live.isTerminating() && plan.desired() != null)) {
      return Optional.empty();
    }
    // The oldest bridge goes first, since the latest is the one that a recovery reads.
    return live.bridges().stream()
        .findFirst()
        .or(() -> live.keeper().filter(keeper -> stage == Stage.TIDY))
        .map(TemporaryBinding::stored);
  }

  /** Returns whether a keeper may be left for the end of the call. */
  static boolean mayLeaveKeeper(ObjectPlan plan) {
    return plan.change().action() == Action.REPLACE || plan.live().keeper().isPresent();
  }

  /** Time has passed since an earlier stage saw the bridge, and the old binding needs one to go. */
  static boolean mustSeeBridgeAgain(ObjectPlan plan, Stage stage) {
    return plan.change().action() == Action.REPLACE
        && stage != Stage.GRANT
        && !plan.live().temporaries().isEmpty();
  }

  // What the server is asked first, and what its answers mean.

  /** No temporary binding is made before the writes that would get rid of it have been tried. */
  static List<Step> dryRunsBefore(Step.Write write, ObjectPlan plan) {
    if (!(write instanceof Step.Create) || write.key().equals(plan.key())) {
      return List.of();
    }
    Step deleteTemporary = new Step.DryRunDelete(write.key());
    return write.key().equals(TemporaryBinding.keeperKey(plan.key()))
        ? List.of(deleteTemporary)
        : List.of(
            new Step.DryRunCreate(plan.change().after().orElseThrow()),
            new Step.DryRunDelete(plan.key()),
            deleteTemporary);
  }

  /** The old binding still has the name, and the server checks that last of all. */
  static boolean dryRunPassed(Step step, StepResult.Failed failed) {
    return step instanceof Step.DryRunCreate && failed.status() == 409;
  }

  /** An old binding whose role is missing grants nothing, so it needs no keeper. */
  static boolean showsOldRoleMissing(Step step, StepResult.Failed failed, ObjectKey binding) {
    return failed.failure().reason() == Reason.ROLE_MISSING
        && step instanceof Step.Create create
        && create.key().equals(TemporaryBinding.keeperKey(binding));
  }

  /** Returns the outcome of {@code change}, which names each temporary binding that is left. */
  static ObjectOutcome outcome(ObjectPlan plan, ObjectChange change, Optional<Failure> failure) {
    List<TemporaryBinding> left = plan.live().temporaries();
    // What another process left behind is not this caller's fault.
    if (failure.filter(cause -> !cause.isRetryable()).isPresent()
        && plan.onlyTidiesUp()
        && left.stream().allMatch(temporary -> temporary.owner() == null)) {
      String note = "Another process began it, and this caller cannot tidy up. ";
      return new ObjectOutcome(
          plan.change().as(Action.RETAIN).noting(note + failure.get().message()), Optional.empty());
    }
    ObjectChange noted = change;
    for (TemporaryBinding temporary : left) {
      noted =
          noted.noting(
              "%s grants %s until a later call can finish or undo the replace."
                  .formatted(temporary.stored().key(), temporary.binding().roleRef()));
    }
    return new ObjectOutcome(noted, failure);
  }
}
