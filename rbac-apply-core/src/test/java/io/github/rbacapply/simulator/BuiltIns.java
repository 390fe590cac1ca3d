package io.github.rbacapply.simulator;

import com.google.common.collect.Maps;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What every world has and nobody changes. The operator may grant anything. The tenant, and the
 * caller "limited", have {@code admin}, which does not cover {@code vault}. The caller "insider"
 * has only what a script gives it.
 */
final class BuiltIns {
  static final Identity TENANT = Identity.ofUser("eve");

  static final List<Rule> MANAGING =
      List.of(
          Rule.onResources(
              Kind.RBAC_GROUP,
              List.of("roles", "rolebindings", "clusterrolebindings"),
              "create",
              "patch",
              "delete"),
          Rule.onResource("", "serviceaccounts", "create", "patch", "delete"));

  static final Map<ObjectKey, RbacObject> OBJECTS =
      Maps.uniqueIndex(
          List.of(
              role("view", List.of(), "pods"),
              role("edit", List.of(), "pods", "configmaps"),
              role("vault", List.of(), "pods", "secrets"),
              role("manage", MANAGING, "pods"),
              role("admin", MANAGING, "pods", "configmaps"),
              role("all", List.of(Rule.onResource("*", "*", "*"))),
              grant(ObjectKey.clusterRoleBinding("operator"), "all", "operator"),
              grant(ObjectKey.clusterRoleBinding("limited"), "admin", "limited"),
              grant(ObjectKey.roleBinding(Notation.NAMESPACE, "tenant"), "admin", TENANT.user())),
          RbacObject::key);

  private BuiltIns() {}

  private static RbacObject role(String name, List<Rule> rules, String... readable) {
    return Role.of(ObjectKey.clusterRole(name))
        .withRules(Stream.concat(rules.stream(), Stream.of(readable).map(Notation::rule)).toList());
  }

  private static RbacObject grant(ObjectKey key, String role, String user) {
    return Binding.of(key, RoleRef.clusterRole(role), Subject.user(user));
  }
}
