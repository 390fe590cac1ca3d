package io.github.rbacapply.rewrite;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import io.github.rbacapply.access.BootstrapPolicy;
import io.github.rbacapply.access.Finding;
import io.github.rbacapply.access.Finding.Code;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.text.Text;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** One run of a {@link Narrow} over a bundle. */
final class Narrower {
  private static final String AGGREGATION_LABEL = "aggregate-to-";

  private final Bundle bundle;
  private final Binding wide;
  private final Role role;
  private final Set<String> namespaces;
  private final ScopeSplit split;
  private final List<RbacObject> objects;
  private final List<Finding> findings = new ArrayList<>();

  /** Absent roles that bindings refer to count: a new role of that name would be granted. */
  private final Set<ObjectKey> taken = new HashSet<>();

  Narrower(Bundle bundle, Binding wide, Role role, Set<String> namespaces, ScopeSplit split) {
    this.bundle = bundle;
    this.wide = wide;
    this.role = role;
    this.namespaces = namespaces;
    this.split = split;
    this.objects = new ArrayList<>(bundle.objects());
    objects.remove(wide);
    bundle.objects().forEach(object -> taken.add(object.key()));
    bundle.objects(Binding.class).forEach(binding -> taken.add(binding.roleKey()));
  }

  Rewritten run(Narrow.Mode mode) {
    List<Rule> clusterScoped = new ArrayList<>(split.named());
    if (mode == Narrow.Mode.CONFINE_WILDCARDS || mode == Narrow.Mode.ROLES_ONLY) {
      note(
          Code.WILDCARD_CONFINED,
          split.reachingWildcards(),
          "wildcards now reach only into the namespaces, and no cluster-scoped resource:",
          "If such a resource is needed, name it in the role.");
    } else {
      List<Rule> expanded = split.expanded();
      clusterScoped.addAll(expanded);
      note(
          Code.WILDCARD_EXPANDED,
          expanded,
          "wildcards were spelled out, and stay cluster-wide as",
          "Review the new ClusterRole. It lacks resources that the catalogue does not list.");
    }
    if (role.isAggregated()) {
      findings.add(
          Finding.of(
              Code.LATER_PARTS,
              wide.key(),
              "%s is aggregated, and was narrowed by the parts at hand. Other parts will grant nothing cluster-wide."
                  .formatted(role.key()),
              "When it gets another part, narrow it again with that part at hand."));
    }
    if (mode == Narrow.Mode.ROLES_ONLY) {
      note(
          Code.NOT_GRANTED,
          clusterScoped,
          "Roles cannot grant cluster-wide",
          "Have an administrator grant it, or turn off what needs it.");
      grantWithRoles();
    } else {
      grantClusterWide(clusterScoped);
      grantWithClusterRole();
      // Merely left out, it would go on granting everywhere unless an owner pruned it.
      objects.add(wide.withSubjects(List.of()));
    }
    return new Rewritten(Bundle.of(objects), findings);
  }

  private void grantClusterWide(List<Rule> rules) {
    if (!rules.isEmpty()) {
      String base = wide.key().name() + "-cluster-scoped";
      String name = freeName(base, "", Kind.CLUSTER_ROLE, Kind.CLUSTER_ROLE_BINDING);
      objects.add(newRole(ObjectKey.clusterRole(name), rules));
      objects.add(newBinding(ObjectKey.clusterRoleBinding(name), RoleRef.clusterRole(name)));
    }
  }

  private void grantWithClusterRole() {
    for (String namespace : namespaces) {
      String name = freeName(wide.key().name(), namespace, Kind.ROLE_BINDING);
      objects.add(newBinding(ObjectKey.roleBinding(namespace, name), wide.roleRef()));
    }
  }

  private void grantWithRoles() {
    List<Rule> rules = split.withinNamespace();
    if (!rules.isEmpty()) {
      for (String namespace : namespaces) {
        String name = freeName(wide.key().name(), namespace, Kind.ROLE, Kind.ROLE_BINDING);
        objects.add(newRole(ObjectKey.role(namespace, name), rules));
        objects.add(newBinding(ObjectKey.roleBinding(namespace, name), RoleRef.role(name)));
      }
    }
    if (!isUsedElsewhere()) {
      objects.remove(role);
    }
  }

  private boolean isUsedElsewhere() {
    return role.metadata().labels().keySet().stream()
            .anyMatch(label -> label.contains(AGGREGATION_LABEL))
        || bundle.objects(Role.class).stream().anyMatch(other -> other.aggregates(role))
        || bundle.objects(Binding.class).stream()
            .anyMatch(
                other -> !other.key().equals(wide.key()) && other.roleKey().equals(role.key()));
  }

  private Binding newBinding(ObjectKey key, RoleRef roleRef) {
    return new Binding(key, wide.metadata(), roleRef, wide.subjects());
  }

  /** The metadata of a role from elsewhere says whose that role is, and so is not copied. */
  private Role newRole(ObjectKey key, List<Rule> rules) {
    Metadata source = bundle.find(role.key()).map(RbacObject::metadata).orElse(Metadata.NONE);
    Map<String, String> labels =
        Maps.filterKeys(source.labels(), label -> !label.contains(AGGREGATION_LABEL));
    return new Role(
        key,
        new Metadata(labels, source.annotations(), source.ownerReferences()),
        ImmutableSet.copyOf(rules),
        Set.of());
  }

  private String freeName(String base, String namespace, Kind... kinds) {
    // No number would free a name under the prefix of Kubernetes' controllers.
    String stem = base.startsWith("system:controller:") ? "narrowed:" + base : base;
    for (int attempt = 1; ; attempt++) {
      String name = attempt == 1 ? stem : stem + "-" + attempt;
      if (Stream.of(kinds)
          .map(kind -> new ObjectKey(kind, namespace, name))
          .noneMatch(key -> taken.contains(key) || BootstrapPolicy.contains(key))) {
        return name;
      }
    }
  }

  private void note(Code code, List<Rule> rules, String lead, String fix) {
    if (!rules.isEmpty()) {
      findings.add(
          Finding.of(code, wide.key(), lead + " " + Text.quotedList(rules) + ".", fix, rules));
    }
  }
}
