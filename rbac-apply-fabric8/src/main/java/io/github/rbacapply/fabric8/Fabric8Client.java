package io.github.rbacapply.fabric8;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.github.rbacapply.apply.Cluster;

/**
 * Lets the applier work through a fabric8 {@code KubernetesClient}.
 *
 * <pre>{@code
 * RbacApplier rbac = RbacApplier.on(Fabric8Client.cluster(client)).build();
 * }</pre>
 */
public final class Fabric8Client {
  private Fabric8Client() {}

  /**
   * Returns the cluster that {@code client} talks to. It shares the client's connections,
   * credentials and impersonation, and neither modifies nor closes it. The applier's retries and
   * timeouts take the place of the client's.
   */
  public static Cluster cluster(KubernetesClient client) {
    return new HttpClientCluster(requireNonNull(client, "client"));
  }
}
