package io.github.rbacapply.internal.testkit.server;

import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;

/**
 * A cluster that runs its own controllers, and of which the testkit has only a kubeconfig.
 *
 * @param kubeconfig its administrator's
 * @param connection the clients for that
 * @param stop what ends it
 */
record WholeCluster(String kubeconfig, Connection connection, Runnable stop) implements Server {
  /** Waits until RBAC is set up and the controllers have begun their work. */
  static WholeCluster await(String kubeconfig, Duration limit, Runnable stop) throws IOException {
    Connection connection = Connection.parse(kubeconfig);
    connection.awaitReady(limit, () -> {});
    Polling.until(limit, () -> DefaultRoles.unfilled(connection.admin()));
    return new WholeCluster(kubeconfig, connection, stop);
  }

  @Override
  public ApiClient admin() {
    return connection.admin();
  }

  @Override
  public ApiClient anonymous() {
    return connection.anonymous();
  }

  @Override
  public Optional<String> adminKubeconfig() {
    return Optional.of(kubeconfig);
  }

  @Override
  public void close() {
    stop.run();
  }
}
