package io.github.rbacapply.examples.josdk;

import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Scope;

/** What an Agent is given, and who owns it. */
final class AgentRbac {
  static final String MANAGER = "agent-operator";
  private static final String NAME = "example-agent";

  private AgentRbac() {}

  /**
   * The author of an Agent picks a level and never names a role, a subject or a namespace: the
   * operator would lend them its rights.
   */
  static Bundle desired(String namespace, String access) {
    String role =
        switch (access) {
          case "Pods" -> "example-agent-pods";
          case "PodsAndLogs" -> "example-agent-pods-and-logs";
          default -> throw new IllegalArgumentException("Unknown spec.access: " + access);
        };
    Account account = Account.of(namespace, NAME);
    return Bundle.of(
        account,
        Binding.of(
            ObjectKey.roleBinding(namespace, NAME),
            RoleRef.clusterRole(role),
            account.asSubject()));
  }

  /** A namespace has one Agent, so the namespace identifies it. */
  static Owner owner(String namespace) {
    return Owner.of(MANAGER, namespace);
  }

  /** Returns whether an owner read from some object's record is an Agent that we watch. */
  static boolean isWatched(Owner owner, Scope scope) {
    return owner.manager().equals(MANAGER)
        && owner.instance().matches("[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?")
        && scope.namespaces().map(watched -> watched.contains(owner.instance())).orElse(true);
  }
}
