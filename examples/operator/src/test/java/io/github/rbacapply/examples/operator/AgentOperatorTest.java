package io.github.rbacapply.examples.operator;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.access.LeastRights;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.client.OfficialClient;
import io.github.rbacapply.examples.OperatorScenario;
import io.github.rbacapply.examples.PlantedFault;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Merge;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.record.ReservedKeys;
import io.github.rbacapply.testkit.TestCluster;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class AgentOperatorTest extends OperatorScenario {
  AgentOperatorTest() {
    super(AgentOperator.class, "example-agent");
  }

  @Test
  void shippedRights_areLeastRightsAndTheOperatorsOwn() {
    var needed = new ArrayList<Rule>();
    needed.add(Rule.onResource("example.com", "agents", "get", "list", "watch", "update"));
    needed.add(Rule.onResource("example.com", "agents/status", "update"));
    Arrays.stream(Kind.values())
        .forEach(kind -> needed.add(Rule.onResource(kind.apiGroup(), kind.resource(), "watch")));

    LeastRights.toApply(AgentRbac.desired("any", "Pods"), Scope.all())
        .upgradingFrom(AgentRbac.desired("any", "PodsAndLogs"))
        .grantedTo(Subject.user("operator"), "least")
        .objects(Role.class)
        .forEach(role -> needed.addAll(role.rules()));

    Role shipped = shippedRole();
    assertThat(
            Merge.object(shipped.withRules(needed), Stored.of(shipped), Policy.defaults()).action())
        .isEqualTo(Action.NONE);
  }

  @Override
  protected boolean applyAsAnEarlierRelease(TestCluster cluster, String namespace) {
    RbacApplier.on(OfficialClient.cluster(cluster.admin()))
        .build()
        .ownedBy(Owner.of(AgentRbac.MANAGER, namespace))
        .apply(AgentRbac.desired(namespace, "Pods"))
        .orThrow();
    return true;
  }

  @Override
  protected List<Rule> untestedRights() {
    return List.of(
        // To check the new role of a swap in all namespaces. The swap here is a confined one.
        Rule.onResource(Kind.RBAC_GROUP, "clusterroles", "get"),
        // To empty a temporary binding that someone's finalizer holds.
        Rule.onResource(Kind.RBAC_GROUP, "rolebindings", "patch")
            .named(ReservedKeys.temporaryNames(ObjectKey.roleBinding("any", "example-agent"))));
  }

  @Override
  protected List<PlantedFault> kedaAndNifikopFaults() {
    String client = "ApiClient client = ClientBuilder.standard().build();";
    return List.of(
        new PlantedFault(
            "AgentOperator.java",
            client,
            client
                + """
                new GenericKubernetesApi<>(
                        Agent.class, Agent.AgentList.class, "example.com", "v1", "clusteragents", client)
                    .list();
                """),
        new PlantedFault(
            "AgentReconciler.java",
            "Report report = mine.deleteAll();",
            """
            Report report =
                RbacApplier.on(io.github.rbacapply.client.OfficialClient.cluster(api.getApiClient()))
                    .build()
                    .ownedBy(Owner.forResource(AgentRbac.MANAGER, AgentRbac.agentIn(namespace)))
                    .deleteAll();
            """));
  }
}
