package io.github.rbacapply.client;

import static java.util.Objects.requireNonNull;

import io.github.rbacapply.apply.Cluster;
import io.kubernetes.client.openapi.ApiCallback;
import io.kubernetes.client.openapi.ApiClient;
import java.util.List;
import java.util.Map;

/** Lets the applier work through an {@code ApiClient} of the official Kubernetes client. */
public final class OfficialClient {
  private OfficialClient() {}

  /**
   * Returns the cluster that {@code client} talks to. It shares the client's connections and
   * credentials, and neither modifies nor closes it.
   *
   * @throws IllegalStateException if the client is a {@code -legacy} build
   */
  public static Cluster cluster(ApiClient client) {
    return connect(client);
  }

  static OkHttpCluster connect(ApiClient client) {
    try {
      ApiClient.class.getMethod(
          "buildRequest",
          String.class,
          String.class,
          String.class,
          List.class,
          List.class,
          Object.class,
          Map.class,
          Map.class,
          Map.class,
          String[].class,
          ApiCallback.class);
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException(
          "rbac-apply cannot work through a -legacy build of io.kubernetes:client-java. "
              + "Use version 24.0.0 or later without that suffix.",
          e);
    }
    return new OkHttpCluster(requireNonNull(client, "client"));
  }
}
