package io.github.rbacapply.access;

import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** The roles at hand, with aggregation worked out as the control plane does it. */
final class Roles {
  private final Map<ObjectKey, Role> byKey = new TreeMap<>();
  private final Map<ObjectKey, List<Role>> parts = new HashMap<>();

  /** Of two roles with one key, the later counts. */
  Roles(Collection<? extends RbacObject> objects) {
    for (RbacObject object : objects) {
      if (object instanceof Role role) {
        byKey.put(role.key(), role);
      }
    }
    for (Role role : byKey.values()) {
      if (role.isAggregated()) {
        parts.put(role.key(), byKey.values().stream().filter(role::aggregates).toList());
      }
    }
  }

  Collection<Role> all() {
    return byKey.values();
  }

  Optional<Role> find(ObjectKey key) {
    return Optional.ofNullable(byKey.get(key));
  }

  /** Returns the roles that this one takes in directly. */
  List<Role> partsOf(ObjectKey key) {
    return parts.getOrDefault(key, List.of());
  }

  /**
   * Returns what the role permits, or nothing if it is absent. Parts replace a role's own rules.
   */
  Set<Rule> rulesOf(ObjectKey key) {
    Role root = byKey.get(key);
    if (root == null) {
      return Set.of();
    }
    if (partsOf(key).isEmpty()) {
      return root.rules();
    }
    var rules = new LinkedHashSet<Rule>();
    var seen = new HashSet<>(Set.of(key));
    var waiting = new ArrayDeque<>(List.of(root));
    while (!waiting.isEmpty()) {
      Role role = waiting.remove();
      List<Role> direct = partsOf(role.key());
      if (direct.isEmpty()) {
        rules.addAll(role.rules());
      }
      direct.stream().filter(part -> seen.add(part.key())).forEach(waiting::add);
    }
    return rules;
  }
}
