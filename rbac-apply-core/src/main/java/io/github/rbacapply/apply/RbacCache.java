package io.github.rbacapply.apply;

import static java.util.Objects.requireNonNull;

import io.github.rbacapply.internal.watch.CachedNamespaces;
import io.github.rbacapply.internal.watch.CachedObjects;
import io.github.rbacapply.internal.watch.OwnWrites;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.Scope;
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

  RbacCache(@Nullable String manager, Consumer<Owner> onChange) {
    requireNonNull(onChange, "onChange");
    Consumer<Owner> tell = owner -> tell(onChange, owner);
    objects = new CachedObjects(manager, tell, convergedApplies::forget);
    ownWrites = objects.ownWrites();
    namespaces = new CachedNamespaces(tell);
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
