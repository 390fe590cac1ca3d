package io.github.rbacapply.fabric8;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.github.rbacapply.apply.RbacCache;
import io.github.rbacapply.internal.http.ListScope;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Informers of the fabric8 client that keep an {@link RbacCache} up to date.
 *
 * <p>They need {@code list} and {@code watch} on roles, bindings and accounts in the scope, and
 * send no request outside it. One that fails keeps trying. Until all are watching, and after {@link
 * #close}, the applier reads the server instead of the cache.
 */
public final class Fabric8Informers implements AutoCloseable {
  private final KubernetesClient client;
  private final RbacCache cache;
  private final List<SharedIndexInformer<?>> informers = new ArrayList<>();

  private Fabric8Informers(KubernetesClient client, Scope scope, RbacCache cache) {
    this.client = client;
    this.cache = cache;
    ListScope.in(scope, kind -> true).forEach(each -> add(each.kind(), each.namespace()));
  }

  /**
   * Starts the informers and returns without waiting for them. The client is neither modified nor
   * closed.
   *
   * @param onChange as for {@link RbacCache#create}; the objects that already exist count as
   *     created
   */
  public static Fabric8Informers start(
      KubernetesClient client, Scope scope, Consumer<Owner> onChange) {
    var started =
        new Fabric8Informers(
            requireNonNull(client, "client"),
            requireNonNull(scope, "scope"),
            RbacCache.create(onChange));
    try {
      started.informers.forEach(SharedIndexInformer::start);
    } catch (RuntimeException e) {
      started.close();
      throw e;
    }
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
    return informers.stream().allMatch(this::isSynced);
  }

  // Synchronized with close(), during which fabric8's isWatching() can throw.
  private synchronized boolean isSynced(SharedIndexInformer<?> informer) {
    return !isClientClosed()
        && informer.isRunning()
        && informer.hasSynced()
        && informer.isWatching();
  }

  /** Stops the informers for good. */
  @Override
  public synchronized void close() {
    informers.forEach(SharedIndexInformer::stop);
  }

  // Closing a client stops only the informers that have begun to watch.
  private boolean isClientClosed() {
    return client.getHttpClient().isClosed();
  }

  private void add(Kind kind, String namespace) {
    var resources = client.resources(Fabric8Models.modelClass(kind));
    SharedIndexInformer<? extends HasMetadata> informer =
        namespace.isEmpty()
            ? resources.inAnyNamespace().runnableInformer(0)
            : resources.inNamespace(namespace).runnableInformer(0);
    RbacCache.Feed feed = cache.feed(kind, namespace, () -> isSynced(informer));
    // An informer that gave up would never correct a stale "converged".
    informer.exceptionHandler((wasStarted, failure) -> !isClientClosed());
    informer.addEventHandler(
        new ResourceEventHandler<HasMetadata>() {
          @Override
          public void onAdd(HasMetadata model) {
            feed.put(Fabric8Models.toStored(model));
          }

          @Override
          public void onUpdate(HasMetadata before, HasMetadata model) {
            onAdd(model);
          }

          @Override
          public void onDelete(HasMetadata model, boolean finalStateUnknown) {
            feed.remove(Fabric8Models.toStored(model).key());
          }
        });
    informers.add(informer);
  }
}
