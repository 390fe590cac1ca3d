package io.github.rbacapply.examples.josdk;

import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.CRUDKubernetesDependentResource;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.KubernetesDependent;

/** An Agent's workload, on the SDK's own dependent. */
@KubernetesDependent(informer = @Informer(labelSelector = AgentObjects.AGENT_LABEL))
public final class AgentDeployment extends CRUDKubernetesDependentResource<Deployment, Agent> {
  @Override
  protected Deployment desired(Agent agent, Context<Agent> context) {
    return AgentObjects.deployment(agent);
  }
}
