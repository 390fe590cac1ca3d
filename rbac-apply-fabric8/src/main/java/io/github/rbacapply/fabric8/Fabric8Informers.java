package io.github.rbacapply.fabric8;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.github.rbacapply.apply.RbacCache;
import io.github.rbacapply.apply.RbacInformers;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.Scope;
import java.util.function.Consumer;

/**
 * Informers of the fabric8 client that hold every role, binding and account in a scope.
 *
 * @deprecated Use {@link RbacInformers}, which can hold one manager's objects alone.
 */
@Deprecated
public final class Fabric8Informers implements AutoCloseable {
  private final RbacInformers informers;

  private Fabric8Informers(RbacInformers informers) {
    this.informers = informers;
  }

  /** Starts the informers, as {@link RbacInformers.Builder#start} does. */
  public static Fabric8Informers start(
      KubernetesClient client, Scope scope, Consumer<Owner> onChange) {
    return new Fabric8Informers(
        RbacInformers.on(Fabric8Client.cluster(client)).within(scope).start(onChange));
  }

  /** Returns the cache, for the builder of an applier with the same scope. */
  public RbacCache cache() {
    return informers.cache();
  }

  /** Returns whether every informer has listed and is watching. */
  public boolean isSynced() {
    return informers.isSynced();
  }

  /** Stops the informers for good. */
  @Override
  public void close() {
    informers.close();
  }
}
