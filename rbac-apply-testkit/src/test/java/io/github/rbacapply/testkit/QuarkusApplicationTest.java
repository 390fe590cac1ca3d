package io.github.rbacapply.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.github.rbacapply.internal.testkit.memory.MemoryServer;
import io.quarkus.test.junit.QuarkusIntegrationTest;
import io.quarkus.test.junit.QuarkusTest;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import org.junit.jupiter.api.Test;

class QuarkusApplicationTest {
  @QuarkusTest
  @Retention(RetentionPolicy.RUNTIME)
  @interface OperatorCase {}

  @OperatorCase
  static class Composed {
    static class Inner {}
  }

  @QuarkusIntegrationTest
  static class Packaged {}

  @Test
  void quarkusTest_isRecognisedAndItsOtherKindsAreRefused() {
    assertThat(QuarkusApplication.isUnderTest(Composed.Inner.class)).isTrue();
    assertThat(QuarkusApplication.isUnderTest(getClass())).isFalse();
    assertThatThrownBy(() -> QuarkusApplication.isUnderTest(Packaged.class))
        .hasMessageContainingAll("QuarkusIntegrationTest", "your own kubeconfig");
  }

  @Test
  void clientThatConfiguresItself_reachesTheTestsClusterAsTheShippedAccount() {
    try (var server = new MemoryServer();
        var application = new QuarkusApplication(server, List.of("widgets/operator.yaml"))) {
      Config config = Config.autoConfigure(null);
      // Before any request, so that a fault here cannot reach another cluster.
      assertThat(config.getMasterUrl())
          .startsWith(System.getProperty("quarkus.kubernetes-client.api-server-url"));
      assertThat(config.getNamespace()).isEqualTo(application.cluster.namespace());

      try (KubernetesClient client = new KubernetesClientBuilder().withConfig(config).build()) {
        client.serviceAccounts().list();
        application.requireNoDenial();
        assertThatThrownBy(client.rbac().roles()::list).hasMessageContaining("forbidden");
      }

      assertThatThrownBy(application::requireNoDenial).hasMessageContaining("list roles");
      application.requireNoDenial();
      assertThatThrownBy(() -> application.requireRunningAs(List.of()))
          .hasMessageContaining("all the same");
      assertThatThrownBy(application::requireOnTheTestsCluster)
          .hasMessageContaining("Cannot tell which cluster");
    }
    assertThat(System.getProperty("kubeconfig")).isNull();
  }
}
