package io.github.rbacapply.examples.josdk;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.github.rbacapply.josdk.RbacDependent;
import io.github.rbacapply.josdk.RbacResult;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import java.util.List;

/** An Agent's RBAC, with its status condition and its events. */
public final class AgentRbac extends RbacDependent<Agent> {
  @Override
  protected List<HasMetadata> desired(Agent agent, Context<Agent> context) {
    return AgentObjects.rbac(agent);
  }

  @Override
  protected void report(RbacResult result) {
    result.patchCondition("RbacReady").recordEvents();
  }
}
