package io.github.rbacapply.it.applier;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.NamespacedKubernetesClient;
import io.fabric8.kubernetes.client.RequestConfigBuilder;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.fabric8.Fabric8Client;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.testkit.ApiRequest;
import io.github.rbacapply.testkit.Fault;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** What only fabric8 can get wrong, with no proxy where it matters. */
@EnabledIfSystemProperty(named = "rbacapply.transport", matches = "fabric8")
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
}
