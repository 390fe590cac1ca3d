package io.github.rbacapply.apply;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import io.github.rbacapply.internal.plan.BundlePlan;
import io.github.rbacapply.internal.plan.ObjectPlan;
import io.github.rbacapply.internal.plan.Planner;
import io.github.rbacapply.internal.plan.ReconcileRequest;
import io.github.rbacapply.internal.plan.RequiredReads;
import io.github.rbacapply.internal.plan.Snapshot;
import io.github.rbacapply.internal.read.ClusterReader;
import io.github.rbacapply.internal.watch.CachedObjects;
import io.github.rbacapply.internal.watch.OwnWrites;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Scope;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Plans one apply from a cache, and reads only what the cache cannot vouch for. */
record CachedPlanner(RbacCache cache, ReconcileRequest request, Scope scope) {
  /**
   * A plan from the cache.
   *
   * @param unread the objects that it writes to without having read them
   */
  record Planned(BundlePlan plan, Set<ObjectKey> unread) {}

  /** Returns the plan if there is nothing to do, and needs no request to be sure of that. */
  Optional<BundlePlan> converged() {
    if (!cache.ownWrites.concerning(request, scope).isEmpty()) {
      return Optional.empty();
    }
    CachedObjects.View view = cache.objects.view(request, scope);
    if (view.objects().size() < request.desired().objects().size()) {
      return Optional.empty();
    }
    BundlePlan plan = planFor(Snapshot.of(request, view.objects(), view.unlabelled()));
    if (!plan.isConverged() || !RequiredReads.of(plan, false).isEmpty()) {
      return Optional.empty();
    }
    cache.convergedApplies.remember(scope, view.objects(), plan);
    return Optional.of(plan);
  }

  /**
   * Plans, reads what the plan rests on, and plans again, until that is as the plan took it to be.
   */
  Planned plan(ClusterReader reader, boolean optimistic) {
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
          Sets.difference(RequiredReads.of(plan, optimistic), read).immutableCopy();
      snapshot = reader.readAgain(request, planned, more, Set.of());
      read.addAll(more);
    } while (!snapshot.equals(planned));
    return new Planned(
        plan,
        plan.objects().stream()
            .filter(object -> object.change().writes() && !read.contains(object.key()))
            .map(ObjectPlan::key)
            .collect(toSet()));
  }

  private BundlePlan planFor(Snapshot snapshot) {
    return Planner.plan(request.withGoneInstancesAmong(snapshot.found()), snapshot);
  }
}
