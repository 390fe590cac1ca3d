package io.github.rbacapply.examples.josdk;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.github.rbacapply.access.Coverage;
import io.github.rbacapply.access.LeastRights;
import io.github.rbacapply.examples.OperatorProcess;
import io.github.rbacapply.examples.OperatorScenario;
import io.github.rbacapply.fabric8.Fabric8Models;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.testkit.TestCluster;
import java.util.EnumSet;
import java.util.List;
import org.junit.jupiter.api.Test;

class AgentOperatorTest extends OperatorScenario {
  AgentOperatorTest() {
    super(AgentOperator.class, "example-agent-default");
  }

  @Test
  void shippedRights_coverLeastRights() {
    List<Rule> needed =
        LeastRights.toApply(
                Fabric8Models.toBundle(AgentObjects.rbac(agent("any", "any", "Pods"))),
                Scope.all()
                    .limitedTo(EnumSet.complementOf(EnumSet.of(Kind.ROLE, Kind.CLUSTER_ROLE))))
            .upgradingFrom(
                Fabric8Models.toBundle(AgentObjects.rbac(agent("any", "any", "PodsAndLogs"))))
            .withInformers()
            .grantedTo(Subject.user("operator"), "least")
            .objects(Role.class)
            .stream()
            .flatMap(role -> role.rules().stream())
            .toList();
    List<Rule> shipped =
        shipped("rights.yaml").objects(Role.class).stream()
            .filter(role -> role.key().name().startsWith("agent-operator"))
            .flatMap(role -> role.rules().stream())
            .toList();
    assertThat(Coverage.missing(shipped, needed)).isEmpty();
  }

  @Override
  protected void checkItsOwnWork(TestCluster cluster, String namespace, OperatorProcess operator) {
    var admin = cluster.fabric8().admin();
    Agent second = admin.resource(agent(namespace, "second", "Pods")).create();
    List<HasMetadata> rbac = AgentObjects.rbac(second);
    operator.await(
        "a second Agent's Deployment",
        () -> admin.resource(AgentObjects.deployment(second)).get() != null);
    assertThat(rbac).allMatch(object -> admin.resource(object).get() != null);

    for (HasMetadata object : rbac) {
      admin
          .resource(object)
          .patch(PatchContext.of(PatchType.JSON_MERGE), "{\"metadata\":{\"labels\":null}}");
      operator.await(
          "its labels", () -> !admin.resource(object).get().getMetadata().getLabels().isEmpty());
    }
    admin.resource(second).delete();
    operator.await("its cleanup", () -> admin.resource(second).get() == null);
    assertThat(rbac).allMatch(object -> admin.resource(object).get() == null);
  }

  private static Agent agent(String namespace, String name, String access) {
    var agent = new Agent();
    agent.getMetadata().setNamespace(namespace);
    agent.getMetadata().setName(name);
    agent.setSpec(new Agent.Spec(access, null));
    return agent;
  }
}
