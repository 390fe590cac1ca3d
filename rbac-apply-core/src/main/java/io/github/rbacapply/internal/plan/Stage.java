package io.github.rbacapply.internal.plan;

/** How far one object is carried. Each stage includes those before it. */
enum Stage {
  /** Add what is missing and remove nothing. */
  GRANT,
  /** Make the object as desired and remove its bridges. */
  CONVERGE,
  /**
   * Remove the keeper, with the caller's rights from the old role. If the change was blocked,
   * revoke undesired subjects instead.
   */
  FINISH
}
