package io.github.rbacapply.apply;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import io.github.rbacapply.cluster.ClusterReader;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.plan.LiveObject;
import io.github.rbacapply.plan.ReconcileRequest;
import io.github.rbacapply.plan.Reconciliation;
import io.github.rbacapply.plan.Snapshot;
import io.github.rbacapply.watch.CachedNamespaces;
import io.github.rbacapply.watch.CachedObjects;
import io.github.rbacapply.watch.OwnWrites;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * What informers have seen. With it a converged apply needs no request, and any other reads only
 * the objects that its changes rest on. {@link RbacInformers} makes one and keeps it up to date.
 *
 * <p>A stale entry can cost a retry but no wrong write, since the server checks the version of what
 * is changed. It is never believed about an object until it shows the applier's own last write to
 * it. When news of someone else's edit arrives late, the owner is named for a reconcile then.
 */
final class RbacCache {

  final ConvergedApplies convergedApplies = new ConvergedApplies();
  final CachedObjects objects;
  final OwnWrites ownWrites;
  final CachedNamespaces namespaces;

  RbacCache(@Nullable String manager, Consumer<Owner> onChange, Consumer<Owner> onOwnCreate) {
    requireNonNull(onChange, "onChange");
    Consumer<Owner> tell = owner -> tell(onChange, owner);
    objects =
        new CachedObjects(
            manager, tell, owner -> tell(onOwnCreate, owner), convergedApplies::forget);
    ownWrites = objects.ownWrites();
    namespaces = new CachedNamespaces(tell);
  }

  /** Returns all that concerns an apply, or null if the server has to be read. */
  @Nullable Map<ObjectKey, Stored> objectsFor(ReconcileRequest request, Scope scope) {
    return objects.covers(request, scope) && ownWrites.concerning(request, scope).isEmpty()
        ? objects.view(request, scope).objects()
        : null;
  }

  /** Returns an apply that is planned from the cache, if that covers it. */
  Optional<Reconciliation> start(ReconcileRequest request, Scope scope, ClusterReader reader) {
    objects.beforeReading(request);
    if (!objects.covers(request, scope)) {
      return Optional.empty();
    }
    // The writes first: one that is seen in between is then in both, not in neither.
    List<OwnWrites.Write> unseen = ownWrites.concerning(request, scope);
    CachedObjects.View view = objects.view(request, scope);
    Snapshot cached = Snapshot.of(request, view.objects().values(), view.unlabelled());
    var distrusted = new HashSet<ObjectKey>();
    var midReplace = new HashSet<ObjectKey>();
    for (OwnWrites.Write write : unseen) {
      distrusted.add(write.target());
      LiveObject live = cached.objects().get(write.target());
      if (!write.key().equals(write.target())
          || (live != null && live.involvesReplace(request.desired()))) {
        midReplace.add(write.target());
      }
    }
    distrusted.addAll(Sets.filter(cached.objects().keySet(), key -> !scope.contains(key)));
    if (distrusted.isEmpty()) {
      return Optional.of(Reconciliation.of(request, cached, key -> true));
    }
    Snapshot read = reader.readAgain(request.desired(), distrusted, midReplace);
    ownWrites.settle(unseen, read);
    return Optional.of(
        Reconciliation.of(request, cached.updatedBy(read), key -> !distrusted.contains(key)));
  }

  /** Returns the apply if it has nothing to do, and needs no request to be sure of that. */
  Optional<Reconciliation> converged(ReconcileRequest request, Scope scope) {
    if (!objects.covers(request, scope) || !ownWrites.concerning(request, scope).isEmpty()) {
      return Optional.empty();
    }
    CachedObjects.View view = objects.view(request, scope);
    Snapshot cached = Snapshot.of(request, view.objects().values(), view.unlabelled());
    return Optional.of(Reconciliation.of(request, cached, key -> true))
        .filter(Reconciliation::needsNoRequest);
  }

  /** Drops what is kept for an owner that has removed all its objects in {@code scope}. */
  void forget(Owner owner, Scope scope) {
    ownWrites.forgetFailed(owner, scope);
    namespaces.unfollow(owner);
  }

  private static void tell(Consumer<Owner> onChange, Owner owner) {
    try {
      onChange.accept(owner);
    } catch (RuntimeException | Error e) { // Either would end the informer that calls this.
      LoggerFactory.getLogger(RbacCache.class).warn("The callback for owner {} failed", owner, e);
    }
  }
}
