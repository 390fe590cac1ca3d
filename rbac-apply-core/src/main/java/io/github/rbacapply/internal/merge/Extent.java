package io.github.rbacapply.internal.merge;

/** How much of a merge to make. */
public enum Extent {
  WHOLE,
  /** Only the additions: the first half of a change whose removals must wait. */
  ADDITIONS
}
