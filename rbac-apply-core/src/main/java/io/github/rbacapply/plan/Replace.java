package io.github.rbacapply.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Joiner;
import com.google.common.collect.Iterables;
import com.google.common.math.LongMath;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Change;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.merge.RoleRefChange;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.record.TemporaryBinding;
import io.github.rbacapply.text.Syntax;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Every rule for changing a roleRef, which Kubernetes cannot update (section 3). {@link Recovery}
 * takes up a replace that an earlier call left unfinished.
 *
 * <p>After dry runs, a <i>bridge</i> is created: a temporary binding with the new role and
 * subjects. If the old binding applies to the caller, a <i>keeper</i> then gives the old role to
 * the caller alone. The old binding is deleted and the new one created. The bridge goes, and the
 * keeper last. Once the old binding is gone, the new one is an ordinary create in {@link
 * NextWrite}.
 */
final class Replace {
  /** With the applier's back-off, these add up to about a second. */
  private static final int BRIEF_WAITS = 8;

  private Replace() {}

  // When a replace is refused (3.1, 3.4).

  /** Returns {@code change}, or its refusal if it is a replace that the cluster has no room for. */
  static Change refuseIfImpossible(Change change, LiveObject live, ReconcileRequest request) {
    if (change.action() != Action.REPLACE) {
      return change;
    }
    Binding next = (Binding) requireNonNull(change.result());
    if (live.newRole() == LiveObject.RoleCheck.ABSENT) {
      return change.refused(
          Reason.ROLE_MISSING,
          "keeps its role: %s, which it should grant, does not exist. Correct the roleRef, or create the role."
              .formatted(next.roleKey()));
    } else if (live.newRole() == LiveObject.RoleCheck.UNANSWERED) {
      return change.refused(
          Reason.UNAVAILABLE,
          "keeps its role: the server did not say whether %s exists. Try again."
              .formatted(next.roleKey()));
    }
    Change checked =
        live.newRole() == LiveObject.RoleCheck.UNREADABLE
            ? change.noting(next.roleKey() + " could not be read, so its name was not checked.")
            : change;
    if (request.policy().roleRefChange() == RoleRefChange.RECREATE) {
      return checked.noting(
          "It is deleted and then created, so there is a gap in which it grants nothing.");
    }
    List<ObjectKey> names = TemporaryBinding.bridgeKeys(live.key());
    if (live.takenNames().containsAll(names)) {
      return change.refused(
          Reason.CONFLICT, namesTaken(names) + " Or allow RoleRefChange.RECREATE.");
    }
    if (!Syntax.annotationsFit(
        bridge(names.get(1), change, request, Long.MAX_VALUE).metadata().annotations())) {
      return change.refused(
          Reason.TOO_LARGE,
          "keeps its role: its metadata does not fit on the temporary binding that a replace needs. Use a new binding name.");
    }
    return checked;
  }

  /** Returns why the next write of a replace cannot be sent. */
  static Optional<Failure> obstacleTo(
      Step.Write write, ObjectPlan plan, Caller caller, Optional<Identity> keeperFor) {
    if (plan.change().action() != Action.REPLACE || plan.live().stored() == null) {
      return Optional.empty();
    } else if (caller.identity().isEmpty()) {
      return Optional.of(caller.reasonToLeave(plan.key()));
    } else if (write instanceof Step.Delete delete && delete.actual().isTerminating()) {
      return plan.remainingFailure(); // It needs that name, and a second delete would not free it.
    }
    ObjectKey name = TemporaryBinding.keeperKey(plan.key());
    return keeperFor
        .filter(known -> plan.live().takenNames().contains(name) && needsKeeper(plan, known))
        .map(known -> Failure.of(Reason.CONFLICT, plan.key() + " " + namesTaken(List.of(name))));
  }

  private static String namesTaken(List<ObjectKey> names) {
    return "keeps its role: a replace needs a temporary binding, and someone else has made %s. Delete that by hand, or use a new binding name."
        .formatted(Joiner.on(" and ").join(names));
  }

  // The writes (3.2, 3.3, 3.6).

  /** Returns whether this is a replace that the policy wants made with no bridge. */
  static boolean isRecreate(ObjectPlan plan) {
    return plan.change().action() == Action.REPLACE
        && plan.request().policy().roleRefChange() == RoleRefChange.RECREATE;
  }

