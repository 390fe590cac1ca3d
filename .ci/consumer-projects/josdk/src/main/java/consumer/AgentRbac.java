package consumer;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.ServiceAccountBuilder;
import io.fabric8.kubernetes.api.model.rbac.RoleBindingBuilder;
import io.github.rbacapply.josdk.RbacDependent;
import io.github.rbacapply.josdk.RbacResult;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import java.util.List;

public class AgentRbac extends RbacDependent<Agent> {
  @Override
  protected List<HasMetadata> desired(Agent agent, Context<Agent> context) {
    String name = agent.getMetadata().getName();
    var metadata = new ObjectMetaBuilder().withName(name).build();
    return List.of(
        new ServiceAccountBuilder().withMetadata(metadata).build(),
        new RoleBindingBuilder()
            .withMetadata(metadata)
            .withNewRoleRef(null, "ClusterRole", "view")
            .addNewSubject(null, "ServiceAccount", name, agent.getMetadata().getNamespace())
            .build());
  }

  @Override
  protected void report(RbacResult result) {
    result.patchCondition("RbacReady").recordEvents();
  }
}
