package io.github.rbacapply.access;

/** Where a resource lives, and so which kind of binding can grant it. */
public enum ResourceScope {
  /** Inside namespaces. Either kind of binding grants it. */
  NAMESPACED,
  /** Outside namespaces, as non-resource URLs are. It takes a ClusterRoleBinding. */
  CLUSTER,
  /** The group or the resource is a wildcard, which may span both scopes. */
  WILDCARD,
  /** The catalogue does not list it. */
  UNKNOWN
}
