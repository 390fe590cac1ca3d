package io.github.rbacapply.apply;

import io.github.rbacapply.cluster.AbsenceCheck;
import io.github.rbacapply.cluster.ApiServer;
import io.github.rbacapply.cluster.ClusterReader;
import io.github.rbacapply.cluster.RequestFailed;
import io.github.rbacapply.cluster.RequestSender;
import io.github.rbacapply.cluster.Retries;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Gone;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.plan.Caller;
import io.github.rbacapply.plan.ObjectReconciliation;
import io.github.rbacapply.plan.ReconcileRequest;
import io.github.rbacapply.plan.Step;
import io.github.rbacapply.plan.StepResult;
import java.util.ArrayList;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Turns the steps of one call's state machine into requests, and the answers into results. */
final class StepSender {
  private final ApplierSettings settings;
  private final RequestSender sender;
  private final ApiServer server;
  private final ClusterReader reader;

  /** By object, the races that it has lost in all its turns. */
  private final Map<ObjectKey, Retries> retries = new ConcurrentHashMap<>();

  StepSender(
      ApplierSettings settings, RequestSender sender, ApiServer server, ClusterReader reader) {
    this.settings = settings;
    this.sender = sender;
    this.server = server;
    this.reader = reader;
  }

  /** Answers a question of the call as a whole. */
  StepResult answer(Step question, ReconcileRequest request) {
    if (question instanceof Step.ReadAll read) {
      return reader.readAgain(request.desired(), read);
    } else if (question instanceof Step.Survey survey) {
      return reader.survey(survey);
    } else if (question instanceof Step.AskIfGone ask) {
      var failures = new ArrayList<Failure>();
      Gone gone =
          new AbsenceCheck(sender, settings.wholeScope().get())
              .confirmed(ask.doubts(), failures::add);
      return new StepResult.Vanished(
          gone,
          gone.equals(Gone.NOTHING) ? null : reader.snapshot(request.knowing(gone), Set.of()),
          failures);
    }
    try {
      return Caller.of(sender.retrying(server::whoAmI));
    } catch (RequestFailed failed) {
      return Caller.unknown(failed.failure());
    }
  }

  /**
   * Takes one object's turn. The calls of one applier queue for an object, since all but one would
   * lose the race for it.
   */
  ObjectReconciliation take(ObjectReconciliation start, ReconcileRequest request) {

    try (ObjectLocks.Lock lock = settings.locks().acquire(start.key())) {
      ObjectReconciliation object = lock.hadToWait() ? start.readingAgain() : start;
      while (object.step().isPresent()) {
        Step step = object.step().get();
        object =
            object.next(noted(step, resultOf(step, object.key(), request), object.key(), request));
      }
      return object;
    }
  }

  /** Sends a create once, with no retry. */
  StepResult tryOnce(Step.Create create, ReconcileRequest request) {
    try {
      return noted(create, send(create), create.key(), request);
    } catch (RequestFailed failed) {
      sender.heedRetryAfter(failed);
      return noted(create, failed.result(), create.key(), request);
    }
  }

  /** Lets the cache know of a write, which it must not be believed about until it shows it. */
  private StepResult noted(Step step, StepResult result, ObjectKey key, ReconcileRequest request) {
    RbacCache cache = settings.cache();

    if (cache != null && step instanceof Step.Write write) {
      cache.ownWrites.add(request.policy().owner().orElse(null), key, write, result);
    }
    return result;
  }

  private StepResult resultOf(Step step, ObjectKey key, ReconcileRequest request) {
    try {
      if (step instanceof Step.BackOff backOff) {
        Retries its = retries.computeIfAbsent(key, unused -> sender.retries());
        return new StepResult.Verdict(its.awaitNextAttempt(new RequestFailed(backOff.cause())));
      }
      return step instanceof Step.Read
          ? new StepResult.Observed(reader.read(key, request.desired()))
          : sender.retrying(() -> send(step));
    } catch (RequestFailed failed) {
      return failed.result();
    }
  }

  private StepResult send(Step step) {
    if (step instanceof Step.Create create) {
      settings.beforeEachWrite().accept(create.object());
      Optional.ofNullable(settings.cache())
          .ifPresent(cache -> cache.ownWrites.expect(create.object()));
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
    }
    return new StepResult.Verdict(
        server.may("escalate", ((Step.ReviewEscalate) step).role().key()));
  }
}
