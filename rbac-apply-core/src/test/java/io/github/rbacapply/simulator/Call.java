package io.github.rbacapply.simulator;

import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.plan.Caller;
import io.github.rbacapply.plan.ObjectReconciliation;
import io.github.rbacapply.plan.Reconciliation;
import io.github.rbacapply.plan.Step;
import io.github.rbacapply.plan.StepResult;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One call in flight. Like the applier it only relays steps and answers, and decides nothing.
 *
 * @param seen what its cache holds, or the cluster at the first half of its snapshot; null before
 *     that and after the start
 * @param machine the production state, once the call has started
 * @param lanes the objects of the current round, whose requests may interleave
 * @param retried the retries of earlier turns, which count as in the applier
 */
record Call(
    String name,
    CallSpec spec,
    Store seen,
    Memo<Reconciliation> machine,
    List<Lane> lanes,
    Map<ObjectKey, Integer> retried,
    boolean isOver) {
  /** For one object in one call. Two calls that fight multiply the states with every retry. */
  private static final int MOST_RETRIES = 1;

  private static final int MOST_WAITS = 10;

  /**
   * The turn of one object.
   *
   * @param firstRead the cluster at the first half of a read
   * @param lostReply whether its request has taken effect and is about to be sent again
   */
  record Lane(Memo<ObjectReconciliation> object, Store firstRead, int retries, boolean lostReply) {
    Optional<Step> step() {
      return object.state.step();
    }

    ObjectKey key() {
      return object.state.key();
    }
  }

  /** A cached call knows the cluster as it is {@code now}, however late it starts. */
  static Call of(String name, CallSpec spec, Store now) {
    return new Call(name, spec, spec.isCached() ? now : null, null, List.of(), Map.of(), false);
  }

  List<Lane> busyLanes() {
    return lanes.stream().filter(lane -> lane.step().isPresent()).toList();
  }

  /** Returns whether the next request is one of the call as a whole. */
  boolean isReading() {
    return !isOver && (machine == null || machine.state.question().isPresent());
  }

  boolean hasOutcomes() {
    return !isReading() && lanes.isEmpty();
  }

  /** Forgets the history, so that all ways to end are one state. */
  Call over() {
    return new Call(name, spec, null, null, List.of(), Map.of(), true);
  }

  /** Reads the next half of the snapshot, or the answer to a question. */
  Call read(Store store) {
    if (machine != null) {
      return beginRound(
          machine.after(
              Reads.answer(spec, machine.state.question().orElseThrow(), store),
              (state, answer) -> state.next(answer)));
    }
    return seen == null
        ? new Call(name, spec, store, null, List.of(), Map.of(), false)
        : beginRound(spec.start(seen, store));
  }

  /** Reads the next half of a lane's object. Only a binding takes more than one request. */
  Call read(Lane lane, Store store) {
    if (lane.firstRead == null && lane.key().kind().isBinding()) {
      Store relevant = store.without(stored -> !Notation.target(stored.key()).equals(lane.key()));
      return with(lane, new Lane(lane.object, relevant, lane.retries, false));
    }
    return answered(
        lane,
        Reads.object(spec, lane.key(), lane.firstRead == null ? store : lane.firstRead, store));
  }

  Call resending(Lane lane) {
    return with(lane, new Lane(lane.object, null, lane.retries, true));
  }

  Call answered(Lane lane, StepResult result) {
    StepResult known =
        lane.lostReply && result instanceof StepResult.Failed failed
            ? failed.afterLostReply()
            : result;
    // A write that meets its own first attempt has lost no race.
    int retries = lane.lostReply ? Math.max(0, lane.retries - 1) : lane.retries;
    return with(lane, settled(lane.object.after(known, ObjectReconciliation::next), retries));
  }

  /** Answers the steps that do not depend on the cluster. */
  private static Lane settled(Memo<ObjectReconciliation> object, int retries) {
    if (object.state.step().orElse(null) instanceof Step.BackOff backOff) {
      boolean waitsForQuota = backOff.cause().quota() != StepResult.Quota.NO_OBSTACLE;
      var allowed = new StepResult.Verdict(retries < (waitsForQuota ? MOST_WAITS : MOST_RETRIES));
      return settled(object.after(allowed, ObjectReconciliation::next), retries + 1);
    }
    return new Lane(object, null, retries, false);
  }

  private Call with(Lane old, Lane next) {
    List<Lane> now = lanes.stream().map(lane -> lane.equals(old) ? next : lane).toList();
    return new Call(name, spec, null, machine, now, retried, false).endRoundIfIdle();
  }

  private Call beginRound(Memo<Reconciliation> state) {
    Step question = state.state.question().orElse(null);
    if (question instanceof Step.WhoAmI) {
      return beginRound(
          state.after(Caller.of(spec.caller()), (before, answer) -> before.next(answer)));
    }
    List<Lane> round =
        question != null
            ? List.of()
            : spec.turns(state).stream()
                .map(object -> settled(object, retried.getOrDefault(object.state.key(), 0)))
                .toList();
    return new Call(name, spec, null, state, round, retried, false).endRoundIfIdle();
  }

  private Call endRoundIfIdle() {
    if (lanes.isEmpty() || !busyLanes().isEmpty()) {
      return this;
    }
    List<Memo<ObjectReconciliation>> ends = lanes.stream().map(Lane::object).toList();
    var all = new HashMap<>(retried);
    lanes.stream()
        .filter(lane -> lane.retries > 0)
        .forEach(lane -> all.put(lane.key(), lane.retries));
    return new Call(name, spec, null, machine, List.of(), all, false)
        .beginRound(
            machine.after(
                ends, (state, round) -> state.next(round.stream().map(end -> end.state).toList())));
  }
}
