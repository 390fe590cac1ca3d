package consumer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.testkit.RealCluster;
import io.github.rbacapply.testkit.ShippedOperator;
import io.github.rbacapply.testkit.TestCluster;
import io.kubernetes.client.openapi.apis.CoreV1Api;
import io.kubernetes.client.openapi.apis.CustomObjectsApi;
import io.kubernetes.client.openapi.apis.RbacAuthorizationV1Api;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs one operator in each framework, with the rights that Quarkus made of the manual's rules. */
@RealCluster(install = "../josdk-5.5.0/crd.yaml")
class WithEachFrameworkTest {
  static final ShippedOperator shipped =
      ShippedOperator.from("../quarkus-3.33.2/target/kubernetes/kubernetes.yml");

  /** Quarkus merges rules, which must not lose the names that limit one. */
  @Test
  void generatedRights_bindOneRole() {
    assertThat(shipped.bundle().objects(Role.class))
        .flatMap(Role::rules)
        .filteredOn(rule -> rule.verbs().contains("bind"))
        .map(Rule::resourceNames)
        .containsExactly(Set.of("view"));
  }

  static String[] frameworks() {
    return System.getProperty("frameworks").split(" ");
  }

  @ParameterizedTest
  @MethodSource("frameworks")
  void operator_grantsHealsAndCleansUp(String project, TestCluster cluster) throws Exception {
    String namespace = cluster.newNamespace();
    var agents = new CustomObjectsApi(cluster.admin());
    var rbac = new RbacAuthorizationV1Api(cluster.admin());
    var core = new CoreV1Api(cluster.admin());
    Callable<String> listed =
        () -> agents.listNamespacedCustomObject("example.com", "v1", namespace, "agents").execute().toString();
    var bindings = rbac.listNamespacedRoleBinding(namespace);
    var agent =
        Map.of("apiVersion", "example.com/v1", "kind", "Agent", "metadata", Map.of("name", "first"));
    agents.createNamespacedCustomObject("example.com", "v1", namespace, "agents", agent).execute();

    try (var program = Program.start(project, shipped.installIn(cluster).kubeconfig())) {
      await(program, "the condition", () -> listed.call().contains("status=True"));
      await(program, "an event", () -> !core.listNamespacedEvent(namespace).execute().getItems().isEmpty());

      rbac.deleteNamespacedRoleBinding("first", namespace).execute();
      await(program, "the healed binding", () -> !bindings.execute().getItems().isEmpty());
      assertThat(bindings.execute().getItems())
          .map(binding -> binding.getRoleRef().getName())
          .isEqualTo(List.of("view"));

      agents.deleteNamespacedCustomObject("example.com", "v1", namespace, "agents", "first").execute();
      // There is no finalizer to wait for, and with no garbage collector here the sweep cleans up.
      var accounts = core.listNamespacedServiceAccount(namespace).fieldSelector("metadata.name=first");
      await(program, "the deletion", () -> listed.call().contains("items=[]"));
      await(program, "the binding to go", () -> bindings.execute().getItems().isEmpty());
      await(program, "the account to go", () -> accounts.execute().getItems().isEmpty());
    }
  }

  private static void await(Program program, String what, Callable<Boolean> done) throws Exception {
    for (int tries = 0; !done.call(); tries++) {
      assertTrue(
          tries < 1200 && program.process().isAlive(),
          "Gave up waiting for " + what + " of " + program.output());
      Thread.sleep(100);
    }
  }
}
