package io.github.rbacapply.manifest;

/** The {@code spec.scope} of a CustomResourceDefinition. */
public enum CustomResourceScope {
  /** Its objects live in namespaces. */
  NAMESPACED,
  /** Its objects belong to the cluster, so no RoleBinding can grant them. */
  CLUSTER
}
