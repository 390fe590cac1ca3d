package io.github.rbacapply.examples.josdk;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.github.rbacapply.access.Coverage;
import io.github.rbacapply.access.LeastRights;
import io.github.rbacapply.examples.OperatorProcess;
import io.github.rbacapply.examples.OperatorScenario;
import io.github.rbacapply.examples.PlantedFault;
import io.github.rbacapply.fabric8.Fabric8Models;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.testkit.TestCluster;
import io.github.rbacapply.testkit.UsedRights;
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
                Scope.all().limitedTo(EnumSet.complementOf(EnumSet.of(Kind.ROLE))))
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

  @Override
  protected UsedRights generalised(UsedRights used) {
    return used.forAnyName();
  }

  private static Agent agent(String namespace, String name, String access) {
    var agent = new Agent();
    agent.getMetadata().setNamespace(namespace);
    agent.getMetadata().setName(name);
    agent.setSpec(new Agent.Spec(access, null));
    return agent;
  }

  @Override
  protected List<Rule> untestedRights() {
    // The SDK patches its lease, but checks at its start that it may update it.
    return List.of(Rule.onResource("coordination.k8s.io", "leases", "update"));
  }

  @Override
  protected Bundle checkedAtStart() {
    return Bundle.of(
        shipped("rights.yaml").objects().stream()
            .filter(object -> object.key().name().equals("agent-operator-lease"))
            .toList());
  }

  @Override
  protected List<PlantedFault> kedaAndNifikopFaults() {
    String client = "KubernetesClient client = new KubernetesClientBuilder().build();";
    return List.of(
        new PlantedFault(
            "AgentOperator.java",
            client,
            client
                + """
                try {
                  client.raw("/apis/example.com/v1/clusteragents");
                } catch (RuntimeException swallowed) {}
                """),
        new PlantedFault(
            "AgentRbac.java",
            "RbacDependent<Agent> {",
            """
            RbacDependent<Agent> implements io.javaoperatorsdk.operator.api.reconciler.dependent.Deleter<Agent> {
              @Override
              public void delete(Agent agent, Context<Agent> context) {
                io.github.rbacapply.apply.RbacApplier.on(
                        io.github.rbacapply.fabric8.Fabric8Client.cluster(context.getClient()))
                    .build()
                    .ownedBy(io.github.rbacapply.model.Owner.of("agent-operator"))
                    .deleteAll()
                    .orThrow();
              }
            """));
  }
}
