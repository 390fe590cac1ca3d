package io.github.rbacapply.examples.operator;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.Gson;
import io.github.rbacapply.apply.Condition;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.client.OfficialModels;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.Scope;
import io.kubernetes.client.extended.controller.reconciler.Reconciler;
import io.kubernetes.client.extended.controller.reconciler.Request;
import io.kubernetes.client.extended.controller.reconciler.Result;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.ApiException;
import io.kubernetes.client.openapi.JSON;
import io.kubernetes.client.openapi.apis.CustomObjectsApi;
import io.kubernetes.client.openapi.models.V1Condition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies an Agent's RBAC, reports on it, and removes it when the Agent goes. */
final class AgentReconciler implements Reconciler {
  private static final Logger LOG = LoggerFactory.getLogger(AgentReconciler.class);
  private static final String FINALIZER = "agents.example.com/finalizer";
  private static final String CONDITION = "RbacReady";

  private final CustomObjectsApi api;
  private final RbacApplier rbac;

  AgentReconciler(ApiClient client, RbacApplier rbac) {
    this.api = new CustomObjectsApi(client);
    this.rbac = rbac;
  }

  @Override
  public Result reconcile(Request request) {
    try {
      return reconcile(request.getNamespace())
          .map(delay -> new Result(true, delay))
          .orElse(new Result(false));
    } catch (ApiException e) {
      LOG.warn(
          "The Agent in {} could not be read or written (HTTP {}). Trying again.",
          request.getNamespace(),
          e.getCode());
      return new Result(true);
    }
  }

  /** Returns when to try again, if at all. */
  private Optional<Duration> reconcile(String namespace) throws ApiException {
    // An Agent's objects all live beside it, so no other namespace need be reachable.
    RbacApplier mine =
        rbac.within(Scope.of(namespace))
            .ownedBy(Owner.forResource(AgentRbac.MANAGER, AgentRbac.agentIn(namespace)))
            .withPolicy(policy -> policy.formerlyOwnedBy(AgentRbac.formerOwner(namespace)));
    Agent agent = read(namespace);
    if (agent == null) {
      // Someone may have removed the finalizer by hand.
      return mine.deleteAll().requeueAfter();
    }
    var finalizers = new ArrayList<>(requireNonNullElse(agent.metadata.getFinalizers(), List.of()));
    if (agent.metadata.getDeletionTimestamp() != null) {
      Report report = mine.deleteAll();
      if (!report.isSuccess()) {
        writeCondition(agent, report.condition());
      } else if (finalizers.remove(FINALIZER)) {
        writeFinalizers(agent, finalizers);
      }
      return report.requeueAfter();
    }
    // The finalizer comes first, so that nothing is granted that a delete would leave behind.
    if (!finalizers.contains(FINALIZER)) {
      finalizers.add(FINALIZER);
      agent = writeFinalizers(agent, finalizers);
    }
    try {
      Report report = mine.apply(AgentRbac.desired(namespace, agent.spec.access));
      writeCondition(agent, report.condition());
      return report.requeueAfter();
    } catch (InvalidInputException e) {
      // Only an edit can help, and that is an event.
      writeCondition(agent, Condition.ofInvalidInput(e));
      return Optional.empty();
    }
  }

  /** Asks the server: a cache's word that an Agent is gone is no ground for revoking its access. */
  private @Nullable Agent read(String namespace) throws ApiException {
    try {
      return toAgent(
          api.getNamespacedCustomObject(
                  Agent.GROUP, Agent.VERSION, namespace, Agent.PLURAL, Agent.NAME)
              .execute());
    } catch (ApiException e) {
      // A proxy can answer 404 too. Only the API server names the object that is missing.
      if (e.getCode() == 404
          && String.valueOf(e.getResponseBody()).contains('"' + Agent.NAME + '"')) {
        return null;
      }
      throw e;
    }
  }

  private Agent writeFinalizers(Agent agent, List<String> finalizers) throws ApiException {
    agent.metadata.setFinalizers(finalizers);
    return toAgent(
        api.replaceNamespacedCustomObject(
                Agent.GROUP,
                Agent.VERSION,
                agent.metadata.getNamespace(),
                Agent.PLURAL,
                Agent.NAME,
                agent)
            .execute());
  }

  private void writeCondition(Agent agent, Condition condition) throws ApiException {
    Agent.Status status = requireNonNullElse(agent.status, new Agent.Status());
    V1Condition previous =
        status.conditions.stream()
            .filter(old -> old.getType().equals(CONDITION))
            .findFirst()
            .orElse(null);
    var conditions = List.of(OfficialModels.toCondition(condition, CONDITION, agent, previous));
    if (!conditions.equals(status.conditions)) {
      status.conditions = conditions;
      agent.status = status;
      api.replaceNamespacedCustomObjectStatus(
              Agent.GROUP,
              Agent.VERSION,
              agent.metadata.getNamespace(),
              Agent.PLURAL,
              Agent.NAME,
              agent)
          .execute();
    }
  }

  private static Agent toAgent(Object json) {
    Gson gson = JSON.getGson();
    return gson.fromJson(gson.toJsonTree(json), Agent.class);
  }
}
