package io.github.rbacapply.merge;

/** Which rules of an existing role are removed. Rules are compared by what they permit. */
public enum RuleMode {
  /** Removes whatever is permitted and not desired. */
  EXACT,
  /** Removes nothing. */
  ADDITIVE
}
