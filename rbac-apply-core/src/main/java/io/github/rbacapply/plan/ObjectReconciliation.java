package io.github.rbacapply.plan;

import com.google.common.collect.Sets;
import io.github.rbacapply.Internal;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.plan.History.Fact;
import io.github.rbacapply.plan.ObjectState.BackingOff;
import io.github.rbacapply.plan.ObjectState.Busy;
import io.github.rbacapply.plan.ObjectState.Escalating;
import io.github.rbacapply.plan.ObjectState.Rereading;
import io.github.rbacapply.plan.ObjectState.Revoking;
import io.github.rbacapply.plan.ObjectState.Sending;
import io.github.rbacapply.plan.ObjectState.Trying;
import io.github.rbacapply.plan.ObjectState.Turn;
import io.github.rbacapply.plan.ObjectState.Writing;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The state machine of one object. It names the next {@link #step}, and {@link #next} takes the
 * result. After each write and each read the object is decided afresh. It is immutable.
 */
@Internal
public final class ObjectReconciliation {
  /** A replace that first has to clear both bridges and a keeper takes fewer. */
  private static final int MOST_WRITES = 16;

  private final Progress progress;
  private final ObjectState state;

  private ObjectReconciliation(Progress progress, ObjectState state) {
    this.progress = progress;
    this.state = state;
  }

  /** Returns the object between two turns. */
  static ObjectReconciliation resting(Progress progress) {
    return new ObjectReconciliation(
        progress, progress.isDone() ? new ObjectState.Done() : new ObjectState.Waiting());
  }

  /** Returns the object at the start of a turn, if the allowance lets it write anything. */
  static Optional<ObjectReconciliation> begin(
      Progress progress, Allowance allowance, Caller caller) {
    var turn = new Turn(allowance, caller, null, 0);
    // The old binding may go only while its bridge and keeper exist, and time has passed.
    boolean mustRead =
        progress.history().has(Fact.STALE)
            || (progress.isReplacing() && !progress.plan().live().temporaries().isEmpty());
    return nextWrite(progress, turn)
        .map(write -> mustRead ? rereading(progress, turn) : propose(progress, write));
  }

  public ObjectKey key() {
    return progress.key();
  }

  /** Returns the name of the state, for a trace. */
  public String state() {
    return state.getClass().getSimpleName();
  }

  /** Returns what to send next, or nothing if the turn is over. */
  public Optional<Step> step() {
    return state instanceof Busy busy ? Optional.of(busy.step()) : Optional.empty();
  }

  /** Returns how the object ended, if it has. */
  public Optional<ObjectOutcome> outcome() {
    return state instanceof ObjectState.Done && progress.concernsTheCall()
        ? Optional.of(ObjectOutcome.of(progress, Optional.empty()))
        : Optional.empty();
  }

  /** Returns the turn begun with a read, since another call has had the object meanwhile. */
  public ObjectReconciliation readingAgain() {
    return rereading(progress, ((Busy) state).turn());
  }

  /** Returns the state once the {@link #step} has this result. */
  public ObjectReconciliation next(StepResult result) {
    Busy busy = (Busy) state;
    Turn turn = busy.turn();
    if (result instanceof StepResult.Failed failed
        && !Replace.isDeniedOnlyByOldBinding(busy.step(), failed, plan())) {
      return failed(busy, failed);
    } else if (busy instanceof Trying trying) {
      return result instanceof StepResult.Admitted admitted
              && Admission.defeats(trying.step(), admitted.stored())
          ? rewritten(progress, trying.then())
          : trying(progress, trying.dryRuns().subList(1, trying.dryRuns().size()), trying.then());
    } else if (busy instanceof Sending sending) {
      Step.Write write = sending.step();
      LiveObject now = plan().live().with(write.key(), ((StepResult.Written) result).stored());
      return decide(
          progress.with(history().sent(plan().change()).wrote(write)).replannedFor(now),
          turn.after(write));
    } else if (busy instanceof Rereading) {
      return decide(
          progress.with(history().seen()).replannedFor(((StepResult.Observed) result).live()),
          turn.after(null));
    }
    boolean allowed = ((StepResult.Verdict) result).allowed();
    if (busy instanceof Escalating escalating) {
      return allowed
          ? new ObjectReconciliation(
              progress, new Writing(turn, new Step.Create(emptied(escalating.step().role()), "")))
          : block(progress, busy, escalating.step().denial().failure());
    } else if (!allowed) {
      return block(progress, busy, ((BackingOff) busy).step().cause().failure());
    }
    return history().has(Fact.STALE) ? rereading(progress, turn) : decide(progress, turn);
  }

  Progress progress() {
    return progress;
  }

  private static ObjectReconciliation decide(Progress progress, Turn turn) {
    if (progress.isReplacing()
        && Admission.showsRoleExchanged(progress.history().writes(), progress.plan())) {
      return resting(
          progress.with(
              progress
                  .history()
                  .knowing(Fact.REWRITTEN)
                  .blocked(Admission.rewriteOf(progress.key()))));
    }
    // A replace that has only now come to light waits until the call knows who calls.
    return progress.isReplacing() && !turn.caller().wasAsked()
        ? resting(progress)
        : nextWrite(progress, turn)
            .map(write -> propose(progress, write))
            .orElseGet(() -> resting(progress));
  }

  /** The change itself goes first, then what can be revoked without it, then temporary bindings. */
  private static Optional<Sending> nextWrite(Progress progress, Turn turn) {
    ObjectPlan plan = progress.plan();
    History history = progress.history();
    Optional<Step.Write> change =
        history.blockedBy() != null
            ? Optional.empty()
            : NextWrite.ofChange(
                plan,
                progress.delta(),
                turn.allowance(),
                progress.isIndivisible(),
                keeperFor(progress, turn));
    return change
        .<Sending>map(write -> new Writing(turn, write))
        .or(
            () ->
                Stream.concat(
                        NextWrite.revoking(
                            plan,
                            progress.delta(),
                            turn.allowance().without(history.unrevoked().keySet()))
                            .filter(write -> plan.mayRevoke())
                            .stream(),
                        NextWrite.tidying(plan, progress.delta(), turn.allowance(), history))
                    .findFirst()
                    .map(write -> new Revoking(turn, write)));
  }

  private static ObjectReconciliation propose(Progress progress, Sending sending) {
    ObjectPlan plan = progress.plan();
    Step.Write write = sending.step();
    Turn turn = sending.turn();
    List<Step.Write> earlier = progress.history().writes();
    if (earlier.size() >= MOST_WRITES || Admission.showsRewrite(turn.last(), write)) {
      return rewritten(progress, sending);
    }
    Optional<Failure> obstacle =
        sending instanceof Writing
            ? Replace.obstacleTo(write, plan, turn.caller(), keeperFor(progress, turn))
            : Optional.empty();
    if (obstacle.isPresent()) {
      return block(progress, sending, obstacle.get());
    }
    List<Step> dryRuns =
        Stream.concat(
                sending instanceof Writing
                    ? Replace.dryRunsBefore(write, plan).stream()
                    : Stream.empty(),
                Admission.dryRunsBefore(write).stream())
            .toList();
    return trying(progress, dryRuns, sending);
  }

  private ObjectReconciliation failed(Busy busy, StepResult.Failed failed) {
    Step step = busy.step();
    Turn turn = busy.turn();
    Reason reason = failed.failure().reason();
    Progress now =
        step instanceof Step.Write && failed.mayHaveTakenEffect()
            ? progress.with(history().sent(plan().change()).knowing(Fact.STALE))
            : progress;
    if (busy instanceof Rereading) {
      return block(now.with(now.history().knowing(Fact.STALE)), busy, failed.failure());
    } else if (now.isCached() && reason != Reason.UNAVAILABLE) {
      // The server checks rights and quota before it looks whether a new object exists.
      return rereading(now, turn);
    } else if (reason == Reason.CONTENDED) {
      return new ObjectReconciliation(
          now.with(now.history().overtaken()), new BackingOff(turn, new Step.BackOff(failed)));
    } else if (Replace.waitsForQuota(
        failed, plan(), turn.waitsForQuota(), now.history().sentChange() != null)) {
      return new ObjectReconciliation(
          now,
          new BackingOff(turn.waitingForQuota(), new Step.BackOff(failed.as(Reason.CONTENDED))));
    } else if (Replace.showsOldRoleMissing(step, failed, key())) {
      return decide(now.with(now.history().knowing(Fact.OLD_ROLE_MISSING)), turn);
    } else if (reason == Reason.ESCALATION
        && step instanceof Step.Create create
        && create.object() instanceof Role role
        && !role.equals(emptied(role))) {
      // A POST has no name in its URL, so an escalate right that is limited by name only covers a
      // patch. With that right, the role is created empty and then filled.
      return new ObjectReconciliation(
          now, new Escalating(turn, new Step.ReviewEscalate(role, failed)));
    } else if ((reason == Reason.ESCALATION || reason == Reason.TOO_LARGE)
        && keepsOldAccess(now, busy)) {
      return resting(now.with(now.history().knowing(Fact.INDIVISIBLE)));
    }
    return block(now, busy, Replace.withAdvice(step, failed, plan(), turn.caller()));
  }

  private static ObjectReconciliation rewritten(Progress progress, Sending sending) {
    History history = progress.history();
    if (keepsOldAccess(progress, sending)) {
      return resting(progress.with(history.knowing(Fact.INDIVISIBLE)));
    }
    boolean isTheCause = history.blockedBy() == null && sending instanceof Writing;
    return block(
        isTheCause ? progress.with(history.knowing(Fact.REWRITTEN)) : progress,
        sending,
        Admission.rewriteOf(progress.key()));
  }

  /** The old access and the new together may be refused where the new alone is not. */
  private static boolean keepsOldAccess(Progress progress, Busy busy) {
    return sendingOf(busy) instanceof Writing
        && progress.plan().change().action() == Action.UPDATE
        && !progress.isIndivisible()
        && !busy.turn().allowance().allowsLossesOfObject(progress.delta());
  }

  /** Ends the turn. What is left after a failure is for the order to say. */
  private static ObjectReconciliation block(Progress progress, Busy busy, Failure cause) {
    ObjectKey key = progress.key();
    Failure named =
        cause.message().startsWith(key + " ")
            ? cause
            : Failure.of(cause.reason(), key + " is not as desired. " + cause.message());
    History history = progress.history();
    Sending sending = sendingOf(busy);
    if (!(sending instanceof Revoking) && history.blockedBy() == null) {
      return resting(progress.with(history.blocked(named)));
    }
    // What cannot be deleted may still lose subjects, and the other way round.
    Step.Write write = sending == null ? null : sending.step();
    List<ObjectKey> keys = write == null ? progress.plan().live().keys() : List.of(write.key());
    if (!(write instanceof Step.Delete)) {
      history =
          history.failedToRevoke(
              Sets.filter(busy.turn().allowance().losses(), loss -> keys.contains(loss.holder())),
              named);
    }
    boolean mayStillGo = write instanceof Step.Patch patch && !patch.actual().isTerminating();
    return resting(progress.with(mayStillGo ? history : history.failedToDelete(keys, named)));
  }

  private static @Nullable Sending sendingOf(Busy busy) {
    return busy instanceof Trying trying
        ? trying.then()
        : busy instanceof Sending sending ? sending : null;
  }

  private static ObjectReconciliation trying(Progress progress, List<Step> dryRuns, Sending then) {
    return new ObjectReconciliation(progress, dryRuns.isEmpty() ? then : new Trying(dryRuns, then));
  }

  private static ObjectReconciliation rereading(Progress progress, Turn turn) {
    return new ObjectReconciliation(progress, new Rereading(turn, new Step.Read(progress.key())));
  }

  private static Optional<Identity> keeperFor(Progress progress, Turn turn) {
    return turn.caller().identity().filter(known -> !progress.history().has(Fact.OLD_ROLE_MISSING));
  }

  private static Role emptied(Role role) {
    return Role.of(role.key()).withMetadata(role.metadata());
  }

  private ObjectPlan plan() {
    return progress.plan();
  }

  private History history() {
    return progress.history();
  }
}
