package io.github.rbacapply.apply;

import io.github.rbacapply.internal.http.ApiServer;
import io.github.rbacapply.internal.http.Parallel;
import io.github.rbacapply.internal.http.RequestFailed;
import io.github.rbacapply.internal.http.RequestSender;
import io.github.rbacapply.internal.http.Retries;
import io.github.rbacapply.internal.plan.BundlePlan;
import io.github.rbacapply.internal.plan.Caller;
import io.github.rbacapply.internal.plan.ObjectReconciliation;
import io.github.rbacapply.internal.plan.Planner;
import io.github.rbacapply.internal.plan.ReconcileRequest;
import io.github.rbacapply.internal.plan.Reconciliation;
import io.github.rbacapply.internal.plan.Snapshot;
import io.github.rbacapply.internal.plan.Step;
import io.github.rbacapply.internal.plan.StepResult;
import io.github.rbacapply.internal.read.ClusterReader;
import io.github.rbacapply.merge.Plan;
import io.github.rbacapply.model.Scope;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/**
 * One call of an applier. It reads, sends, waits and retries, and leaves every decision to {@link
 * Reconciliation}.
 */
final class ApplierCall {
  private final ApplierSettings settings;
  private final Scope scope;
  private final Parallel parallel;
  private final LivenessCheck liveness = new LivenessCheck();
  private final ReconcileRequest request;
  private final RequestSender sender;
  private final ApiServer server;
  private final ClusterReader reader;

  ApplierCall(ApplierSettings settings, Scope scope, ReconcileRequest request, Parallel parallel) {
    this.parallel = parallel;
    this.settings = settings;
    this.scope = scope;
    this.request = liveness.guard(request);
    this.sender =
        new RequestSender(
            new ClusterTransport(settings.cluster(), settings.listener()), settings.limits());
    this.server = new ApiServer(sender, scope, settings.fieldManager());
    this.reader = new ClusterReader(scope, sender, server, parallel);
  }

  /** Carries the request out. */
  Report run() {
    long started = System.nanoTime();
    Listener listener = settings.listener();
    BundlePlan plan =
        Optional.ofNullable(settings.cache())
            .flatMap(cache -> cache.convergedPlan(request, scope))
            .orElseGet(this::readAndPlan);

    Reconciliation state = answerQuestions(Reconciliation.of(liveness.reportIn(plan)));
    listener.planned(state.plan());
    state.outcomes().forEach(known -> listener.objectFinished(Outcome.of(known)));
    for (var wave = state.wave(); !wave.isEmpty(); wave = state.wave()) {
      state = state.next(parallel.map(wave, this::takeSteps));
    }

    Report report = Report.from(state, server.warnings(), sender.unheededRetryAfter());
    listener.callFinished(report, Duration.ofNanos(System.nanoTime() - started));
    return report;
  }

  /** Returns what {@link #run} would do, and writes nothing. */
  Plan dryRun() {
    BundlePlan plan = liveness.reportIn(readAndPlan());
    // A cleanup's questions decide what it retains. An apply's plan is made from reads alone.
    if (request.operation() != ReconcileRequest.Operation.APPLY) {
      plan = answerQuestions(Reconciliation.of(plan)).plan();
    }
    return plan.isConverged() ? plan : plan.withOtherRoles(reader.roles(plan.unmanagedRoles()));
  }

  private BundlePlan readAndPlan() {
    RbacCache cache = settings.cache();
    Snapshot snapshot =
        reader.snapshot(request, cache == null ? Set.of() : cache.unlabelled(request, scope));
    return Planner.plan(request.withGoneInstancesAmong(snapshot.found()), snapshot);
  }

  private Reconciliation answerQuestions(Reconciliation start) {
    Reconciliation state = start;
    while (state.question().isPresent()) {
      state = state.next(send(state.question().get()));
    }
    return state;
  }

  private ObjectReconciliation takeSteps(ObjectReconciliation start) {
    Retries retries = sender.retries();
    ObjectReconciliation state = start;
    while (state.step().isPresent()) {
      Step step = state.step().get();
      try {
        state =
            state.next(
                step instanceof Step.BackOff backOff
                    ? new StepResult.Reviewed(
                        retries.awaitNextAttempt(new RequestFailed(backOff.cause())))
                    : send(step));
      } catch (RequestFailed failed) {
        state = state.next(failed.result());
      }
    }
    state.outcome().map(Outcome::of).ifPresent(settings.listener()::objectFinished);
    return state;
  }

  private StepResult send(Step step) {
    if (step instanceof Step.Create create) {
      return new StepResult.Written(server.create(create.object(), create.unmodelled()));
    } else if (step instanceof Step.Patch patch) {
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
      return new StepResult.Reviewed(true);
    } else if (step instanceof Step.ReviewEscalate review) {
      return new StepResult.Reviewed(server.mayEscalate(review.role().key()));
    } else if (step instanceof Step.Read read) {
      return new StepResult.Observed(reader.read(read.key(), request.desired()));
    } else if (step instanceof Step.ListBindings list) {
      return reader.bindingsTo(list.roles());
    }
    return whoAmI();
  }

  private Caller whoAmI() {
    try {
      return Caller.of(sender.retrying(server::whoAmI));
    } catch (RequestFailed failed) {
      return Caller.unknown(failed.failure());
    }
  }
}
