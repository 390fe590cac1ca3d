package io.github.rbacapply.benchmarks;

import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The objects that the benchmarks apply. */
final class Workloads {
  private Workloads() {}

  static Binding binding(String namespace, int number) {
    return Binding.of(
        ObjectKey.roleBinding(namespace, "binding-" + number),
        RoleRef.clusterRole("view"),
        Subject.account(namespace, "account-" + number));
  }

  static Bundle bindings(String namespace, int count) {
    return Bundle.of(IntStream.range(0, count).mapToObj(i -> binding(namespace, i)).toList());
  }

  /**
   * Returns what a typical operator makes for one resource: three accounts, each with a role and a
   * binding.
   */
  static Bundle small(String namespace) {
    return Bundle.of(
        Stream.of("server", "agent", "job")
            .flatMap(
                name ->
                    Stream.of(
                        Account.of(namespace, name),
                        Role.of(
                            ObjectKey.role(namespace, name),
                            Rule.onResource("", "pods", "get", "list", "watch"),
                            Rule.onResource("apps", "deployments", "get")),
                        Binding.of(
                            ObjectKey.roleBinding(namespace, name),
                            RoleRef.role(name),
                            Subject.account(namespace, name))))
            .toList());
  }
}
