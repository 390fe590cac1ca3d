package io.github.rbacapply.simulator;

import io.github.rbacapply.internal.plan.Caller;
import io.github.rbacapply.internal.plan.ObjectReconciliation;
import io.github.rbacapply.internal.plan.Reconciliation;
import io.github.rbacapply.internal.plan.Step;
import io.github.rbacapply.internal.plan.StepResult;
import io.github.rbacapply.model.ObjectKey;
import java.util.List;
import java.util.Optional;

/**
 * One call in flight. Like the applier it only relays steps and answers, and decides nothing.
 *
 * @param firstRead the cluster at the first half of the snapshot, until the second
 * @param machine the production state, once the snapshot is read
 * @param lanes the objects of the current wave, whose requests may interleave
 */
record Call(
    String name,
    CallSpec spec,
    Store firstRead,
    Memo<Reconciliation> machine,
    List<Lane> lanes,
    boolean isOver) {
  /** For one object in one wave. Two calls that fight multiply the states with every retry. */
  private static final int MOST_RETRIES = 1;

  private static final int MOST_WAITS = 10;

  /** The work on one object. {@code firstRead} is the cluster at the first half of a read. */
  record Lane(Memo<ObjectReconciliation> object, Store firstRead, int retries) {
    Optional<Step> step() {
      return object.state.step();
    }

    boolean mayRetry() {
      return retries < MOST_RETRIES;
    }

    ObjectKey key() {
      return object.state.key();
    }
  }

  static Call of(String name, CallSpec spec) {
    return new Call(name, spec, null, null, List.of(), false);
  }

  List<Lane> busyLanes() {
    return lanes.stream().filter(lane -> lane.step().isPresent()).toList();
  }

  boolean hasOutcomes() {
    return machine != null && lanes.isEmpty();
  }

  /** Forgets the history, so that all ways to end are one state. */
  Call over() {
    return new Call(name, spec, null, null, List.of(), true);
  }

  /** Reads the next half of the snapshot. */
  Call readSnapshot(Store store) {
    if (firstRead == null) {
      return new Call(name, spec, store, null, List.of(), false);
    }
    Memo<Reconciliation> state = spec.start(Reads.snapshot(spec.request(), firstRead, store));
    while (state.state.question().isPresent()) {
      state = state.after(Caller.of(spec.caller()), (before, answer) -> before.next(answer));
    }
    return beginWave(state);
  }

  /** Reads the next half of a lane's object. Only a binding takes more than one request. */
  Call read(Lane lane, Store store) {
    if (lane.firstRead == null && lane.key().kind().isBinding()) {
      Store relevant = store.without(stored -> !Notation.target(stored.key()).equals(lane.key()));
      return with(lane, new Lane(lane.object, relevant, lane.retries));
    }
    Store early = lane.firstRead == null ? store : lane.firstRead;
    return answered(
        lane,
        new StepResult.Observed(Reads.object(lane.key(), spec.request(), early, store)),
        true);
  }

  Call answered(Lane lane, StepResult result, boolean mayRetry) {
    return with(
        lane,
        settled(lane.object.after(result, ObjectReconciliation::next), lane.retries, mayRetry));
  }

  /** Answers the steps that do not depend on the cluster. */
  private Lane settled(Memo<ObjectReconciliation> object, int retries, boolean mayRetry) {
    Step step = object.state.step().orElse(null);
    if (step instanceof Step.BackOff backOff) {

      boolean mayWait =
          backOff.cause().quota() != StepResult.Quota.NO_OBSTACLE && retries < MOST_WAITS;
      var allowed = new StepResult.Verdict(mayRetry && (retries < MOST_RETRIES || mayWait));
      return settled(object.after(allowed, ObjectReconciliation::next), retries + 1, mayRetry);
    }
    return step instanceof Step.WhoAmI
        ? settled(
            object.after(Caller.of(spec.caller()), ObjectReconciliation::next), retries, mayRetry)
        : new Lane(object, null, retries);
  }

  private Call with(Lane old, Lane next) {
    List<Lane> now = lanes.stream().map(lane -> lane.equals(old) ? next : lane).toList();
    return new Call(name, spec, null, machine, now, false).endWaveIfIdle();
  }

  private Call beginWave(Memo<Reconciliation> state) {
    List<Lane> wave = spec.wave(state).stream().map(object -> settled(object, 0, true)).toList();
    return new Call(name, spec, null, state, wave, false).endWaveIfIdle();
  }

  private Call endWaveIfIdle() {
    if (lanes.isEmpty() || !busyLanes().isEmpty()) {
      return this;
    }
    List<Memo<ObjectReconciliation>> ends = lanes.stream().map(Lane::object).toList();
    return beginWave(
        machine.after(
            ends, (state, wave) -> state.next(wave.stream().map(end -> end.state).toList())));
  }
}
