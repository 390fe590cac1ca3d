package io.github.rbacapply.examples.operator;

import io.github.rbacapply.examples.OperatorScenario;
import io.github.rbacapply.examples.PlantedFault;
import java.util.List;

class AgentOperatorTest extends OperatorScenario {
  AgentOperatorTest() {
    super(AgentOperator.class, AgentRbac::desired, "update");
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
