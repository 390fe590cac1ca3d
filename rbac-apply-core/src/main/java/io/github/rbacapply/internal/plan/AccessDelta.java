package io.github.rbacapply.internal.plan;

import io.github.rbacapply.internal.rules.RuleIndex;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Rule;
import java.util.Collection;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Access that one change gives or takes. What is unknown is taken to be anything.
 *
 * @param source the object that changes
 * @param role the role through which the access flows
 * @param grantees who gains or loses; null for a role, whose holders we cannot all know
 * @param rules what is gained or lost; null if unknown
 */
record AccessDelta(
    ObjectKey source,
    ObjectKey role,
    @Nullable Grantees grantees,
    @Nullable Collection<Rule> rules) {
  private static final int MOST_RULE_PAIRS = 10_000;

  /**
   * Returns whether {@code gain} may give someone the very access that this loss takes from them.
   */
  boolean isMadeUpBy(AccessDelta gain) {
    if (source.equals(gain.source)
        || (role.equals(gain.role) && (source.equals(role) || gain.source.equals(role)))) {
      return false;
    }
    return namespacesOverlap(gain) && granteesOverlap(gain) && rulesOverlap(gain);
  }

  /** Returns whether this may concern people whom it does not name. */
  boolean mayReachUnnamedUsers() {
    return grantees == null || grantees.includeGroup();
  }

  /** Returns the user names of those whom it names. */
  Set<String> users() {
    return grantees == null ? Set.of() : grantees.users();
  }

  private boolean namespacesOverlap(AccessDelta other) {
    return source.namespace().isEmpty()
        || other.source.namespace().isEmpty()
        || source.namespace().equals(other.source.namespace());
  }

  private boolean granteesOverlap(AccessDelta other) {
    return grantees == null || other.grantees == null || grantees.mayOverlap(other.grantees);
  }

  private boolean rulesOverlap(AccessDelta other) {
    Collection<Rule> theirs = other.rules;
    return rules == null
        || theirs == null
        || (long) rules.size() * theirs.size() > MOST_RULE_PAIRS
        || rules.stream()
            .anyMatch(rule -> theirs.stream().anyMatch(their -> RuleIndex.overlap(rule, their)));
  }
}
