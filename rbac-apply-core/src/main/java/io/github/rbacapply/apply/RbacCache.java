package io.github.rbacapply.apply;

import static java.util.Objects.requireNonNull;

import io.github.rbacapply.internal.http.ListScope;
import io.github.rbacapply.internal.watch.CachedNamespaces;
import io.github.rbacapply.internal.watch.CachedObjects;
import io.github.rbacapply.internal.watch.OwnWrites;
import io.github.rbacapply.internal.watch.Source;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Stored;
import java.util.function.BooleanSupplier;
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
public final class RbacCache {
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

  /**
   * Returns an empty cache, for informers that you already run.
   *
   * @param onChange told, on an informer's thread, of each owner whose object was created, changed
   *     or deleted. It should queue a reconcile for the owners of its own manager, and not block.
   */
  public static RbacCache create(Consumer<Owner> onChange) {
    return new RbacCache(null, onChange);
  }

  /**
   * Declares an informer. The cache is used only while synced informers cover every kind in the
   * applier's whole scope.
   *
   * @param namespace the namespace that it watches, with no selector; empty for all
   * @param synced whether it has listed once and is still running
   */
  public Feed feed(Kind kind, String namespace, BooleanSupplier synced) {
    return new Feed(objects.addSource(new ListScope(kind, namespace), Source.Part.ALL, synced));
  }

  /** Takes one informer's events. */
  @SuppressWarnings("ClassCanBeStatic") // It was released as an inner class.
  public final class Feed {
    private final Source source;

    private Feed(Source source) {
      this.source = source;
    }

    /**
     * Takes an object that was added or updated. Without its UID and resourceVersion, the cache
     * cannot tell that it has caught up with a write, and the applier goes on reading the object.
     */
    public void put(Stored stored) {
      source.put(stored);
    }

    /** Takes the key of an object that was deleted. */
    public void remove(ObjectKey key) {
      source.remove(key);
    }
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
