package io.github.rbacapply.merge;

/**
 * Which existing objects may be taken on. No choice touches a built-in, an object with {@code
 * autoupdate: "false"}, or one that a later release recorded.
 */
public enum Adoption {
  /**
   * None: an existing object that is not ours is a conflict. Shared mode still joins other owners.
   */
  NEVER,
  /** Those that no other owner, Helm release or controller holds. */
  UNOWNED,
  /**
   * Any, replacing a damaged record. Other owners are evicted, except in shared mode, which joins
   * them.
   */
  FORCE
}
