package io.github.rbacapply.it.access;

import com.google.common.collect.ImmutableSet;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;

/** A seeded bundle over resources that a server has, which changes a little at each step. */
final class RandomInstall {
  private static final int ROLES = 5;
  private static final List<String> VERBS = List.of("get", "list", "create", "patch");

  private final Random random;
  private final List<String> namespaces;
  private final String prefix;
  private final List<RealCall.Resource> resources;
  private final List<Subject> subjects;
  private final Map<ObjectKey, RbacObject> objects = new TreeMap<>();

  RandomInstall(
      long seed,
      List<String> namespaces,
      List<RealCall.Resource> resources,
      List<Subject> subjects) {
    this.random = new Random(seed);
    this.namespaces = namespaces;
    this.prefix = namespaces.get(0);
    this.resources = resources;
    this.subjects = subjects;
  }

  /** Returns the next version, in which about a third of the objects are new, changed or gone. */
  Bundle next() {
    boolean first = objects.isEmpty();
    for (RbacObject object : everyObject()) {
      if (first || random.nextInt(3) == 0) {
        objects.put(object.key(), object);
      } else if (random.nextInt(12) == 0) {
        // The controller's write in flight could create an aggregated role again.
        objects.computeIfPresent(
            object.key(),
            (key, old) -> old instanceof Role role && role.isAggregated() ? old : null);
      }
    }
    return Bundle.of(objects.values());
  }

  /**
   * Returns ClusterRoles, and a ClusterRoleBinding of the last, named after the first namespace.
   */
  Bundle wide(Subject subject) {
    var wide = new ArrayList<RbacObject>();
    for (int i = 0; i < ROLES; i++) {
      wide.add(clusterRole(i));
    }
    RoleRef last = RoleRef.clusterRole(prefix + (ROLES - 1));
    wide.add(Binding.of(ObjectKey.clusterRoleBinding(prefix), last, subject));
    return Bundle.of(wide);
  }

  private List<RbacObject> everyObject() {
    var all = new ArrayList<RbacObject>();
    for (int i = 0; i < ROLES; i++) {
      all.add(clusterRole(i));
    }
    for (int i = 0; i < 2; i++) {
      all.add(
          Binding.of(ObjectKey.clusterRoleBinding(prefix + i), anyClusterRole(), pick(subjects)));
    }
    for (String namespace : namespaces) {
      all.add(Role.of(ObjectKey.role(namespace, "r"), rule(), rule()));
      for (int i = 0; i < 2; i++) {
        RoleRef role = random.nextInt(3) == 0 ? RoleRef.role("r") : anyClusterRole();
        all.add(
            Binding.of(
                ObjectKey.roleBinding(namespace, "b" + i), role, pick(subjects), pick(subjects)));
      }
    }
    return all;
  }

  /** A role is a part of later ones only, so there is no cycle. Aggregated ones have rules too. */
  private Role clusterRole(int index) {
    boolean aggregated = index >= 2 && random.nextBoolean();
    Rule url = Rule.onUrl(random.nextBoolean() ? RealCall.URL : "/readyz/*", "get");
    return new Role(
        ObjectKey.clusterRole(prefix + index),
        Metadata.NONE.withLabel(prefix, "to" + (index + 1 + random.nextInt(2))),
        random.nextInt(8) == 0
            ? Set.of()
            : ImmutableSet.copyOf(List.of(rule(), rule(), random.nextInt(3) == 0 ? url : rule())),
        aggregated ? Set.of(Selector.of(prefix, "to" + (index - random.nextInt(2)))) : Set.of());
  }

  private RoleRef anyClusterRole() {
    return RoleRef.clusterRole(prefix + random.nextInt(ROLES));
  }

  private Rule rule() {
    RealCall.Resource one = pick(resources);
    RealCall.Resource other = pick(resources);
    // No custom group is paired with a resource that it lacks, whose scope nobody could know.
    boolean mixes = !one.group().contains("example") && !other.group().contains("example");
    RealCall.Resource second = mixes ? other : one;
    return new Rule(
        random.nextInt(10) == 0 ? Set.of("*") : Set.copyOf(List.of(pick(VERBS), pick(VERBS))),
        random.nextInt(3) == 0 ? Set.of("*") : ImmutableSet.of(one.group(), second.group()),
        random.nextInt(12) == 0
            ? Set.of(random.nextBoolean() ? "*" : "*/status")
            : ImmutableSet.of(one.plural(), second.plural()),
        random.nextInt(5) == 0 ? Set.of(pick(namespaces)) : Set.of(),
        Set.of());
  }

  private <T> T pick(List<T> values) {
    return values.get(random.nextInt(values.size()));
  }
}
