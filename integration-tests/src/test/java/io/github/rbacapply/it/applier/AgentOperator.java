package io.github.rbacapply.it.applier;

import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.client.OfficialClient;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import io.kubernetes.client.util.Config;
import java.io.IOException;

/**
 * An operator that reconciles once and exits, so that a test can prove that nothing rests on its
 * memory.
 */
public final class AgentOperator {
  private AgentOperator() {}

  /**
   * Takes a kubeconfig, the manager, the instance, the namespace, and whether to call other
   * instances gone.
   */
  public static void main(String[] args) throws IOException {
    RbacApplier applier =
        RbacApplier.on(OfficialClient.cluster(Config.fromConfig(args[0])))
            .build()
            .ownedBy(Owner.of(args[1], args[2]));
    if (Boolean.parseBoolean(args[4])) {
      applier = applier.withPolicy(policy -> policy.withLiveInstances(args[2]::equals));
    }
    Report report = applier.apply(bundle(args[1], args[3]));
    System.out.println(report);
    System.exit(report.isSuccess() ? 0 : 1);
  }

  static Bundle bundle(String name, String namespace) {
    return Bundle.of(
        Account.of(namespace, "agent"),
        Role.of(ObjectKey.clusterRole(name), Rule.onResource("", "nodes", "get")),
        binding(name, namespace));
  }

  static Binding binding(String name, String namespace) {
    return Binding.of(
        ObjectKey.clusterRoleBinding(name),
        RoleRef.clusterRole(name),
        Subject.account(namespace, "agent"));
  }
}
