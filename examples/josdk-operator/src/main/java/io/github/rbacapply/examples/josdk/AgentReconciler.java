package io.github.rbacapply.examples.josdk;

import io.fabric8.kubernetes.api.model.ConditionBuilder;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.github.rbacapply.apply.Condition;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.model.Scope;
import io.javaoperatorsdk.operator.api.reconciler.Cleaner;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.DeleteControl;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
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
    Report report =
        applierFor(namespace).apply(AgentRbac.desired(namespace, agent.getSpec().access()));
    UpdateControl<Agent> control = UpdateControl.patchStatus(statusOf(agent, report.condition()));
    return report.requeueAfter().map(control::rescheduleAfter).orElse(control);
  }

  @Override
  public DeleteControl cleanup(Agent agent, Context<Agent> context) {
    Report report = applierFor(agent.getMetadata().getNamespace()).deleteAll();
    return report
        .requeueAfter()
        .map(delay -> DeleteControl.noFinalizerRemoval().rescheduleAfter(delay))
        .orElse(DeleteControl.defaultDelete());
  }

  /** An Agent's objects all live beside it, so no other namespace need be reachable. */
  private RbacApplier applierFor(String namespace) {
    return rbac.within(Scope.of(namespace)).ownedBy(AgentRbac.owner(namespace));
  }

  /** Returns an Agent that holds only the status, for server-side apply. */
  private static Agent statusOf(Agent agent, Condition condition) {
    String since =
        Optional.ofNullable(agent.getStatus())
            .map(Agent.Status::conditions)
            .orElse(List.of())
            .stream()
            .filter(
                old ->
                    old.getType().equals(CONDITION) && old.getStatus().equals(condition.status()))
            .map(old -> old.getLastTransitionTime())
            .findFirst()
            .orElse(Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
    var patch = new Agent();
    patch.setMetadata(
        new ObjectMetaBuilder()
            .withNamespace(agent.getMetadata().getNamespace())
            .withName(Agent.NAME)
            .build());
    patch.setStatus(
        new Agent.Status(
            List.of(
                new ConditionBuilder()
                    .withType(CONDITION)
                    .withStatus(condition.status())
                    .withReason(condition.reason())
                    .withMessage(condition.message())
                    .withObservedGeneration(agent.getMetadata().getGeneration())
                    .withLastTransitionTime(since)
                    .build())));
    return patch;
  }
}
