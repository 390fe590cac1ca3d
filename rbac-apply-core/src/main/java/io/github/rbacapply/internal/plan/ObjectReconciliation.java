package io.github.rbacapply.internal.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import io.github.rbacapply.internal.merge.Failures;
import io.github.rbacapply.internal.merge.ObjectChange;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The state of the work on one object. It names the next {@link #step}, and {@link #next} takes the
 * result. After each write, and after reading again, the object is decided afresh.
 *
 * <p>It is immutable: every transition changes a copy.
 */
public final class ObjectReconciliation {
  /** A replace that first has to clear both bridges and a keeper takes fewer. */
  private static final int MOST_WRITES = 12;

  private ObjectPlan plan;
  private Caller caller;
  private Stage stage = Stage.GRANT;

  /** The steps that are decided: a write, after any dry runs that it needs. */
  private List<Step> pending = List.of();

  /** The writes since this stage began, or was last tried again. */
  private List<Step.Write> writes = List.of();

  /** Why this stage was not reached. */
  private @Nullable Failure failure;

  /** The change under which the first write that may have taken effect was sent. */
  private @Nullable ObjectChange begun;

  private boolean mustReadAgain;
  private boolean oldRoleIsMissing;

  ObjectReconciliation(ObjectPlan plan, Caller caller) {
    this.plan = plan;
    this.caller = caller;
  }

  public ObjectKey key() {
    return plan.key();
  }

  /** Returns what to do next, or nothing if the stage is reached or has failed. */
  public Optional<Step> step() {
    return pending.stream().findFirst();
  }

  /** Returns the state once the {@link #step} has this result. */
  public ObjectReconciliation next(StepResult result) {
    ObjectReconciliation next = copy();
    next.pending = pending.subList(1, pending.size());
    next.accept(pending.get(0), result);
    return next.pending.isEmpty() && next.failure == null ? next.decide() : next;
  }

  /** Returns whether the stage has failed. */
  public boolean hasFailed() {
    return failure != null;
  }

  /** Returns the state in which a stage that has failed is tried again. */
  public ObjectReconciliation retry() {
    return restarted().decide();
  }

  /** Returns how the object ended, once no later stage will work on it. */
  public Optional<ObjectOutcome> outcome() {
    if (!isOver()) {
      return Optional.empty();
    }
    Optional<Failure> cause = Optional.ofNullable(failure).or(plan::remainingFailure);
    // A lost reply must not turn a create into "unchanged".
    ObjectChange change = begun != null && plan.change().failure() == null ? begun : plan.change();
    return Optional.of(Replace.outcome(plan, change, cause));
  }

  /** Returns the state in which the object sets out for {@code target}, unless it is held back. */
  ObjectReconciliation begin(Stage target, Optional<Failure> heldBack) {
    ObjectReconciliation next = restarted();
    next.stage = target;
    if (heldBack.isPresent() && plan.hasWork()) {
      next.failure = heldBack.get();
      return next;
    }
    next.mustReadAgain |= Replace.mustSeeBridgeAgain(plan, target);
    return next.decide();
  }

  boolean isOver() {
    return pending.isEmpty() && (stage == Stage.TIDY || (failure != null && !mayStillFinish()));
  }

  /** Returns why what this object should have granted is not granted. */
  Optional<Failure> failureToGrant() {
    boolean onlyRemoves = stage != Stage.GRANT && plan.desired() == null;
    return onlyRemoves ? Optional.empty() : Optional.ofNullable(failure);
  }

  private ObjectReconciliation decide() {
    boolean replaces = plan.change().action() == Action.REPLACE;
    if (replaces && !caller.wasAsked()) {
      pending = List.of(new Step.WhoAmI());
    } else if (replaces && caller.identity().isEmpty()) {
      failure = caller.reasonToLeave(key());
    } else if (mustReadAgain) {
      pending = List.of(new Step.Read(key()));
    } else {
      NextWrite.of(plan, stage, oldRoleIsMissing ? Optional.empty() : caller.identity())
          .ifPresentOrElse(this::propose, () -> failure = plan.change().failure());
    }
    return this;
  }

  private void propose(Step.Write write) {
    boolean patchesAgain =
        write instanceof Step.Patch
            && Iterables.getLast(writes, null) instanceof Step.Patch last
            && last.key().equals(write.key());
    if (patchesAgain || writes.size() == MOST_WRITES) {
      failure =
          Failures.of(
              Reason.CONFLICT,
              key()
                  + " is not stored as it was sent, so something rewrites it. Check the cluster's admission webhooks and policies.");
      return;
    }
    writes = ImmutableList.<Step.Write>builder().addAll(writes).add(write).build();
    pending =
        ImmutableList.<Step>builder().addAll(Replace.dryRunsBefore(write, plan)).add(write).build();
  }

  private void accept(Step step, StepResult result) {
    if (result instanceof StepResult.Failed failed) {
      acceptFailure(step, failed);
    } else if (result instanceof Caller learned) {
      caller = learned;
    } else if (result instanceof StepResult.Observed observed) {
      plan = plan.at(observed.live());
      mustReadAgain = false;
    } else if (result instanceof StepResult.Written written) {
      markBegun();
      plan = plan.at(plan.live().with(((Step.Write) step).key(), written.stored()));
    } else if (step instanceof Step.ReviewEscalate review) {
      if (((StepResult.Reviewed) result).allowed()) {
        pending = List.of(new Step.Create(emptied(review.role()), ""));
      } else {
        fail(review.denial());
      }
    }
  }

  private void acceptFailure(Step step, StepResult.Failed failed) {
    Reason reason = failed.failure().reason();
    if (Replace.dryRunPassed(step, failed)) {
      return;
    }
    if (Replace.showsOldRoleMissing(step, failed, key())) {
      oldRoleIsMissing = true;
    } else if (reason == Reason.ESCALATION
        && step instanceof Step.Create create
        && create.object() instanceof Role role
        && !role.equals(emptied(role))) {
      // A POST has no name in its URL, so an escalate right that is limited by name only covers a
      // patch. With that right, the role is created empty and then filled.
      pending = List.of(new Step.ReviewEscalate(role, failed));
    } else {
      if (failed.mayHaveTakenEffect() && !(step instanceof Step.Read)) {
        markBegun();
      }
      fail(failed);
    }
  }

  private void fail(StepResult.Failed failed) {
    Failure cause = failed.failure();
    pending = List.of();
    mustReadAgain |= cause.isRetryable();
    failure =
        cause.message().startsWith(key() + " ")
            ? cause
            : Failures.of(cause.reason(), key() + " is not as desired. " + cause.message());
  }

  private boolean mayStillFinish() {
    // A refusal still leaves temporary bindings to remove.
    if (plan.change().failure() != null) {
      return true;
    }
    // Old and new rules together may be more than the caller holds, or than fits, where the new
    // alone are not.
    Reason reason = requireNonNull(failure).reason();
    return stage == Stage.GRANT
        && plan.change().action() == Action.UPDATE
        && (reason == Reason.ESCALATION || reason == Reason.TOO_LARGE);
  }

  private void markBegun() {
    begun = begun == null ? plan.change() : begun;
  }

  private static Role emptied(Role role) {
    return Role.of(role.key()).withMetadata(role.metadata());
  }

  private ObjectReconciliation restarted() {
    ObjectReconciliation next = copy();
    next.failure = null;
    next.writes = List.of();
    return next;
  }

  private ObjectReconciliation copy() {
    var copy = new ObjectReconciliation(plan, caller);
    copy.stage = stage;
    copy.writes = writes;
    copy.failure = failure;
    copy.begun = begun;
    copy.mustReadAgain = mustReadAgain;
    copy.oldRoleIsMissing = oldRoleIsMissing;
    return copy;
  }
}
