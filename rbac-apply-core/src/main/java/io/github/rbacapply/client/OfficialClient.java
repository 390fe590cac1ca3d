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
   * @throws IllegalStateException if the client is older than version 20, or a {@code -legacy}
   *     build
   */
  public static Cluster cluster(ApiClient client) {
    // Their buildRequest lacks the first parameter, the base URL.
    if (Stream.of(ApiClient.class.getMethods())
        .noneMatch(
            method ->
                method.getName().equals("buildRequest") && method.getParameterCount() == 11)) {
      // This model came with version 20, as did the -legacy builds.
      throw new IllegalStateException(
          ApiClient.class.getResource("models/RbacV1Subject.class") == null
              ? "This io.kubernetes:client-java is version 19 or older, which is too old for rbac-apply. "
                  + "Set client-java to 20.0.0 or later in dependencyManagement. Spring Cloud 2025.0 picks 19.0.2, "
                  + "and its Kubernetes starters for this client need that: with them, use rbac-apply-fabric8."
              : "rbac-apply cannot work through a -legacy build of io.kubernetes:client-java. "
                  + "Use version 20.0.0 or later without that suffix.");
    }
    return new OkHttpCluster(requireNonNull(client, "client"));
  }
}
