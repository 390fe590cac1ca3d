package io.github.rbacapply.access;

import io.github.rbacapply.model.Rule;
import java.util.Collection;
import java.util.List;

/** Compares rules by what they permit, so that regrouping them is no change. */
public final class Coverage {
  private Coverage() {}

  /** Returns whether {@code held} permits everything that {@code wanted} permits. */
  public static boolean covers(Collection<Rule> held, Collection<Rule> wanted) {
    return new RuleIndex(held).uncovered(wanted).findAny().isEmpty();
  }

  /**
   * Returns the parts of {@code wanted} that {@code held} does not permit. A wildcard that is only
   * partly held is returned whole.
   */
  public static List<Rule> missing(Collection<Rule> held, Collection<Rule> wanted) {
    return new RuleIndex(held).uncovered(wanted).distinct().toList();
  }
}
