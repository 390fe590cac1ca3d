package io.github.rbacapply.examples.josdk;

import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.Workflow;
import io.javaoperatorsdk.operator.api.reconciler.dependent.Dependent;

/** Gives an Agent its RBAC and then its Deployment. The objects are recorded under this name. */
@ControllerConfiguration(name = "agent-operator")
@Workflow(
    dependents = {
      @Dependent(name = "rbac", type = AgentRbac.class),
      @Dependent(type = AgentDeployment.class, dependsOn = "rbac")
    })
public final class AgentReconciler implements Reconciler<Agent> {
  @Override
  public UpdateControl<Agent> reconcile(Agent agent, Context<Agent> context) {
    return UpdateControl.noUpdate();
  }
}
