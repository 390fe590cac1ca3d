package io.github.rbacapply.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where one object stands in a call. Each state but the first two has a request to send.
 *
 * <pre>
 * Waiting -> Trying -> Writing or Revoking -> the next write, Waiting or Done
 * a lost race:          -> BackingOff -> Rereading -> the next write
 * a role that escalates: -> Escalating -> Writing
 * </pre>
 */
sealed interface ObjectState {
  /** It has work, and the order has not given it a turn. */
  record Waiting() implements ObjectState {}

  /** It needs no write. */
  record Done() implements ObjectState {}

  /** A state within a turn. */
  sealed interface Busy extends ObjectState {
    Turn turn();

    Step step();
  }

  /** It sends the dry runs that must pass before {@code then}. */
  record Trying(List<Step> dryRuns, Sending then) implements Busy {
    @Override
    public Turn turn() {
      return then.turn();
    }

    @Override
    public Step step() {
      return dryRuns.get(0);
    }
  }

  /** A state that sends a write. */
  sealed interface Sending extends Busy {
    @Override
    Step.Write step();
  }

  /** It sends a write of its change. */
  record Writing(Turn turn, Step.Write step) implements Sending {}

  /** It sends a write that only takes access away, or removes a temporary binding. */
  record Revoking(Turn turn, Step.Write step) implements Sending {}

  /** It asks whether a role that was denied may be created empty and then filled. */
  record Escalating(Turn turn, Step.ReviewEscalate step) implements Busy {}

  /** It pauses after a lost race, or for a quota. */
  record BackingOff(Turn turn, Step.BackOff step) implements Busy {}

  /** It is read again. */
  record Rereading(Turn turn, Step.Read step) implements Busy {}

  /**
   * One stretch of work with no look at other objects.
   *
   * @param last the turn's latest write
   */
  record Turn(Allowance allowance, Caller caller, Step.@Nullable Write last, int waitsForQuota) {
    Turn after(Step.@Nullable Write write) {
      return new Turn(allowance, caller, write, waitsForQuota);
    }

    Turn waitingForQuota() {
      return new Turn(allowance, caller, null, waitsForQuota + 1);
    }
  }
}
