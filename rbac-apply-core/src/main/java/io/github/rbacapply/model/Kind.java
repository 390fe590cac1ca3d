package io.github.rbacapply.model;

import java.util.Optional;

/** The kinds of object that this library manages, in the order in which they are created. */
public enum Kind {
  /** A core {@code v1} ServiceAccount. */
  SERVICE_ACCOUNT("ServiceAccount", "serviceaccounts"),
  /** A cluster-scoped role. */
  CLUSTER_ROLE("ClusterRole", "clusterroles"),
  /** A namespaced role. */
  ROLE("Role", "roles"),
  /** A binding that grants in every namespace and on cluster-scoped resources. */
  CLUSTER_ROLE_BINDING("ClusterRoleBinding", "clusterrolebindings"),
  /** A binding that grants in its own namespace. */
  ROLE_BINDING("RoleBinding", "rolebindings");

  /** The API group of roles and bindings. */
  public static final String RBAC_GROUP = "rbac.authorization.k8s.io";

  private final String spelling;
  private final String resource;

  Kind(String spelling, String resource) {
    this.spelling = spelling;
    this.resource = resource;
  }

  /** Returns the kind that a manifest spells exactly so, such as {@code RoleBinding}. */
  public static Optional<Kind> parse(String spelling) {
    for (Kind kind : values()) {
      if (kind.spelling.equals(spelling)) {
        return Optional.of(kind);
      }
    }
    return Optional.empty();
  }

  /** Returns the plural name used in URLs and rules. */
  public String resource() {
    return resource;
  }

  /** Returns the API group, which is empty for accounts. */
  public String apiGroup() {
    return this == SERVICE_ACCOUNT ? "" : RBAC_GROUP;
  }

  /** Returns the {@code apiVersion} that this library writes. */
  public String apiVersion() {
    return this == SERVICE_ACCOUNT ? "v1" : RBAC_GROUP + "/v1";
  }

  /** Returns whether objects of this kind live in a namespace. */
  public boolean isNamespaced() {
    return this != CLUSTER_ROLE && this != CLUSTER_ROLE_BINDING;
  }

  /** Returns whether this is Role or ClusterRole. */
  public boolean isRole() {
    return this == ROLE || this == CLUSTER_ROLE;
  }

  /** Returns whether this is RoleBinding or ClusterRoleBinding. */
  public boolean isBinding() {
    return this == ROLE_BINDING || this == CLUSTER_ROLE_BINDING;
  }

  /** Returns the kind as a manifest spells it. */
  @Override
  public String toString() {
    return spelling;
  }
}
