package io.github.rbacapply.access;

import com.google.common.collect.Sets;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Selector;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Predicate;

/** What each role permits before a change, and once the control plane has followed it. */
final class RoleDiff {
  private final Roles was;
  private final Roles is;

  RoleDiff(Collection<? extends RbacObject> before, Collection<? extends RbacObject> after) {
    was = Roles.stored(before);
    is = Roles.stored(after);
  }

  Set<ObjectKey> onBothSides() {
    return Sets.intersection(was.keys(), is.keys());
  }

  Set<Rule> before(ObjectKey key) {
    var rules = new LinkedHashSet<Rule>();
    was.withParts(key).forEach(role -> rules.addAll(role.rules()));
    return rules;
  }

  /** A part that is not at hand is taken to stay while any selector does. */
  Set<Rule> after(ObjectKey key) {
    return after(key, role -> !Collections.disjoint(role.aggregation(), oldSelectors(role)));
  }

  /** Leaves out the parts not at hand that only a dropped selector may have matched. */
  Set<Rule> surelyAfter(ObjectKey key) {
    return after(
        key,
        role ->
            !oldSelectors(role).isEmpty() && role.aggregation().containsAll(oldSelectors(role)));
  }

  private Set<Rule> after(ObjectKey key, Predicate<Role> keepsOtherParts) {
    var rules = new LinkedHashSet<Rule>();
    for (Role role : is.withParts(key)) {
      if (!role.isAggregated()) {
        rules.addAll(role.rules());
      } else if (is.isInCycle(role)) {
        rules.addAll(before(role.key()));
      } else if (keepsOtherParts.test(role)) {
        rules.addAll(fromOtherParts(role.key()));
      }
    }
    return rules;
  }

  boolean isAbsent(ObjectKey key) {
    return was.find(key).isEmpty() && is.find(key).isEmpty();
  }

  /** Returns whether the role may come to take in parts that are not at hand. */
  boolean selectsMore(ObjectKey key) {
    return is.withParts(key).stream()
        .anyMatch(role -> !oldSelectors(role).containsAll(role.aggregation()));
  }

  private Set<Selector> oldSelectors(Role role) {
    return was.withParts(role.key()).stream().findFirst().map(Role::aggregation).orElse(Set.of());
  }

  /** The control plane copies rules as they are written, so equality finds those of known parts. */
  private Set<Rule> fromOtherParts(ObjectKey key) {
    var rules = new LinkedHashSet<>(was.withParts(key).get(0).rules());
    was.withParts(key).stream().skip(1).forEach(part -> rules.removeAll(part.rules()));
    return rules;
  }
}
