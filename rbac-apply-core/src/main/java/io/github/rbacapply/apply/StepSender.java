package io.github.rbacapply.apply;

import io.github.rbacapply.internal.http.ApiServer;
import io.github.rbacapply.internal.http.RequestFailed;
import io.github.rbacapply.internal.http.RequestSender;
import io.github.rbacapply.internal.http.Retries;
import io.github.rbacapply.internal.plan.Caller;
import io.github.rbacapply.internal.plan.ObjectReconciliation;
import io.github.rbacapply.internal.plan.ReconcileRequest;
import io.github.rbacapply.internal.plan.Step;
import io.github.rbacapply.internal.plan.StepResult;
import io.github.rbacapply.internal.read.ClusterReader;
import io.github.rbacapply.merge.Reason;

/** Turns the state machine's steps into requests, and the answers into results. */
record StepSender(
    ApplierSettings settings,
    ReconcileRequest request,
    RequestSender sender,
    ApiServer server,
    ClusterReader reader) {

  /**
   * Takes the steps of one object's stage. Calls of one applier take turns at an object, since all
   * but one would lose the race for it.
   *
   * @param isUnread whether only the cache has shown the object. If that may be stale, this returns
   *     with the step still to take: deciding afresh could rest on others that were not read.
   */
  ObjectReconciliation takeAll(ObjectReconciliation start, boolean isUnread) {
    if (start.step().isEmpty()) {
      return start;
    }
    try (ObjectLocks.Lock lock = settings.locks().acquire(start.key())) {
      if (lock.hadToWait()) {
        return isUnread ? start : takeSteps(start.readingAgain(), /* isUnread= */ false);
      }
      return takeSteps(start, isUnread);
    }
  }

  StepResult send(Step step) {
    if (step instanceof Step.Create create) {
      settings.beforeEachWrite().accept(create.object());
      return new StepResult.Written(server.create(create.object(), create.unmodelled()));
    } else if (step instanceof Step.Patch patch) {
      settings.beforeEachWrite().accept(patch.result());
      return new StepResult.Written(server.patch(patch.actual(), patch.result()));
    } else if (step instanceof Step.Delete delete) {
      return new StepResult.Written(server.delete(delete.actual()));
    } else if (step instanceof Step.DryRunCreate create) {
      return new StepResult.Admitted(server.dryRunCreate(create.object()));
    } else if (step instanceof Step.DryRunPatch dryRun) {
      return new StepResult.Admitted(
          server.dryRunPatch(dryRun.patch().actual(), dryRun.patch().result()));
    } else if (step instanceof Step.DryRunDelete delete) {
      server.dryRunDelete(delete.key());
      return new StepResult.Verdict(true);
    } else if (step instanceof Step.ReviewEscalate review) {
      return new StepResult.Verdict(server.may("escalate", review.role().key()));
    } else if (step instanceof Step.Read read) {
      return new StepResult.Observed(reader.read(read.key(), request.desired()));
    } else if (step instanceof Step.ListBindings list) {
      return reader.bindingsTo(list.roles());
    }
    return whoAmI();
  }

  private ObjectReconciliation takeSteps(ObjectReconciliation start, boolean isUnread) {
    Retries retries = sender.retries();
    ObjectReconciliation state = start;
    boolean restsOnCache = isUnread;
    while (state.step().isPresent()) {
      Step step = state.step().get();
      StepResult result = resultOf(step, retries);
      RbacCache cache = settings.cache();
      if (cache != null && step instanceof Step.Write write) {
        cache.ownWrites.add(request.policy().owner().orElse(null), state.key(), write, result);
      }
      if (restsOnCache
          && result instanceof StepResult.Failed failed
          && suggestsStaleCache(step, failed)) {
        sender.heedRetryAfter(new RequestFailed(failed));
        return state;
      }
      restsOnCache &= result instanceof StepResult.Admitted;
      state = state.next(result);
    }
    return state;
  }

  /** The server checks rights and quota before it looks whether a new object exists. */
  private static boolean suggestsStaleCache(Step step, StepResult.Failed failed) {
    return step instanceof Step.Create
        ? !failed.mayHaveTakenEffect()
        : failed.failure().reason() == Reason.CONTENDED;
  }

  private StepResult resultOf(Step step, Retries retries) {
    try {
      return step instanceof Step.BackOff backOff
          ? new StepResult.Verdict(retries.awaitNextAttempt(new RequestFailed(backOff.cause())))
          : send(step);
    } catch (RequestFailed failed) {
      return failed.result();
    }
  }

  private Caller whoAmI() {
    try {
      return Caller.of(sender.retrying(server::whoAmI));
    } catch (RequestFailed failed) {
      return Caller.unknown(failed.failure());
    }
  }
}
