package io.github.rbacapply.examples.operator;

import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.ResourceKey;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Scope;
import java.util.Optional;

/** What an Agent is given, and who owns it. */
final class AgentRbac {
  static final String MANAGER = "agent-operator";
  private static final String NAME = "example-agent";

  private AgentRbac() {}

  /**
   * The author of an Agent picks a level and never names a role, a subject or a namespace: the
   * operator would lend them its rights.
   *
   * @throws InvalidInputException for a level that only the CRD of a later release has
   */
  static Bundle desired(String namespace, String access) {
    String role =
        switch (access) {
          case "Pods" -> "example-agent-pods";
          case "PodsAndLogs" -> "example-agent-pods-and-logs";
          default ->
              throw new InvalidInputException(
                  "spec.access is " + access + ". Use Pods or PodsAndLogs.");
        };
    Account account = Account.of(namespace, NAME);
    return Bundle.of(
        account,
        Binding.of(
            ObjectKey.roleBinding(namespace, NAME),
            RoleRef.clusterRole(role),
            account.asSubject()));
  }

  /** Returns the owner that earlier releases of this operator applied as. */
  static Owner formerOwner(String namespace) {
    return Owner.of(MANAGER, namespace);
  }

  /**
   * Returns the namespace of the Agent that an owner stands for, now or formerly, if we watch it.
   * The owner was read from some object's record, so it may be anything.
   */
  static Optional<String> watchedNamespace(Owner owner, Scope scope) {
    return Optional.of(
            owner
                .resource()
                .filter(key -> key.equals(agentIn(key.namespace())))
                .map(ResourceKey::namespace)
                .orElse(owner.instance()))
        .filter(
            namespace ->
                owner.manager().equals(MANAGER)
                    && namespace.matches("[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?")
                    && scope.namespaces().map(watched -> watched.contains(namespace)).orElse(true));
  }

  /** A namespace has one Agent. */
  static ResourceKey agentIn(String namespace) {
    return new ResourceKey(Agent.GROUP, "Agent", namespace, Agent.NAME);
  }
}
