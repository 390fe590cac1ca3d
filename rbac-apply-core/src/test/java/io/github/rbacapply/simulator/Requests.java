package io.github.rbacapply.simulator;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.plan.ObjectOutcome;
import io.github.rbacapply.plan.Step;
import io.github.rbacapply.plan.StepResult;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Carries a call's next request to the server and the answer back, and has the laws checked. */
final class Requests {
  private static final int MOST_REQUESTS = 400;

  /** What can go wrong on the way. */
  enum Fault {
    NONE,
    /** The write takes effect, its reply is lost, and the call tries again. */
    LOST,
    /** The same, but the call's attempts are used up. */
    LOST_FOR_GOOD,
    /** The request never arrives, and the call's attempts are used up. */
    DOWN
  }

  /**
   * The world after one request or a whole call.
   *
   * @param writes how many writes were sent
   * @param outcomes null unless the call has ended
   */
  record Result(World world, int writes, List<ObjectOutcome> outcomes) {
    boolean succeeded() {
      return outcomes.stream().allMatch(outcome -> outcome.failure().isEmpty());
    }
  }

  /** Takes a line for each request; null unless a failure is being explained. */
  private final Consumer<String> trace;

  Requests(Consumer<String> trace) {
    this.trace = trace;
  }

  /** Runs a new call with nobody in its way, until it ends or has sent {@code mostWrites}. */
  Result runAlone(World start, String name, CallSpec spec, int mostWrites) {
    World world = start.with(Call.of(name, spec, start.store()), null);
    int writes = 0;
    for (int i = 0; i < MOST_REQUESTS; i++) {
      Call call = world.call(name).orElseThrow();
      Result result = send(world, call, Iterables.getFirst(call.busyLanes(), null), Fault.NONE);
      world = result.world;
      writes += result.writes;
      if (result.outcomes != null || writes == mostWrites) {
        return new Result(world, writes, result.outcomes);
      }
    }
    throw new Law.Violation(Law.CONVERGENT, "the call does not end");
  }

  /** Sends the next request of {@code lane}, which is null for one of the call as a whole. */
  Result send(World world, Call call, Call.Lane lane, Fault fault) {
    Store store = world.store();
    Witness witness = world.witnesses().getOrDefault(call.name(), Witness.at(store));
    Step step = lane == null ? null : lane.step().orElseThrow();
    if (lane == null || step instanceof Step.Read) {
      log(call, () -> "reads " + (lane == null ? "the cluster" : Notation.name(lane.key())));
      if (call.spec().isCached() && call.seen() != null && !call.seen().equals(store)) {
        witness = witness.reading(call.spec(), call.seen()).withStaleCache(call.seen());
      }
      return ended(
          world,
          lane == null ? call.read(store) : call.read(lane, store),
          witness.reading(call.spec(), store),
          0);
    }
    StepResult noReply = ServerModel.failure(Reason.UNAVAILABLE, 0);
    ServerModel.Reply reply =
        fault == Fault.DOWN
            ? new ServerModel.Reply(store, noReply)
            : new ServerModel(store, world.webhook(), call.spec().caller()).answer(step);
    log(
        call,
        () ->
            describe(step)
                + (reply.result() instanceof StepResult.Failed failed
                    ? " " + failed.failure().reason()
                    : "")
                + (reply.store().equals(store) ? "" : "  => " + reply.store()));
    World next = world;
    if (!reply.store().equals(store)) {
      Step.Write write = (Step.Write) step;
      new WriteLaws(call, witness, write, world, reply.store()).check();
      next = world.written(reply.store(), write.key(), call);
    }
    int writes = step instanceof Step.Write ? 1 : 0;
    if (fault == Fault.LOST) {
      return ended(next, call.resending(lane), witness, writes);
    } else if (fault != Fault.NONE
        || (reply.result() instanceof StepResult.Failed failed
            && failed.failure().reason() != Reason.CONTENDED)) {
      // A full quota answers a repeated create before the server says that the object exists.
      boolean hidesLostCreate =
          step instanceof Step.Create
              && store.get(lane.key()) != null
              && world.webhook() == Webhook.QUOTA_OF_TWO
              && witness.found() != null
              && witness.found().get(lane.key()) == null;
      witness =
          witness.refused(
              lane.key(),
              fault != Fault.NONE
                  || hidesLostCreate
                  || step instanceof Step.Patch
                  || step instanceof Step.DryRunPatch);
    }
    return ended(
        next, call.answered(lane, fault == Fault.NONE ? reply.result() : noReply), witness, writes);
  }

  private Result ended(World world, Call call, Witness witness, int writes) {
    if (!call.hasOutcomes()) {
      return new Result(world.with(call, witness), writes, null);
    }
    List<ObjectOutcome> outcomes = call.machine().state.outcomes();
    outcomes.forEach(
        outcome ->
            log(
                call,
                () ->
                    "reports "
                        + outcome.change().action()
                        + " "
                        + Notation.name(outcome.change().key())
                        + outcome.failure().map(failure -> " " + failure.reason()).orElse("")));
    new OutcomeLaws(
            call.spec(),
            witness,
            Maps.uniqueIndex(outcomes, outcome -> outcome.change().key()),
            world.store(),
            world.webhook())
        .check();
    return new Result(world.with(call.over(), null), writes, outcomes);
  }

  private void log(Call call, Supplier<String> line) {
    if (trace != null) {
      trace.accept(call.name() + " " + line.get());
    }
  }

  private static String describe(Step step) {
    return step.getClass().getSimpleName()
        + (step instanceof Step.Write write ? " " + Notation.name(write.key()) : "");
  }
}
