package io.github.rbacapply.rewrite;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import io.github.rbacapply.access.Finding;
import io.github.rbacapply.access.Finding.Code;
import io.github.rbacapply.access.RuleScopes;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.OwnerReference;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.text.Text;
import java.util.Collection;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** What moving and copying an object to another namespace have in common. */
final class Relocation {
  private Relocation() {}

  /**
   * Returns the object in {@code namespace}, without owner references: the garbage collector looks
   * for a namespaced owner beside the object, and deletes the object when it finds none.
   */
  static RbacObject place(RbacObject object, String namespace, Collection<Finding> findings) {
    if (namespace.equals(object.key().namespace())) {
      return object;
    }
    Metadata metadata = object.metadata();
    for (OwnerReference owner : metadata.ownerReferences()) {
      findings.add(
          Finding.of(
              Code.OWNER_REFERENCE_DROPPED,
              object.key(),
              "its owner reference to %s %s cannot follow it to another namespace."
                  .formatted(owner.kind(), Text.quoted(owner.name())),
              "Set owner references after the rewrite, to an owner that is cluster-scoped or in the new namespace."));
    }
    return object
        .withKey(new ObjectKey(object.key().kind(), namespace, object.key().name()))
        .withMetadata(new Metadata(metadata.labels(), metadata.annotations(), Set.of()));
  }

  /** Returns the role with the Namespace objects that its rules name renamed. */
  static Role renameNamespaces(Role role, UnaryOperator<String> target) {
    return role.withRules(role.rules().stream().flatMap(rule -> rename(rule, target)).toList());
  }

  /** A rule may use the same names for other resources, which keep them in a rule of their own. */
  private static Stream<Rule> rename(Rule rule, UnaryOperator<String> target) {
    Set<String> names = rule.resourceNames();
    Set<String> renamed = names.stream().map(target).collect(toSet());
    Set<String> groups = Sets.intersection(rule.apiGroups(), Set.of("", "*"));
    Set<String> resources = RuleScopes.namespaceResources(rule);
    if (renamed.equals(names) || groups.isEmpty() || resources.isEmpty()) {
      return Stream.of(rule);
    }
    Set<String> otherGroups =
        groups.contains("*") ? Set.of() : Sets.difference(rule.apiGroups(), groups);
    Set<String> otherResources = Sets.difference(rule.resources(), resources);
    return Stream.of(
            new Rule(rule.verbs(), groups, resources, renamed, Set.of()),
            new Rule(rule.verbs(), otherGroups, resources, names, Set.of()),
            new Rule(rule.verbs(), rule.apiGroups(), otherResources, names, Set.of()))
        .filter(part -> !part.apiGroups().isEmpty() && !part.resources().isEmpty());
  }
}
