package io.github.rbacapply.internal.plan;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.internal.merge.Failures;
import io.github.rbacapply.internal.merge.ObjectChange;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The state of the work on one object. It names the next {@link #step}, and {@link #next} takes the
 * result. After each write, and after reading again, the object is decided afresh.
 *
 * <p>Once something has <i>blocked</i> the change, all that is left is to revoke, in the last
 * stage, the subjects that are no longer desired.
 *
 * <p>It is immutable: every transition changes a copy.
 */
public final class ObjectReconciliation {
  /** A replace that first has to clear both bridges and a keeper takes fewer. */
  private static final int MOST_WRITES = 12;

  private ObjectPlan plan;
  private Caller caller;
  private Stage stage = Stage.GRANT;
  private HoldBack holdBack;

  /** The steps that are decided: a write, after any dry runs that it needs. */
  private List<Step> pending = List.of();

  /** The writes since this stage began, or was last tried again. */
  private List<Step.Write> writes = List.of();

  /** The change under which the first write that may have taken effect was sent. */
  private @Nullable ObjectChange sentChange;

  private @Nullable Failure blockedBy;
  private @Nullable Failure revocationFailure;

  /** The binding or temporary ones that a revocation failed on. The others are still tried. */
  private Set<ObjectKey> unrevoked = Set.of();

  private boolean mayRevoke = true;
  private boolean rewritten;
  private boolean hadSecondPass;
  private boolean mustReadAgain;
  private boolean oldRoleIsMissing;
  private int waitsForQuota;

  ObjectReconciliation(ObjectPlan plan, Caller caller, HoldBack holdBack) {
    this.plan = plan;
    this.caller = caller;
    this.holdBack = holdBack;
  }

  public ObjectKey key() {
    return plan.key();
  }

  /** Returns what to do next, or nothing if this stage has no more to do. */
  public Optional<Step> step() {
    return pending.stream().findFirst();
  }

  /** Returns the state once the {@link #step} has this result. */
  public ObjectReconciliation next(StepResult result) {
    ObjectReconciliation next = copy();
    next.pending = pending.subList(1, pending.size());
    if (result instanceof StepResult.Failed failed) {
      next.acceptFailure(pending.get(0), failed);
    } else {
      next.accept(pending.get(0), result);
    }
    return next.pending.isEmpty() ? next.decide() : next;
  }

  /** Returns the state in which the stage's first step is to read, since the object has changed. */
  public ObjectReconciliation readingAgain() {
    ObjectReconciliation next = copy();
    next.writes = List.of();
    next.mustReadAgain = true;
    return next.decide();
  }

  /** Returns how the object ended, once its last stage has no step left. */
  public Optional<ObjectOutcome> outcome() {
    if (stage != Stage.FINISH || !pending.isEmpty() || awaitsSecondPass()) {
      return Optional.empty();
    }
    // A lost reply must not turn a create into "unchanged".
    ObjectChange change =
        sentChange != null && plan.change().failure() == null ? sentChange : plan.change();
    List<Failure> failures =
        Stream.of(plan.change().failure(), blockedBy, revocationFailure)
            .filter(Objects::nonNull)
            .distinct()
            .toList();
    return Optional.of(ObjectOutcome.of(plan, change, failures));
  }

  /** Returns the state in which the object sets out for {@code target}, unless it is held back. */
  ObjectReconciliation begin(Stage target, HoldBack known) {
    ObjectReconciliation next = copy();
    next.stage = target;
    next.holdBack = known;
    next.writes = List.of();
    if (blockedBy == null || blocksOnlyAdditions(blockedBy)) {
      next.blockedBy = plan.hasWork() ? known.reasonToWait(key(), target).orElse(null) : null;
    }
    next.mustReadAgain |= Replace.mustReadTemporariesAgain(plan, target);
    return next.decide();
  }

  /** Returns the object as last seen. */
  ObjectPlan plan() {
    return plan;
  }

  /** Returns whether the change or a revocation was held back. The cause may have gone since. */
  boolean awaitsSecondPass() {
    return !hadSecondPass
        && blockedBy != null
        && plan.hasWork()
        && (isHeldBack() || Revocation.isHeldBack(plan, holdBack, caller));
  }

  ObjectReconciliation inSecondPass() {
    ObjectReconciliation next = copy();
    next.hadSecondPass = true;
    next.blockedBy = isHeldBack() ? null : blockedBy;
    next.revocationFailure = null;
    next.unrevoked = Set.of();
    next.mayRevoke = true;
    return next;
  }

  private boolean isHeldBack() {
    return blockedBy != null && blockedBy.reason() == Reason.HELD_BACK;
  }

  /** Returns why what this object should have granted is not granted. */
  Optional<HoldBack.Failed> failureToGrant() {
    boolean onlyRemoves = stage != Stage.GRANT && plan.desired() == null;
    return onlyRemoves
        ? Optional.empty()
        : Optional.ofNullable(blockedBy)
            .or(plan.change()::refusal)
            .map(cause -> new HoldBack.Failed(plan, cause));
  }

  private ObjectReconciliation decide() {
    if (blockedBy == null) {
      decideChange();
    }
    if (blockedBy != null && stage == Stage.FINISH && mayRevoke) {
      decideRevocation();
    }
    return this;
  }

  private void decideChange() {
    boolean replaces = plan.change().action() == Action.REPLACE;
    Optional<Identity> keeperFor = oldRoleIsMissing ? Optional.empty() : caller.identity();
    if (replaces && !caller.wasAsked()) {
      pending = List.of(new Step.WhoAmI());
    } else if (replaces && caller.identity().isEmpty()) {
      block(caller.reasonToLeave(key()));
    } else if (mustReadAgain) {
      pending = List.of(new Step.Read(key()));
    } else {
      Replace.keeperNameTaken(plan, keeperFor)
          .ifPresentOrElse(
              this::block,
              () -> NextWrite.of(plan, stage, keeperFor).ifPresent(this::proposeUnlessHeldBack));
    }
  }

  private void proposeUnlessHeldBack(Step.Write write) {
    holdBack.reasonToKeepKeeper(write, plan).ifPresentOrElse(this::block, () -> propose(write));
  }

  private void decideRevocation() {
    if (plan.live().keeper().isPresent() && !caller.wasAsked()) {
      pending = List.of(new Step.WhoAmI());
      return;
    }
    // No later call would get further with a write that is rewritten, so its bridges go.
    Optional<Step.Write> write =
        (rewritten ? NextWrite.removingLeftover(plan, stage) : Optional.<Step.Write>empty())
            .filter(removal -> !unrevoked.contains(removal.key()))
            .filter(removal -> holdBack.reasonToKeepKeeper(removal, plan).isEmpty())
            .or(
                () ->
                    Revocation.writes(plan, holdBack, caller)
                        .filter(patch -> !unrevoked.contains(patch.key()))
                        .findFirst());
    if (write.isPresent() && mustReadAgain) {
      pending = List.of(new Step.Read(key()));
    } else {
      write.ifPresent(this::propose);
    }
  }

  private void propose(Step.Write write) {
    if (write instanceof Step.Delete delete && delete.actual().isTerminating()) {
      // A replace needs its name, and deleting it again would not free that.
      block(plan.remainingFailure().orElseThrow());
      return;
    }
    if (writes.size() == MOST_WRITES || Admission.showsRewrite(writes, write, key())) {
      blockAsRewritten();
      return;
    }
    writes = ImmutableList.<Step.Write>builder().addAll(writes).add(write).build();
    pending =
        ImmutableList.<Step>builder()
            .addAll(Replace.dryRunsBefore(write, plan))
            .addAll(Admission.dryRunsBefore(write))
            .add(write)
            .build();
  }

  private void accept(Step step, StepResult result) {
    if (result instanceof Caller learned) {
      caller = learned;
    } else if (result instanceof StepResult.Observed observed) {
      plan = plan.replannedFor(observed.live());
      mustReadAgain = false;
    } else if (result instanceof StepResult.Written written) {
      rememberSentChange();
      plan = plan.replannedFor(plan.live().with(((Step.Write) step).key(), written.stored()));
    } else if (result instanceof StepResult.Admitted admitted) {
      if (Admission.defeats(step, admitted.stored())) {
        blockAsRewritten();
      }
    } else if (step instanceof Step.BackOff backOff) {
      writes = List.of();
      if (!((StepResult.Verdict) result).allowed()) {
        block(backOff.cause().failure());
      }
    } else if (step instanceof Step.ReviewEscalate review) {
      if (((StepResult.Verdict) result).allowed()) {
        pending = List.of(new Step.Create(emptied(review.role()), ""));
      } else {
        block(review.denial().failure());
      }
    }
  }

  private void acceptFailure(Step step, StepResult.Failed failed) {
    Reason reason = failed.failure().reason();
    if (Replace.isDeniedOnlyByOldBinding(step, failed, plan)) {
      return;
    }
    if (step instanceof Step.Write && failed.mayHaveTakenEffect()) {
      rememberSentChange();
    }
    if (reason == Reason.CONTENDED || reason == Reason.UNAVAILABLE) {
      mustReadAgain = true;
      pending = List.of(new Step.BackOff(failed));
    } else if (Replace.waitsForQuota(failed, plan, waitsForQuota, sentChange != null)) {
      waitsForQuota++;
      pending = List.of(new Step.BackOff(failed.as(Reason.CONTENDED)));
    } else if (Replace.showsOldRoleMissing(step, failed, key())) {
      oldRoleIsMissing = true;
    } else if (reason == Reason.ESCALATION
        && step instanceof Step.Create create
        && create.object() instanceof Role role
        && !role.equals(emptied(role))) {
      // A POST has no name in its URL, so an escalate right that is limited by name only covers a
      // patch. With that right, the role is created empty and then filled.
      pending = List.of(new Step.ReviewEscalate(role, failed));
    } else {
      block(Replace.withAdvice(step, failed, plan, caller));
    }
  }

  private void blockAsRewritten() {
    rewritten |= blockedBy == null;
    block(Admission.rewriteOf(key()));
  }

  private void block(Failure cause) {
    Failure named =
        cause.message().startsWith(key() + " ")
            ? cause
            : Failures.of(cause.reason(), key() + " is not as desired. " + cause.message());
    if (blockedBy == null) {
      blockedBy = named;
    } else {
      revocationFailure = named;
      mayRevoke = !writes.isEmpty() && !cause.isRetryable();
      if (mayRevoke) {
        unrevoked =
            ImmutableSet.<ObjectKey>builder()
                .addAll(unrevoked)
                .add(writes.get(writes.size() - 1).key())
                .build();
      }
    }
    pending = List.of();
    writes = List.of();
  }

  /**
   * Old and new rules together may be more than the caller holds, or than fits, where the new alone
   * are not. And the removals can be made whatever admission made of the additions.
   */
  private boolean blocksOnlyAdditions(Failure cause) {
    return stage == Stage.GRANT
        && plan.change().action() == Action.UPDATE
        && (cause.reason() == Reason.ESCALATION || cause.reason() == Reason.TOO_LARGE || rewritten);
  }

  private void rememberSentChange() {
    sentChange = sentChange == null ? plan.change() : sentChange;
  }

  private static Role emptied(Role role) {
    return Role.of(role.key()).withMetadata(role.metadata());
  }

  private ObjectReconciliation copy() {
    var copy = new ObjectReconciliation(plan, caller, holdBack);
    copy.stage = stage;
    copy.writes = writes;
    copy.sentChange = sentChange;
    copy.blockedBy = blockedBy;
    copy.revocationFailure = revocationFailure;
    copy.unrevoked = unrevoked;
    copy.mayRevoke = mayRevoke;
    copy.rewritten = rewritten;
    copy.hadSecondPass = hadSecondPass;
    copy.mustReadAgain = mustReadAgain;
    copy.oldRoleIsMissing = oldRoleIsMissing;
    copy.waitsForQuota = waitsForQuota;
    return copy;
  }
}
