package io.github.rbacapply.merge;

/** What to do when a binding must grant another role, which Kubernetes cannot update. */
public enum RoleRefChange {
  /** Replaces the binding, with no gap in access. */
  REPLACE,
  /** Leaves the binding as it is and reports a refusal. */
  REFUSE
}
