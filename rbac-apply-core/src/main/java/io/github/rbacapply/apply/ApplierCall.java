package io.github.rbacapply.apply;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.github.rbacapply.cluster.ApiServer;
import io.github.rbacapply.cluster.ClusterReader;
import io.github.rbacapply.cluster.Parallel;
import io.github.rbacapply.cluster.RequestSender;
import io.github.rbacapply.merge.Change;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Plan;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.plan.ObjectOutcome;
import io.github.rbacapply.plan.ObjectReconciliation;
import io.github.rbacapply.plan.ReconcileRequest;
import io.github.rbacapply.plan.Reconciliation;
import io.github.rbacapply.plan.Shortcuts;
import io.github.rbacapply.plan.Step;
import io.github.rbacapply.plan.StepResult;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One call of an applier. It reads and sends, and leaves every decision to {@link Reconciliation}.
 */
final class ApplierCall {
  private final ApplierSettings settings;
  private final Scope scope;
  private final Parallel parallel;
  private final LivenessCheck liveness = new LivenessCheck();
  private final RequestSender sender;
  private final ApiServer server;
  private final ClusterReader reader;
  private final StepSender steps;

  /** What the listener has been told of. A call that starts again still reports what it wrote. */
  private final Map<ObjectKey, Outcome> finished = new ConcurrentHashMap<>();

  /** A create whose result is left to the loop, to which it may look like no change. */
  private volatile @Nullable Outcome perhapsCreated;

  ApplierCall(ApplierSettings settings, Scope scope, Parallel parallel) {
    this.parallel = parallel;
    this.settings = settings;
    this.scope = scope;
    this.sender =
        new RequestSender(
            new ClusterTransport(settings.cluster(), settings.listener()), settings.limits());
    this.server = new ApiServer(sender, scope, settings.fieldManager());
    this.reader = new ClusterReader(scope, sender, server, parallel);
    this.steps = new StepSender(settings, sender, server, reader);
  }

  /** Carries the request out. */
  Report run(ReconcileRequest given) {
    ReconcileRequest request = liveness.wrapTestIn(given);
    RbacCache cache = settings.cache();
    Map<ObjectKey, Stored> found = cache == null ? null : cache.objectsFor(request, scope);
    List<Change> creates =
        found != null && found.isEmpty() ? Shortcuts.firstApply(request, scope).orElse(null) : null;
    if (creates != null && createAll(creates, request)) {
      return Report.ofChanges(creates, server.warnings());
    }
    Optional<Reconciliation> cached =
        cache == null ? Optional.empty() : cache.start(request, scope, reader);
    return carryOut(cached.orElseGet(() -> read(request)));
  }

  /**
   * Returns false as soon as one is not stored as it was sent. The loop then goes on from there.
   */
  private boolean createAll(List<Change> creates, ReconcileRequest request) {
    settings
        .listener()
        .planned(
            () ->
                new Plan(
                    creates,
                    List.of(),
                    List.of(),
                    creates.isEmpty(),
                    List.of(),
                    Lists.transform(creates, each -> each.after().orElseThrow())));
    for (Change change : creates) {
      RbacObject object = change.after().orElseThrow();
      StepResult result = steps.tryOnce(new Step.Create(object, ""), request);
      if (result instanceof StepResult.Written written
          && requireNonNull(written.stored()).object().equals(object)) {
        finish(Outcome.of(change, null));
      } else {
        if (!(result instanceof StepResult.Failed failed) || failed.mayHaveTakenEffect()) {
          perhapsCreated = Outcome.of(change, null);
        }
        return false;
      }
    }
    return true;
  }

  /** The applier's loop. */
  private Report carryOut(Reconciliation start) {
    Reconciliation call = answering(Reconciliation::question, liveness.reportIn(start));
    settings.listener().planned(call::plan);
    for (var turns = call.turns(); !turns.isEmpty(); turns = call.turns()) {
      ReconcileRequest request = call.request();
      call = call.next(parallel.map(turns, object -> take(object, request)));
      call = answering(Reconciliation::question, call);
    }
    call.outcomes().forEach(this::finish);
    return Report.from(call, finished.values(), server.warnings(), sender.pendingRetryAfter());
  }

  private Reconciliation answering(
      Function<Reconciliation, Optional<Step>> question, Reconciliation start) {
    Reconciliation call = start;
    for (var next = question.apply(call); next.isPresent(); next = question.apply(call)) {
      call = call.next(steps.answer(next.get(), call.request()));
    }
    return call;
  }

  private ObjectReconciliation take(ObjectReconciliation object, ReconcileRequest request) {
    ObjectReconciliation end = steps.take(object, request);
    end.outcome().ifPresent(this::finish);
    return end;
  }

  /** Returns the report if the cache shows that there is nothing to do. */
  Optional<Report> fromCacheAlone(ReconcileRequest request) {
    return Optional.ofNullable(settings.cache())
        .flatMap(cache -> cache.converged(liveness.wrapTestIn(request), scope))
        .map(this::carryOut);
  }

  /** Returns what {@link #run} would do, and writes nothing. */
  Plan plan(ReconcileRequest request) {
    Reconciliation start = read(liveness.wrapTestIn(request));
    return answering(Reconciliation::questionOfPlan, liveness.reportIn(start)).plan(reader::roles);
  }

  /** Lists the namespaces that match and are not being deleted. */
  Set<String> listNamespaces(Selector selector) {
    return sender.retrying(() -> server.activeNamespaces(selector));
  }

  /** Returns the report of a call that cannot go on. */
  Report givenUp(Failure cause) {
    return Report.givenUp(cause, sender.pendingRetryAfter());
  }

  private Reconciliation read(ReconcileRequest request) {
    RbacCache cache = settings.cache();
    Set<ObjectKey> unlabelled =
        cache == null ? Set.of() : cache.objects.view(request, scope).unlabelled();
    return Reconciliation.of(request, reader.snapshot(request, unlabelled));
  }

  private void finish(ObjectOutcome result) {
    Outcome outcome = Outcome.of(result);
    finish(
        perhapsCreated != null
                && perhapsCreated.key().equals(outcome.key())
                && outcome.status() == Outcome.Status.UNCHANGED
            ? perhapsCreated
            : outcome);
  }

  private void finish(Outcome outcome) {
    Outcome earlier = finished.get(outcome.key());
    boolean isNews =
        earlier == null
            || !(outcome.equals(earlier)
                || (earlier.wasWritten() && outcome.status() == Outcome.Status.UNCHANGED));
    if (isNews) {
      finished.put(outcome.key(), outcome);
      settings.listener().objectFinished(outcome);
    }
  }
}
