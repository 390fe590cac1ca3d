package io.github.rbacapply.apply;

import io.github.rbacapply.cluster.ClusterReader;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.plan.ReconcileRequest;
import io.github.rbacapply.plan.Reconciliation;
import io.github.rbacapply.watch.Listed;
import java.util.Collection;
import java.util.Optional;

/** Starts a call from the applier's own cache, for tests in other packages. */
public final class CachedCalls {
  private CachedCalls() {}

  /** Returns nothing for a call that no cache covers. */
  public static Optional<Reconciliation> start(
      ReconcileRequest request, Scope scope, Collection<Stored> seen, ClusterReader reader) {
    var cache = new RbacCache(null, owner -> {}, owner -> {});
    Listed.into(cache.objects, scope, seen);
    return cache.start(request, scope, reader);
  }
}