  /** Returns the next write while the old binding exists. That goes only once all may lose it. */
  static Optional<Step.Write> nextWrite(
      ObjectPlan plan, Stored old, boolean mayLose, Optional<Identity> caller) {
    Optional<Step.Write> bridge = isRecreate(plan) ? Optional.empty() : towardsBridge(plan, old);
    return bridge.isPresent() || !mayLose
        ? bridge
        : caller
            .flatMap(known -> towardsKeeper(plan, (Binding) old.object(), known))
            .or(() -> Optional.of(new Step.Delete(old)));
  }

  private static Optional<Step.Write> towardsBridge(ObjectPlan plan, Stored old) {
    List<TemporaryBinding> bridges = plan.live().bridges();
    TemporaryBinding latest = Iterables.getLast(bridges, null);
    if (latest != null
        && !latest.stored().isTerminating()
        && latest.standsFor((Binding) plan.change().after().orElseThrow(), old.unmodelled())) {
      return Optional.empty();
    }
    // A bridge to some other state still grants what may be in use, so it stays while there is
    // room.
    for (ObjectKey key : TemporaryBinding.bridgeKeys(plan.key())) {
      if (!plan.live().takenNames().contains(key)
          && bridges.stream().noneMatch(bridge -> bridge.stored().key().equals(key))) {
        long sequence = latest == null ? 1 : LongMath.saturatedAdd(latest.sequence(), 1);
        return Optional.of(
            new Step.Create(bridge(key, plan.change(), plan.request(), sequence), ""));
      }
    }
    // Deleting one that finalizers hold would make no room.
    return bridges.stream()
        .map(TemporaryBinding::stored)
        .filter(bridge -> bridge.finalizers().isEmpty())
        .findFirst()
        .or(() -> Optional.of(bridges.get(0).stored()))
        .map(Step.Delete::new);
  }

  private static Binding bridge(
      ObjectKey key, Change change, ReconcileRequest request, long sequence) {
    return TemporaryBinding.bridge(
        key,
        (Binding) requireNonNull(change.result()),
        requireNonNull(change.actual()).unmodelled(),
        request.policy().owner().orElse(null),
        sequence);
  }

  private static boolean needsKeeper(ObjectPlan plan, Identity caller) {
    return !caller.groups().contains("system:masters")
        && plan.change().found() instanceof Binding old
        && old.subjects().stream().anyMatch(caller::matches);
  }

