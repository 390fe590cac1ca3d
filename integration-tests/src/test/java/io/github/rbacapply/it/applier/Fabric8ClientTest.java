package io.github.rbacapply.it.applier;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.NamespacedKubernetesClient;
import io.fabric8.kubernetes.client.RequestConfigBuilder;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.RbacInformers;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.fabric8.Fabric8Client;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.testkit.ApiRequest;
import io.github.rbacapply.testkit.Fault;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** What only fabric8 can get wrong, with no proxy where it matters. */
class Fabric8ClientTest extends ServerTest {
  private Report applyThrough(KubernetesClient client) {
    return RbacApplier.on(Fabric8Client.cluster(client))
        .within(Scope.of(ns))
        .attempts(1)
        .build()
        .apply(Bundle.of(Account.of(ns, "a")));
  }

  @Test
  void impersonation_isKept() {
    Config config = Config.fromKubeconfig(cluster.kubeconfig(cluster.admin()));
    try (KubernetesClient client = Transport.fabric8(config)) {
      var nobody = new RequestConfigBuilder().withImpersonateUsername("nobody").build();
      assertThat(
              client
                  .adapt(NamespacedKubernetesClient.class)
                  .withRequestConfig(nobody)
                  .call(this::applyThrough)
                  .condition()
                  .reason())
          .isEqualTo("Forbidden");
      succeeds(applyThrough(client));

      client.getConfiguration().setImpersonateUsername("nobody");
      assertThat(applyThrough(client).condition().reason()).isEqualTo("Forbidden");
    }
  }

  @Test
  void clientsRetries_areOffForTheApplier_andStayOnForItsUser() {
    try (KubernetesClient client = Transport.fabric8(cluster, faults.wrap(cluster.admin()))) {
      faults.on(ApiRequest::isWrite).inject(Fault.tooManyRequests(Duration.ZERO));
      assertThat(applyThrough(client).condition().message()).contains("429");

      faults.on(request -> true).inject(Fault.serverError(503));
      assertThat(client.serviceAccounts().inNamespace(ns).withName("a").get()).isNull();
      assertThat(faults.faulted()).hasSize(2);
    }
  }

  @Test
  void informers_stopWithTheirClient() {
    KubernetesClient client = Transport.fabric8(cluster, cluster.admin());
    try (var informers =
        RbacInformers.on(Fabric8Client.cluster(client)).within(Scope.of(ns)).start(changed -> {})) {
      await(informers::isSynced, "the informers");
      client.close();
      assertThat(informers.isSynced()).isFalse();
    }
  }

  @Test
  void answerThatStalls_timesOut_andItsConnectionIsClosed() throws Exception {
    try (var server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        KubernetesClient client =
            Transport.fabric8(
                new ConfigBuilder(Config.empty())
                    .withMasterUrl("http://127.0.0.1:" + server.getLocalPort())
                    .build())) {
      RbacApplier applier =
          RbacApplier.on(Fabric8Client.cluster(client))
              .within(Scope.of(ns))
              .attempts(1)
              .concurrency(1)
              .requestTimeout(Duration.ofSeconds(1))
              .deadline(Duration.ofSeconds(2))
              .build();
      var report =
          CompletableFuture.supplyAsync(() -> applier.apply(Bundle.of(Account.of(ns, "a"))));
      server.setSoTimeout(60_000);
      try (Socket socket = server.accept()) {
        socket.setSoTimeout(60_000);
        assertThat(socket.getInputStream().read()).isEqualTo('G');
        socket
            .getOutputStream()
            .write("HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{".getBytes(UTF_8));
        assertThat(socket.getInputStream().readAllBytes()).isNotEmpty(); // Returns once closed.
      }
      assertThat(report.get(1, TimeUnit.MINUTES).condition().reason()).isEqualTo("Unavailable");
    }
  }
}
