package io.github.rbacapply.it.applier;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Suppliers;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.vertx.VertxHttpClientFactory;
import io.github.rbacapply.apply.Cluster;
import io.github.rbacapply.apply.RbacInformers;
import io.github.rbacapply.client.OfficialClient;
import io.github.rbacapply.fabric8.Fabric8Client;
import io.github.rbacapply.internal.testkit.http.Clients;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.testkit.StoppedException;
import io.github.rbacapply.testkit.TestCluster;
import io.kubernetes.client.openapi.ApiClient;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import okhttp3.OkHttpClient;

/**
 * Connects the applier to the test cluster, through the client that the system property {@code
 * rbacapply.transport} names.
 */
final class Transport {
  // Shared, so that a client has no threads of its own, and holds nothing once its proxy has
  // closed.
  private static final Supplier<Vertx> VERTX =
      Suppliers.memoize(() -> Vertx.vertx(new VertxOptions().setUseDaemonThread(true)));

  private Transport() {}

  static boolean isFabric8() {
    String name = System.getProperty("rbacapply.transport", "official");
    checkArgument(
        name.matches("official|fabric8"),
        "rbacapply.transport is %s. Use official or fabric8.",
        name);
    return name.equals("fabric8");
  }

  static Cluster connect(TestCluster cluster, ApiClient client) {
    if (!isFabric8()) {
      return OfficialClient.cluster(client);
    }
    // The proxy shows a stop as a dropped connection, but it stands for the death of the caller.
    var stop = new AtomicReference<StoppedException>();
    OkHttpClient.Builder http = client.getHttpClient().newBuilder();
    http.interceptors()
        .add(
            0,
            chain -> {
              try {
                return chain.proceed(chain.request());
              } catch (StoppedException e) {
                stop.set(e);
                throw e;
              }
            });
    Cluster fabric8 =
        Fabric8Client.cluster(fabric8(cluster, Clients.copy(client).setHttpClient(http.build())));
    return request -> {
      StoppedException earlier = stop.get();
      try {
        return fabric8.send(request);
      } catch (IOException e) {
        if (!Objects.equals(stop.get(), earlier)) {
          throw stop.get();
        }
        throw e;
      }
    };
  }

  /** Returns the client's own Cluster, which can watch. */
  static Cluster direct(TestCluster cluster, ApiClient client) {
    return isFabric8()
        ? Fabric8Client.cluster(fabric8(cluster, client))
        : OfficialClient.cluster(client);
  }

  static RbacInformers inform(
      TestCluster cluster, ApiClient client, Scope scope, Consumer<Owner> onChange) {
    return RbacInformers.on(direct(cluster, client)).within(scope).start(onChange);
  }

  static KubernetesClient fabric8(TestCluster cluster, ApiClient client) {
    return fabric8(Config.fromKubeconfig(cluster.kubeconfig(client)));
  }

  static KubernetesClient fabric8(Config config) {
    return new KubernetesClientBuilder()
        .withConfig(config)
        .withHttpClientFactory(new VertxHttpClientFactory(VERTX.get()))
        .build();
  }
}
