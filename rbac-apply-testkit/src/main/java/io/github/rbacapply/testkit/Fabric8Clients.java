package io.github.rbacapply.testkit;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.kubernetes.client.openapi.ApiClient;

/**
 * The clients of a {@link TestCluster}, for fabric8. The project brings its own {@code
 * io.fabric8:kubernetes-client}.
 *
 * <pre>{@code
 * KubernetesClient client = cluster.fabric8().asAccount("ops", "operator");
 * }</pre>
 *
 * <p>Each call returns a new client, whose default namespace is the test's and which is closed with
 * the cluster.
 */
public final class Fabric8Clients {
  private final TestCluster cluster;

  Fabric8Clients(TestCluster cluster) {
    this.cluster = cluster;
  }

  /** Returns a client that may do anything, escalation included. */
  public KubernetesClient admin() {
    return actingAs(cluster.admin());
  }

  /** Returns a client that acts as this user, in these groups and {@code system:authenticated}. */
  public KubernetesClient asUser(String name, String... groups) {
    return actingAs(cluster.asUser(name, groups));
  }

  /** Returns a client that acts as this ServiceAccount, whether or not the account exists. */
  public KubernetesClient asAccount(String namespace, String name) {
    return actingAs(cluster.asAccount(namespace, name));
  }

  /** Returns a client with the identity, the recorders and the faults of an official one. */
  public KubernetesClient actingAs(ApiClient official) {
    Config config = Config.fromKubeconfig(cluster.kubeconfig(official));

    KubernetesClient client = new KubernetesClientBuilder().withConfig(config).build();
    cluster.onClose(client::close);
    return client;
  }
}
