package io.github.rbacapply.examples.josdk;

import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.github.rbacapply.apply.Condition;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.fabric8.Fabric8Models;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.Scope;
import io.javaoperatorsdk.operator.api.reconciler.Cleaner;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.DeleteControl;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.util.List;
import java.util.Optional;

/**
 * Applies an Agent's RBAC, reports on it, and removes it when the Agent goes. Being a {@link
 * Cleaner} brings the finalizer.
 */
final class AgentReconciler implements Reconciler<Agent>, Cleaner<Agent> {
  private static final String CONDITION = "RbacReady";

  private final RbacApplier rbac;
  private final EventSource<?, Agent> drift;

  AgentReconciler(RbacApplier rbac, EventSource<?, Agent> drift) {
    this.rbac = rbac;
    this.drift = drift;
  }

  @Override
  public List<EventSource<?, Agent>> prepareEventSources(EventSourceContext<Agent> context) {
    return List.of(drift);
  }

  @Override
  public UpdateControl<Agent> reconcile(Agent agent, Context<Agent> context) {
    String namespace = agent.getMetadata().getNamespace();
    try {
      Report report =
          applierFor(agent).apply(AgentRbac.desired(namespace, agent.getSpec().access()));
      UpdateControl<Agent> control = UpdateControl.patchStatus(statusOf(agent, report.condition()));
      return report.requeueAfter().map(control::rescheduleAfter).orElse(control);
    } catch (InvalidInputException e) {
      // Only an edit can help, and that is an event.
      return UpdateControl.patchStatus(statusOf(agent, Condition.ofInvalidInput(e)));
    }
  }

  @Override
  public DeleteControl cleanup(Agent agent, Context<Agent> context) {
    Report report = applierFor(agent).deleteAll();
    return report
        .requeueAfter()
        .map(delay -> DeleteControl.noFinalizerRemoval().rescheduleAfter(delay))
        .orElse(DeleteControl.defaultDelete());
  }

  /** An Agent's objects all live beside it, so no other namespace need be reachable. */
  private RbacApplier applierFor(Agent agent) {
    String namespace = agent.getMetadata().getNamespace();
    return rbac.within(Scope.of(namespace))
        .ownedBy(Fabric8Models.toOwner(AgentRbac.MANAGER, agent))
        .withPolicy(policy -> policy.formerlyOwnedBy(AgentRbac.formerOwner(namespace)));
  }

  /** Returns an Agent that holds only the status, for server-side apply. */
  private static Agent statusOf(Agent agent, Condition condition) {
    var previous =
        Optional.ofNullable(agent.getStatus())
            .map(Agent.Status::conditions)
            .orElse(List.of())
            .stream()
            .filter(old -> old.getType().equals(CONDITION))
            .findFirst()
            .orElse(null);
    var patch = new Agent();
    patch.setMetadata(
        new ObjectMetaBuilder()
            .withNamespace(agent.getMetadata().getNamespace())
            .withName(Agent.NAME)
            .build());
    patch.setStatus(
        new Agent.Status(
            List.of(Fabric8Models.toCondition(condition, CONDITION, agent, previous))));
    return patch;
  }
}
