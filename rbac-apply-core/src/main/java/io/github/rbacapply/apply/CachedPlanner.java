package io.github.rbacapply.apply;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.github.rbacapply.internal.plan.BundlePlan;
import io.github.rbacapply.internal.plan.Planner;
import io.github.rbacapply.internal.plan.Premises;
import io.github.rbacapply.internal.plan.ReconcileRequest;
import io.github.rbacapply.internal.plan.Reconciliation;
import io.github.rbacapply.internal.plan.Snapshot;
import io.github.rbacapply.internal.read.ClusterReader;
import io.github.rbacapply.internal.watch.CachedObjects;
import io.github.rbacapply.internal.watch.OwnWrites;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Scope;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Plans one apply from a cache, and reads only what the cache cannot vouch for. */
record CachedPlanner(RbacCache cache, ReconcileRequest request, Scope scope) {
  /**
   * A plan from the cache.
   *
   * @param presumesAbsence whether it creates objects that nobody has looked for
   */
  record Planned(BundlePlan plan, boolean presumesAbsence) {}

  /** Returns the verdict if there is nothing to do, and needs no request to be sure of that. */
  Optional<Verdicts.Verdict> converged() {
    if (!cache.ownWrites.concerning(request, scope).isEmpty()) {
      return Optional.empty();
    }
    CachedObjects.View view = cache.objects.view(request, scope);

    if (view.objects().size() < request.desired().objects().size()) {
      return Optional.empty();
    }
    BundlePlan plan = planFor(Snapshot.of(request, view.objects(), view.unlabelled()));
    if (!plan.isConverged() || !Premises.of(plan, false).isEmpty()) {
      return Optional.empty();
    }
    var verdict =
        new Verdicts.Verdict(
            scope,
            view.objects(),
            plan,
            Report.from(Reconciliation.of(plan), Map.of(), List.of(), Duration.ZERO));
    cache.verdicts.remember(verdict);
    return Optional.of(verdict);
  }

  /**
   * Plans, reads the plan's premises, and plans again, until they are as the plan took them to be.
   */
  Planned plan(ClusterReader reader, boolean mayPresumeAbsence) {
    // The writes first: one that is seen in between is then in both, not in neither.
    List<OwnWrites.Write> unseen = cache.ownWrites.concerning(request, scope);
    CachedObjects.View view = cache.objects.view(request, scope);
    var read = new HashSet<ObjectKey>();
    var midReplace = new HashSet<ObjectKey>();
    for (OwnWrites.Write write : unseen) {
      read.add(write.target());
      if (!write.key().equals(write.target())) {
        midReplace.add(write.target());
      }
    }
    request.desired().objects().stream()
        .map(RbacObject::key)
        .filter(key -> !scope.contains(key))
        .forEach(read::add);
    Snapshot snapshot = Snapshot.of(request, view.objects(), view.unlabelled());
    snapshot = reader.readAgain(request, snapshot, read, midReplace);
    cache.ownWrites.settle(unseen, snapshot);
    BundlePlan plan;
    Snapshot planned;
    do {
      planned = snapshot;
      plan = planFor(planned);
      Set<ObjectKey> more =
          Sets.difference(Premises.of(plan, mayPresumeAbsence), read).immutableCopy();
      snapshot = reader.readAgain(request, planned, more, Set.of());
      read.addAll(more);
    } while (!snapshot.equals(planned));
    return new Planned(
        plan,
        Iterables.any(
            plan.changes(), each -> each.action() == Action.CREATE && !read.contains(each.key())));
  }

  private BundlePlan planFor(Snapshot snapshot) {
    return Planner.plan(request.withGoneInstancesAmong(snapshot.found()), snapshot);
  }
}
