package io.github.rbacapply.internal.testkit.server;

import io.github.rbacapply.access.Identity;
import io.kubernetes.client.openapi.ApiClient;
import java.util.List;
import java.util.Optional;

/** A running API server, real or not. */
public interface Server extends AutoCloseable {
  /** Returns the client of a cluster administrator, which callers copy and never change. */
  ApiClient admin();

  /** Returns a client with no credentials, which callers copy and never change. */
  ApiClient anonymous();

  /** Returns a kubeconfig that reaches the server directly, if it can issue credentials. */
  default Optional<String> kubeconfig(Identity identity) {
    return Optional.empty();
  }

  /** Returns the administrator's own kubeconfig, if there is one to hand out. */
  default Optional<String> adminKubeconfig() {
    return Optional.empty();
  }

  /**
   * Makes sure that these controllers, named as for {@code --controllers}, are running, and returns
   * what stops them. A whole cluster always runs them all.
   */
  default Runnable startControllers(List<String> names) {
    return () -> {};
  }

  /** Returns whether {@link #restart} works. */
  default boolean canRestart() {
    return false;
  }

  /** Ends every open request, starts again on the same address and data, and waits until ready. */
  default void restart() {
    throw new UnsupportedOperationException(
        "The API server of a whole cluster cannot be restarted on the same address. Use the binaries"
            + " or conda back end, or skip the test unless canRestartApiServer().");
  }

  /**
   * Takes a snapshot of etcd, if this server has its own and etcdctl. What it returns restores that
   * snapshot, and leaves the API server running.
   */
  default Optional<Runnable> snapshot() {
    return Optional.empty();
  }

  /** Returns whether the cluster stays after {@link #close}, so that tests must tidy up. */
  default boolean isPermanent() {
    return false;
  }

  @Override
  void close();
}
