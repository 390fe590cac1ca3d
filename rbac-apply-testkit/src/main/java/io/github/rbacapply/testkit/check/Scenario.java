package io.github.rbacapply.testkit.check;

/**
 * What an {@link OperatorCheck} does to an operator, in the order of its tests. The <i>fresh
 * state</i> is who may do what after the same resource is installed where nothing was before. Every
 * scenario also fails if RBAC denies the operator anything.
 */
public enum Scenario {
  /** Restarts the operator, which must change no role, binding or account. */
  RESTART,

  /**
   * Edits one sample into another. It expects the fresh state, with no gap or excess on the way.
   */
  EDIT,

  /** Does the same while the operator is stopped. */
  EDIT_WHILE_STOPPED,

  /** Edits and deletes each object. It expects the fresh state, with others' metadata kept. */
  TAMPER,

  /** Runs the operator outside its usual namespace. Every account that it binds must exist. */
  ELSEWHERE,

  /**
   * Deletes the resource and makes it in another namespace while the operator is stopped. It
   * expects the fresh state there, and no access left behind.
   */
  MOVE,

  /**
   * Stops the operator at each write of an install, an edit and a deletion, and expects the fresh
   * state.
   */
  CRASH,

  /** Deletes the resource, which must go and leave no grant. */
  DELETE,

  /**
   * Installs, edits and deletes the resource with the operator limited to some namespaces. Every
   * account that it binds must exist.
   */
  CONFINED,

  /**
   * Runs an earlier release, this one and the earlier one again, and expects the fresh state of
   * each.
   */
  UPGRADE
}
