package io.github.rbacapply.client;

import static java.util.Objects.requireNonNull;

import io.github.rbacapply.apply.RbacCache;
import io.github.rbacapply.internal.http.ListScope;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.Scope;
import io.kubernetes.client.openapi.ApiClient;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Informers of the official client that keep an {@link RbacCache} up to date.
 *
 * <p>They need {@code list} and {@code watch} on roles, bindings and accounts in the scope, and
 * send no request outside it. One that fails keeps trying. Until all are watching, and after {@link
 * #close}, the applier reads the server instead of the cache.
 */
public final class OfficialInformers implements AutoCloseable {
  private final RbacCache cache;
  private final List<KindInformer> informers = new ArrayList<>();

  private OfficialInformers(OkHttpCluster cluster, Scope scope, RbacCache cache) {
    this.cache = cache;
    for (ListScope each : ListScope.in(scope, kind -> true)) {
      informers.add(new KindInformer(cluster, each, cache));
    }
  }

  /**
   * Starts the informers and returns without waiting for them. The client is neither modified nor
   * closed.
   *
   * @param onChange as for {@link RbacCache#create}; the objects that already exist count as
   *     created
   * @throws IllegalStateException if the client is a {@code -legacy} build
   */
  public static OfficialInformers start(ApiClient client, Scope scope, Consumer<Owner> onChange) {
    var started =
        new OfficialInformers(
            OfficialClient.connect(client),
            requireNonNull(scope, "scope"),
            RbacCache.create(onChange));
    started.informers.forEach(KindInformer::start);
    return started;
  }

  /** Returns the cache, for the builder of an applier with the same scope. */
  public RbacCache cache() {
    return cache;
  }

  /**
   * Returns whether every informer has listed and is watching now. While it is false, drift may go
   * unnoticed.
   */
  public boolean isSynced() {
    return informers.stream().allMatch(KindInformer::isSynced);
  }

  /** Stops the informers for good. */
  @Override
  public void close() {
    informers.forEach(KindInformer::stop);
  }
}
