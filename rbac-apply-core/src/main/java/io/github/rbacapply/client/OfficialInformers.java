package io.github.rbacapply.client;

import io.github.rbacapply.apply.RbacCache;
import io.github.rbacapply.apply.RbacInformers;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.Scope;
import io.kubernetes.client.openapi.ApiClient;
import java.util.function.Consumer;

/**
 * Informers of the official client that hold every role, binding and account in a scope.
 *
 * @deprecated Use {@link RbacInformers}, which can hold one manager's objects alone.
 */
@Deprecated
public final class OfficialInformers implements AutoCloseable {
  private final RbacInformers informers;

  private OfficialInformers(RbacInformers informers) {
    this.informers = informers;
  }

  /**
   * Starts the informers, as {@link RbacInformers.Builder#start} does.
   *
   * @throws IllegalStateException if this version of the client is not supported
   */
  public static OfficialInformers start(ApiClient client, Scope scope, Consumer<Owner> onChange) {
    return new OfficialInformers(
        RbacInformers.on(OfficialClient.cluster(client)).within(scope).start(onChange));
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
