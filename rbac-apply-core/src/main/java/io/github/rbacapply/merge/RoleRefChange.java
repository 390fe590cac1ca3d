package io.github.rbacapply.merge;

/** What to do when a binding must grant another role, which Kubernetes cannot update. */
public enum RoleRefChange {
  /** Replaces the binding, with no gap in access. */
  REPLACE,
  /** Leaves the binding as it is and reports a refusal. */
  REFUSE,
  /**
   * Deletes the binding and creates it again, after dry runs of both. Its subjects have neither
   * role in between, and after a crash there, until the next apply. It is for clusters whose
   * policies or quotas admit no temporary binding. A binding that applies to the caller still needs
   * one, to keep the caller's rights meanwhile.
   */
  RECREATE
}
