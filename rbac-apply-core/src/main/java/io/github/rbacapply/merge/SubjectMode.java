package io.github.rbacapply.merge;

/** Which subjects of an existing binding are removed. Missing subjects are added in every mode. */
public enum SubjectMode {
  /** Removes every subject that is not desired, except those that another owner claims. */
  EXACT,
  /**
   * Removes only what this owner added earlier and no other owner claims. It needs an owner, and
   * may join objects that others hold.
   */
  SHARED,
  /**
   * Removes no subject, like {@code kubectl auth reconcile}. With an owner, a binding that is no
   * longer desired is still pruned whole.
   */
  ADDITIVE
}
