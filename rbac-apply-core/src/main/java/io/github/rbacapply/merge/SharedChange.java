package io.github.rbacapply.merge;

/**
 * What to do when a role's rules, or an account's token setting, must change while other owners
 * share the object.
 */
public enum SharedChange {
  /** Leaves the object as it is and reports a conflict. */
  REFUSE,
  /**
   * Changes it for all its owners, as an upgrade must. Owners that want different things then undo
   * each other's work. What an owner holds in another mode than shared, or Helm or a controller
   * holds, is still refused.
   */
  OVERWRITE
}
