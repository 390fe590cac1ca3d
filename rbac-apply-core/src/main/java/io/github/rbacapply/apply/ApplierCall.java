package io.github.rbacapply.apply;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import io.github.rbacapply.internal.http.AbsenceCheck;
import io.github.rbacapply.internal.http.ApiServer;
import io.github.rbacapply.internal.http.Parallel;
import io.github.rbacapply.internal.http.RequestFailed;
import io.github.rbacapply.internal.http.RequestSender;
import io.github.rbacapply.internal.merge.Gone;
import io.github.rbacapply.internal.plan.BundlePlan;
import io.github.rbacapply.internal.plan.ObjectOutcome;
import io.github.rbacapply.internal.plan.ObjectReconciliation;
import io.github.rbacapply.internal.plan.Planner;
import io.github.rbacapply.internal.plan.ReconcileRequest;
import io.github.rbacapply.internal.plan.Reconciliation;
import io.github.rbacapply.internal.plan.Snapshot;
import io.github.rbacapply.internal.read.ClusterReader;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Plan;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * One call of an applier. It reads, sends, waits and retries, and leaves every decision to {@link
 * Reconciliation}.
 */
final class ApplierCall {
  private final ApplierSettings settings;
  private final Scope scope;
  private final Parallel parallel;
  private final LivenessCheck liveness = new LivenessCheck();
  private final RequestSender sender;
  private final ApiServer server;
  private final ClusterReader reader;

  /** What has been written so far. A call that starts again still reports it. */
  private final Map<ObjectKey, Outcome> written = new ConcurrentHashMap<>();

  ApplierCall(ApplierSettings settings, Scope scope, Parallel parallel) {
    this.parallel = parallel;
    this.settings = settings;
    this.scope = scope;
    this.sender =
        new RequestSender(
            new ClusterTransport(settings.cluster(), settings.listener()), settings.limits());
    this.server = new ApiServer(sender, scope, settings.fieldManager());
    this.reader = new ClusterReader(scope, sender, server, parallel);
  }

  /** Carries the request out. */
  Report run(ReconcileRequest given) {
    ReconcileRequest request = liveness.wrapTestIn(given);
    if (settings.cache() != null) {
      settings.cache().objects.beforeReading(request);
    }
    // An optimistic run writes to some objects unread, so it ends early if the cache was stale.
    return fromCacheAlone(given)
        .or(() -> planAndCarryOut(request, /* optimistic= */ true))
        .or(() -> planAndCarryOut(request, /* optimistic= */ false))
        .orElseThrow();
  }

  /** Returns the report if the cache shows that there is nothing to do. */
  Optional<Report> fromCacheAlone(ReconcileRequest request) {
    return cachedPlanner(liveness.wrapTestIn(request))
        .flatMap(CachedPlanner::converged)
        .flatMap(plan -> carryOut(plan, Set.of()));
  }

  /** Returns what {@link #run} would do, and writes nothing. */
  Plan plan(ReconcileRequest request) {
    BundlePlan plan =
        liveness.reportIn(withoutWhatIsGone(readAndPlan(liveness.wrapTestIn(request))));
    // A cleanup's questions decide what it retains. An apply's plan is made from reads alone.
    if (request.operation() != ReconcileRequest.Operation.APPLY) {
      plan = answerQuestions(Reconciliation.of(plan)).plan();
    }
    return plan.isConverged() ? plan : plan.withOtherRoles(reader.roles(plan.unmanagedRoles()));
  }

  /** Lists the namespaces that match and are not being deleted. */
  Set<String> listNamespaces(Selector selector) {
    return sender.retrying(() -> server.activeNamespaces(selector));
  }

  /** Returns the report of a call that cannot go on. */
  Report givenUp(Failure cause) {
    return Report.givenUp(cause, sender.pendingRetryAfter());
  }

  private Optional<CachedPlanner> cachedPlanner(ReconcileRequest request) {
    return Optional.ofNullable(settings.cache())
        .filter(cache -> cache.objects.covers(request, scope))
        .map(cache -> new CachedPlanner(cache, request, scope));
  }

  private Optional<Report> planAndCarryOut(ReconcileRequest request, boolean optimistic) {
    CachedPlanner.Planned planned =
        cachedPlanner(request)
            .map(planner -> planner.plan(reader, optimistic))
            .orElseGet(() -> new CachedPlanner.Planned(readAndPlan(request), Set.of()));
    return carryOut(withoutWhatIsGone(planned.plan()), planned.unread());
  }

  /** Asks whether what stands in the plan's way still exists, and plans again if it does not. */
  private BundlePlan withoutWhatIsGone(BundlePlan plan) {
    var check = new AbsenceCheck(sender, settings.wholeScope().get());
    Gone gone = Gone.NOTHING;
    var failures = new ArrayList<Failure>();
    for (Gone doubt : ImmutableSet.copyOf(plan.doubts())) {
      try {
        gone = sender.retrying(() -> check.confirms(doubt)) ? gone.plus(doubt) : gone;
      } catch (RequestFailed failed) {
        failures.add(failed.failure());
      }
    }
    return (gone.equals(Gone.NOTHING) ? plan : readAndPlan(plan.request().knowing(gone)))
        .withSearchFailures(failures);
  }

  private BundlePlan readAndPlan(ReconcileRequest request) {
    RbacCache cache = settings.cache();
    Snapshot snapshot =
        reader.snapshot(
            request, cache == null ? Set.of() : cache.objects.view(request, scope).unlabelled());
    return Planner.plan(request.withGoneInstancesAmong(snapshot.found()), snapshot);
  }

  /** Returns nothing if one of the {@code unread} objects is not as the cache showed it. */
  private Optional<Report> carryOut(BundlePlan plan, Set<ObjectKey> unread) {
    Set<ObjectKey> stillUnread = Sets.newConcurrentHashSet(unread);
    var steps = new StepSender(settings, plan.request(), sender, server, reader);
    Reconciliation state = answerQuestions(Reconciliation.of(liveness.reportIn(plan)));
    settings.listener().planned(state.plan());
    state.outcomes().forEach(this::finished);
    for (var wave = state.wave(); !wave.isEmpty(); wave = state.wave()) {
      List<ObjectReconciliation> after =
          parallel.map(
              wave,
              object -> {
                boolean isUnread = object.step().isPresent() && stillUnread.remove(object.key());
                ObjectReconciliation end = steps.takeAll(object, isUnread);
                end.outcome().ifPresent(this::finished);
                return end;
              });
      if (after.stream().anyMatch(object -> object.step().isPresent())) {
        return Optional.empty();
      }
      state = state.next(after);
    }
    return Optional.of(Report.from(state, written, server.warnings(), sender.pendingRetryAfter()));
  }

  private Reconciliation answerQuestions(Reconciliation start) {
    var steps = new StepSender(settings, start.plan().request(), sender, server, reader);
    Reconciliation state = start;
    while (state.question().isPresent()) {
      state = state.next(steps.send(state.question().get()));
    }
    return state;
  }

  private void finished(ObjectOutcome result) {
    Outcome outcome = Outcome.of(result);
    if (outcome.status() != Outcome.Status.UNCHANGED || !written.containsKey(outcome.key())) {
      settings.listener().objectFinished(outcome);
    }
    if (outcome.wasWritten()) {
      written.put(outcome.key(), outcome);
    }
  }
}
