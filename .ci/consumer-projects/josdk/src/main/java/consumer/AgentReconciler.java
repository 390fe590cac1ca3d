package consumer;

import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.Workflow;
import io.javaoperatorsdk.operator.api.reconciler.dependent.Dependent;

@ControllerConfiguration(name = "agent-operator")
@Workflow(dependents = @Dependent(type = AgentRbac.class))
public class AgentReconciler implements Reconciler<Agent> {
  @Override
  public UpdateControl<Agent> reconcile(Agent agent, Context<Agent> context) {
    return UpdateControl.noUpdate();
  }
}
