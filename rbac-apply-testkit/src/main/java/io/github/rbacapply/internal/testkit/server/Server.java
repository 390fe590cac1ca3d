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

  /** Ends every open request, starts again on the same address and data, and waits until ready. */
  void restart();

  /** Returns whether the cluster stays after {@link #close}, so that tests must tidy up. */
  default boolean isPermanent() {
    return false;
  }

  @Override
  void close();
}
