package io.github.rbacapply.client;

import static java.util.Objects.requireNonNull;

import io.github.rbacapply.apply.Cluster;
import io.kubernetes.client.openapi.ApiClient;
import java.util.stream.Stream;

/**
 * Lets the applier work through an {@code ApiClient} of the official Kubernetes client.
 *
 * <pre>{@code
 * RbacApplier rbac = RbacApplier.on(OfficialClient.cluster(apiClient)).build();
 * }</pre>
 */
public final class OfficialClient {
  private OfficialClient() {}

  /**
   * Returns the cluster that {@code client} talks to. It shares the client's connections and
   * credentials, and neither modifies nor closes it.
   *
   * @throws IllegalStateException if the client is a {@code -legacy} build
   */
  public static Cluster cluster(ApiClient client) {

    // A -legacy build's buildRequest lacks the first parameter, the base URL.
    if (Stream.of(ApiClient.class.getMethods())
        .noneMatch(
            method ->
                method.getName().equals("buildRequest") && method.getParameterCount() == 11)) {
      throw new IllegalStateException(
          "rbac-apply cannot work through a -legacy build of io.kubernetes:client-java. "
              + "Use version 24.0.0 or later without that suffix.");
    }
    return new OkHttpCluster(requireNonNull(client, "client"));
  }
}
