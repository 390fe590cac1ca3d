package io.github.rbacapply.access;

import static java.util.stream.Collectors.collectingAndThen;
import static java.util.stream.Collectors.toList;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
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
    Iterables.filter(objects, Role.class).forEach(role -> byKey.put(role.key(), role));
    for (Role role : byKey.values()) {
      if (role.isAggregated()) {
        parts.put(role.key(), byKey.values().stream().filter(role::aggregates).toList());
      }
    }
  }

  Optional<Role> find(ObjectKey key) {
    return Optional.ofNullable(byKey.get(key));
  }

  /** Returns the role and all that it takes in, at any depth; nothing if it is absent. */
  List<Role> withParts(ObjectKey key) {
    var found = new ArrayList<>(find(key).stream().toList());
    var seen = new HashSet<>(Set.of(key));
    for (int i = 0; i < found.size(); i++) {
      partsOf(found.get(i)).stream().filter(part -> seen.add(part.key())).forEach(found::add);
    }
    return found;
  }

  /**
   * Returns what the role permits, or nothing if it is absent. Parts replace a role's own rules.
   */
  Set<Rule> rulesOf(ObjectKey key) {
    return withParts(key).stream()
        .filter(role -> partsOf(role).isEmpty())
        .flatMap(role -> role.rules().stream())
        .collect(collectingAndThen(toList(), ImmutableSet::copyOf));
  }

  private List<Role> partsOf(Role role) {
    return parts.getOrDefault(role.key(), List.of());
  }
}
