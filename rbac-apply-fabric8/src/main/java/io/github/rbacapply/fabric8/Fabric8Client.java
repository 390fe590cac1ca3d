package io.github.rbacapply.fabric8;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.RequestConfigBuilder;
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
   *
   * @throws IllegalStateException if the client is older than version 6.13.2
   */
  public static Cluster cluster(KubernetesClient client) {
    try {
      // Before that version it takes an int, and every request would fail to link.
      var unused =
          RequestConfigBuilder.class.getMethod("withRequestRetryBackoffLimit", Integer.class);
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException(
          "This fabric8 kubernetes-client is too old for rbac-apply. Set it to 6.13.2 or later in dependencyManagement.",
          e);
    }
    return new HttpClientCluster(requireNonNull(client, "client"));
  }
}
