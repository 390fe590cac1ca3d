package io.github.rbacapply.internal.testkit.memory;

import com.google.gson.JsonObject;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import java.util.Locale;
import java.util.Optional;

/** The kinds of object that the server stores. */
enum ResourceType {
  NAMESPACE("", "Namespace"),
  ACCOUNT("", "ServiceAccount"),
  ROLE(ResourceType.RBAC, "Role"),
  CLUSTER_ROLE(ResourceType.RBAC, "ClusterRole"),
  ROLE_BINDING(ResourceType.RBAC, "RoleBinding"),
  CLUSTER_ROLE_BINDING(ResourceType.RBAC, "ClusterRoleBinding");

  static final String RBAC = "rbac.authorization.k8s.io";

  final String group;
  final String kind;
  final String plural;

  ResourceType(String group, String kind) {
    this.group = group;
    this.kind = kind;
    this.plural = kind.toLowerCase(Locale.ROOT) + "s";
  }

  static Optional<ResourceType> of(String group, String plural) {
    for (ResourceType type : values()) {
      if (type.group.equals(group) && type.plural.equals(plural)) {
        return Optional.of(type);
      }
    }
    return Optional.empty();
  }

  static String qualify(String name, String group) {
    return group.isEmpty() ? name : name + "." + group;
  }

  String apiVersion() {
    return group.isEmpty() ? "v1" : group + "/v1";
  }

  boolean isNamespaced() {
    return this == ACCOUNT || this == ROLE || this == ROLE_BINDING;
  }

  boolean isRole() {
    return this == ROLE || this == CLUSTER_ROLE;
  }

  boolean isBinding() {
    return this == ROLE_BINDING || this == CLUSTER_ROLE_BINDING;
  }

  /** Returns a copy with {@code kind} and {@code apiVersion}, which stored objects lack. */
  JsonObject present(JsonObject stored) {
    JsonObject shown = JsonTree.of("kind", kind, "apiVersion", apiVersion());
    shown.asMap().putAll(stored.deepCopy().asMap());
    return shown;
  }
}
