package io.github.rbacapply.examples.josdk;

import io.github.rbacapply.examples.OperatorScenario;
import io.github.rbacapply.examples.PlantedFault;
import io.github.rbacapply.model.Rule;
import java.util.List;

class AgentOperatorTest extends OperatorScenario {
  AgentOperatorTest() {
    super(AgentOperator.class, AgentRbac::desired, "patch");
  }

  @Override
  protected List<Rule> untestedRights() {
    // The SDK reads an Agent again when a write of its finalizer meets a conflict.
    return List.of(Rule.onResource("example.com", "agents", "get"));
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
            "AgentReconciler.java",
            "applierFor(agent).deleteAll()",
            """
            RbacApplier.on(io.github.rbacapply.fabric8.Fabric8Client.cluster(context.getClient()))
                .build()
                .ownedBy(Fabric8Models.toOwner(AgentRbac.MANAGER, agent))
                .deleteAll()
            """));
  }
}
