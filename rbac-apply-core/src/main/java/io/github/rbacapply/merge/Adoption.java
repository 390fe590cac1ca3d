package io.github.rbacapply.merge;

/**
 * Which existing objects may be taken on. No choice touches a built-in, an object with someone
 * else's {@code autoupdate: "false"}, or one that a later release recorded.
 */
public enum Adoption {
  /**
   * None: an existing object that is not ours is a conflict. Shared mode still joins other owners.
   */
  NEVER,
  /**
   * The default. An object that refers to the owner's resource counts as created. Any other is
   * joined if no owner, controller or tool holds it, and nobody outside the bundle gains or loses.
   */
  UNOWNED,
  /**
   * Any, replacing a damaged record. Other owners are evicted, except in shared mode, which joins
   * them.
   */
  FORCE,
  /** As {@link #UNOWNED}, but not those that anyone has written by server-side apply. */
  UNMANAGED,
  /**
   * Any that no other owner of this library holds, as if this library had created them: they are
   * deleted once they are no longer desired. Helm or a controller ceases to hold them. This is for
   * what your own earlier release made. It needs an owner, and can stay on if the names are yours
   * alone.
   */
  TAKE_OVER
}