  private static Optional<Step.Write> towardsKeeper(ObjectPlan plan, Binding old, Identity caller) {
    if (!needsKeeper(plan, caller)) {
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

  /** Returns whether a temporary binding has a use left, apart from those who are to leave it. */
  static boolean stillNeeds(TemporaryBinding temporary, ObjectPlan plan) {
    if (!(plan.desired() instanceof Binding desired)) {
      return false;
    }
    // A binding that is absent, or about to be, keeps the bridge that will restore it.
    if (plan.live().stored() == null || plan.live().isTerminating()) {
      return true;
    }
    boolean isLatestBridge = temporary.equals(Iterables.getLast(plan.live().bridges(), null));
    Set<Subject> onlyHere = Delta.onlyIn(temporary.binding(), (Binding) plan.found());
    return (isLatestBridge && plan.change().action() == Action.REPLACE)
        || (desired.roleRef().equals(temporary.binding().roleRef())
            && !Collections.disjoint(onlyHere, desired.subjects()));
  }

  /** Until its replace is done, the caller keeps the old role, unless it is no longer desired. */
  static boolean isNeededToFinish(AccessStep.Leave leave, ObjectPlan plan, Caller caller) {
    if (!(plan.desired() instanceof Binding desired)
        || (plan.found() instanceof Binding found && found.roleRef().equals(desired.roleRef()))) {
      return false;
    }
    Predicate<Subject> isCaller =
        subject -> caller.identity().map(known -> known.matches(subject)).orElse(caller.wasAsked());
    return leave.holder().equals(plan.key())
        ? isCaller.test(leave.subject()) && desired.subjects().contains(leave.subject())
        : isKeeper(leave.holder(), plan.key())
            && plan.change().failure() == null
            && isCaller.test(leave.subject());
  }

  // What the server is asked first, and what its answers mean.

  /** Nothing is made or deleted before the writes that must follow it have been tried. */
  static List<Step> dryRunsBefore(Step.Write write, ObjectPlan plan) {
    if (plan.change().action() != Action.REPLACE) {
      return List.of();
    }
    Step createBinding = new Step.DryRunCreate(plan.change().after().orElseThrow());
    Step deleteBinding = new Step.DryRunDelete(plan.key());
    if (write.key().equals(plan.key())) {
      return write instanceof Step.Delete && isRecreate(plan)
          ? List.of(createBinding, deleteBinding)
          : List.of();
    }
    if (!(write instanceof Step.Create temporary)) {
      return List.of();
    }
    Step createTemporary = new Step.DryRunCreate(temporary.object());
    Step deleteTemporary = new Step.DryRunDelete(write.key());
    if (!isKeeper(write.key(), plan.key())) {
      return List.of(createBinding, deleteBinding, deleteTemporary, createTemporary);
    }
    // Where there is a bridge, the binding was tried before that.
    return isRecreate(plan)
        ? List.of(createBinding, deleteBinding, deleteTemporary)
        : List.of(deleteTemporary);
  }

  /**
   * Returns whether all that denies the new binding is the old one. That still has the name, which
   * the server checks last of all, and with no bridge it also has the last place in a quota.
   */
  static boolean isDeniedOnlyByOldBinding(Step step, StepResult.Failed failed, ObjectPlan plan) {
    return step instanceof Step.DryRunCreate create
        && create.object().key().equals(plan.key())
        && (failed.failure().reason() == Reason.CONTENDED
            || (failed.quota() == StepResult.Quota.FULL && isRecreate(plan)));
  }

  /**
   * A quota goes on counting a deleted binding until its controller catches up. That is waited for
   * briefly, and for as long as the call allows once this call's old binding is gone.
   */
  static boolean waitsForQuota(
      StepResult.Failed failed, ObjectPlan plan, int waits, boolean hasWritten) {
    return failed.quota() != StepResult.Quota.NO_OBSTACLE
        && plan.change().action() == Action.REPLACE
        && (waits < BRIEF_WAITS || (hasWritten && plan.live().stored() == null));
  }

  /** Returns the failure of {@code step}, with the way out if no temporary binding is admitted. */
  static Failure withAdvice(Step step, StepResult.Failed failed, ObjectPlan plan, Caller caller) {
    Failure failure = failed.failure();
    if (failure.reason() != Reason.FORBIDDEN || !deniesTemporaryBinding(step, failed, plan)) {
      return failure;
    }
    String advice =
        caller
            .identity()
            .filter(known -> needsKeeper(plan, known))
            .map(known -> adviceOnKeeper(failed, plan, known))
            .orElse("If no temporary binding can be admitted, allow RoleRefChange.RECREATE.");
    return Failure.of(failure.reason(), failure.message() + " " + advice);
  }

  /** A recreate needs the keeper too, and a binding with a new name needs room in the quota. */
  private static String adviceOnKeeper(StepResult.Failed failed, ObjectPlan plan, Identity caller) {
    Binding next = (Binding) plan.change().after().orElseThrow();
    return "The old binding applies to the caller, who needs a temporary one to keep its rights. "
        + (failed.quota() == StepResult.Quota.NO_OBSTACLE
            ? "If none can be admitted, use a new binding name."
            : "Raise the quota.")
        + (next.subjects().stream().anyMatch(caller::matches)
            ? ""
            : " The caller is no longer a desired subject, so someone else may have to apply again.");
  }

  private static boolean deniesTemporaryBinding(
      Step step, StepResult.Failed failed, ObjectPlan plan) {
    if (step instanceof Step.DryRunCreate create && !isRecreate(plan)) {
      // A quota with no room for the new binding beside the old has none for a bridge.
      return failed.quota() == StepResult.Quota.FULL || !create.object().key().equals(plan.key());
    }
    return step instanceof Step.Create create && isKeeper(create.key(), plan.key());
  }

  /** An old binding whose role is missing grants nothing, so it needs no keeper. */
  static boolean showsOldRoleMissing(Step step, StepResult.Failed failed, ObjectKey binding) {
    return failed.failure().reason() == Reason.ROLE_MISSING
        && step instanceof Step.Create create
        && isKeeper(create.key(), binding);
  }

  /**
   * Returns whether a binding is as desired, but for temporary ones in another's name. Anyone may
   * have made those, so they fail nothing (7.2).
   */
  static boolean onlyLeavesOthersBindings(ObjectPlan plan) {
    List<TemporaryBinding> left = plan.live().temporaries();
    return plan.change().action() == Action.NONE
        && !plan.live().isTerminating()
        && !left.isEmpty()
        && left.stream().noneMatch(temporary -> Recovery.isInOwnName(temporary, plan.request()));
  }

  private static boolean isKeeper(ObjectKey key, ObjectKey binding) {
    return binding.kind().isBinding() && key.equals(TemporaryBinding.keeperKey(binding));
  }
}
