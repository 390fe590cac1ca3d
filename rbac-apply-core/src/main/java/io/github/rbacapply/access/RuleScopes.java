package io.github.rbacapply.access;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import com.google.common.collect.TreeMultimap;
import io.github.rbacapply.Internal;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Rule;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Splits rules by the scopes that a catalogue gives their resources. */
@Internal
public record RuleScopes(ResourceCatalog catalog) {

  /** Charts still grant it, though no supported Kubernetes serves it. */
  private static final String REMOVED = "podsecuritypolicies";

  /** Returns whether the catalogue has a resource of this group. */
  public boolean hasGroup(String apiGroup) {
    return catalog.groups.contains(apiGroup);
  }

  /** Returns whether the catalogue has this resource in one of these groups, which may be "*". */
  boolean hasResource(Set<String> apiGroups, String resource) {
    return catalog.groups.stream()
        .filter(group -> apiGroups.contains(group) || apiGroups.contains("*"))
        .anyMatch(group -> catalog.scopes.containsKey(new GroupResource(group, resource)));
  }

  /**
   * Returns the part of {@code rule} that has this scope. The four parts together permit exactly
   * what the rule does.
   *
   * <p>The verb {@code use} counts as namespaced on a cluster-scoped resource, since admission asks
   * for it in the namespace of the pod.
   */
  List<Rule> partOf(Rule rule, ResourceScope scope) {
    if (!rule.nonResourceUrls().isEmpty()) {
      return scope == ResourceScope.CLUSTER ? List.of(rule) : List.of();
    }
    Set<String> use = Set.of("use");
    return switch (scope) {
      case CLUSTER -> select(rule, Sets.difference(rule.verbs(), use), scope);
      case NAMESPACED ->
          ImmutableList.copyOf(
              Iterables.concat(
                  select(rule, rule.verbs(), scope),
                  select(rule, Sets.intersection(rule.verbs(), use), ResourceScope.CLUSTER)));
      case WILDCARD, UNKNOWN -> select(rule, rule.verbs(), scope);
    };
  }

  /**
   * Returns the cluster-scoped resources and URLs that {@code rule} names. The group "*" is spelled
   * out, since another group may have a namespaced resource of the same name.
   */
  public List<Rule> clusterScopedByName(Rule rule) {
    List<Rule> listed =
        rule.apiGroups().contains("*")
            ? expandClusterScoped(
                withResources(rule, Sets.filter(rule.resources(), each -> !isWildcard(each))))
            : partOf(rule, ResourceScope.CLUSTER);
    return Stream.concat(listed.stream(), constrainedImpersonation(rule)).toList();
  }

  /** No catalogue has these resources, since they exist in this group for these verbs alone. */
  private static Stream<Rule> constrainedImpersonation(Rule rule) {
    Set<String> group = Set.of("authentication.k8s.io");
    Set<String> verbs = Sets.filter(rule.verbs(), verb -> verb.startsWith("impersonate:"));
    Set<String> resources = Sets.intersection(rule.resources(), Set.of("groups", "nodes", "users"));
    boolean inGroup = rule.apiGroups().containsAll(group) || rule.apiGroups().contains("*");
    return inGroup && !verbs.isEmpty() && !resources.isEmpty()
        ? Stream.of(new Rule(verbs, group, resources, rule.resourceNames(), Set.of()))
        : Stream.empty();
  }

  /** Returns the part of {@code rule} whose resources are wildcards. It may have none. */
  public static Rule wildcardsOf(Rule rule) {
    return withResources(rule, Sets.filter(rule.resources(), RuleScopes::isWildcard));
  }

  /**
   * Returns the resources that {@code rule} names which may exist, in a scope that is not known.
   */
  public Stream<GroupResource> unknownIn(Rule rule) {
    if (Set.of("use").containsAll(rule.verbs())) {
      return Stream.empty();
    }
    List<String> named =
        rule.resources().stream()
            .filter(resource -> !isWildcard(resource))
            .map(resource -> new GroupResource("", resource).parent().resource())
            .distinct()
            .toList();
    // A rule is a product, so one that lists several groups also names pairs that do not exist.
    List<String> nowhereElse =
        named.stream()
            .filter(resource -> !hasResource(rule.apiGroups(), resource))
            .filter(resource -> BuiltInResources.groupsOf(resource).isEmpty())
            .filter(resource -> !resource.equals(REMOVED))
            .toList();
    return rule.apiGroups().stream()
        .flatMap(
            group ->
                (group.equals("*") || BuiltInResources.isClosed(group) ? nowhereElse : named)
                    .stream().map(resource -> new GroupResource(group, resource)))
        .filter(entry -> !catalog.scopes.containsKey(entry));
  }

  /**
   * Returns {@code rule} without what a RoleBinding cannot grant. Of cluster-scoped resources there
   * remain calls for one of the {@code namespaces}, which reach the binding's own Namespace, and
   * {@code bind} on {@code clusterroles}, which is asked in the namespace of the RoleBinding to be
   * made.
   */
  public List<Rule> withinNamespace(Rule rule) {
    List<Rule> cluster = partOf(rule, ResourceScope.CLUSTER);
    if (cluster.isEmpty()) {
      return List.of(rule);
    }
    return Stream.concat(
            Stream.of(ResourceScope.NAMESPACED, ResourceScope.WILDCARD, ResourceScope.UNKNOWN)
                .flatMap(scope -> partOf(rule, scope).stream()),
            cluster.stream().flatMap(RuleScopes::exceptions))
        .toList();
  }

  /** Returns the part of {@code rule} that has no effect behind a RoleBinding. */
  List<Rule> beyondNamespace(Rule rule) {
    List<Rule> cluster =
        rule.apiGroups().contains("*")
            ? clusterScopedInEveryGroup(rule)
            : partOf(rule, ResourceScope.CLUSTER);
    return new RuleIndex(cluster.stream().flatMap(RuleScopes::exceptions).toList())
        .uncovered(cluster)
        .distinct()
        .toList();
  }

  /** Returns each named resource that no group has as a namespaced one, in its first group. */
  private List<Rule> clusterScopedInEveryGroup(Rule rule) {
    var seen = new HashSet<String>();
    var rules = new ArrayList<Rule>();
    for (Rule inOneGroup : clusterScopedByName(rule)) {
      var resources = new HashSet<String>();
      for (String resource : inOneGroup.resources()) {
        if (seen.add(resource)
            && catalog.groups.stream()
                .noneMatch(group -> catalog.scopeOf(group, resource) == ResourceScope.NAMESPACED)) {
          resources.add(resource);
        }
      }
      if (!resources.isEmpty()) {
        rules.add(withResources(inOneGroup, resources));
      }
    }
    return rules;
  }

  /**
   * Returns rules that spell out the cluster-scoped resources of the catalogue which the wildcards
   * of {@code rule} match, with their {@code status} and their other known subresources.
   */
  public List<Rule> expandClusterScoped(Rule rule) {
    var byGroup = TreeMultimap.<String, String>create();
    Set<String> verbs = Sets.difference(rule.verbs(), Set.of("use"));
    for (GroupResource entry : catalog.scopes.keySet()) {
      String group = entry.apiGroup();
      if (!verbs.isEmpty() && catalog.scopeOf(group, entry.resource()) == ResourceScope.CLUSTER) {
        boolean anyGroup = rule.apiGroups().contains("*");
        rule.resources().stream()
            .filter(
                pattern ->
                    anyGroup
                        || (rule.apiGroups().contains(group)
                            && catalog.scopeOf(group, pattern) == ResourceScope.WILDCARD))
            .flatMap(pattern -> spellings(pattern, entry))
            .forEach(resource -> byGroup.put(group, resource));
      }
    }
    return byGroup.keySet().stream()
        .map(
            group ->
                new Rule(verbs, Set.of(group), byGroup.get(group), rule.resourceNames(), Set.of()))
        .toList();
  }

  /** Returns those of the rule's resources that are {@code namespaces} or a subresource of it. */
  public static Set<String> namespaceResources(Rule rule) {
    return Sets.filter(rule.resources(), each -> (each + "/").startsWith("namespaces/"));
  }

  private static boolean isWildcard(String resource) {
    return resource.equals("*") || resource.startsWith("*/");
  }

  private static Rule withResources(Rule rule, Set<String> resources) {
    return new Rule(rule.verbs(), rule.apiGroups(), resources, rule.resourceNames(), Set.of());
  }

  private static Stream<String> spellings(String pattern, GroupResource entry) {
    String parent = entry.parent().resource();
    if (pattern.equals("*")) {
      // A CRD's subresources are not always listed, and finalizers never is.
      return BuiltInResources.isClosed(entry.apiGroup())
          ? Stream.of(entry.resource(), parent + "/status")
          : Stream.of(
              entry.resource(), parent + "/status", parent + "/scale", parent + "/finalizers");
    }
    if (pattern.startsWith("*/")) {
      return Stream.of(parent + pattern.substring(1));
    }
    return pattern.equals(parent) || pattern.startsWith(parent + "/")
        ? Stream.of(pattern)
        : Stream.empty();
  }

  private static Stream<Rule> exceptions(Rule rule) {
    var usable = new ArrayList<Rule>();
    Set<String> namespaces = namespaceResources(rule);
    Set<String> onOneObject =
        Sets.difference(rule.verbs(), Set.of("list", "watch", "create", "deletecollection"));
    if (rule.apiGroups().contains("") && !namespaces.isEmpty() && !onOneObject.isEmpty()) {
      usable.add(new Rule(onOneObject, Set.of(""), namespaces, rule.resourceNames(), Set.of()));
    }
    if (rule.apiGroups().contains(Kind.RBAC_GROUP)
        && rule.resources().contains("clusterroles")
        && (rule.verbs().contains("bind") || rule.verbs().contains("*"))) {
      usable.add(
          new Rule(
              Set.of("bind"),
              Set.of(Kind.RBAC_GROUP),
              Set.of("clusterroles"),
              rule.resourceNames(),
              Set.of()));
    }
    return usable.stream();
  }

  private List<Rule> select(Rule rule, Set<String> verbs, ResourceScope scope) {
    if (verbs.isEmpty()) {
      return List.of();
    }
    // Unlisted groups all split alike, so a huge rule is not walked once for each of them.
    var alike =
        Multimaps.index(
            rule.apiGroups(),
            group ->
                Optional.of(group)
                    .filter(each -> each.equals("*") || catalog.groups.contains(each)));
    var groupsByResources = LinkedHashMultimap.<Set<String>, String>create();
    for (List<String> some : Multimaps.asMap(alike).values()) {
      Set<String> resources =
          ImmutableSet.copyOf(
              Sets.filter(
                  rule.resources(), resource -> catalog.scopeOf(some.get(0), resource) == scope));
      if (!resources.isEmpty()) {
        groupsByResources.putAll(resources, some);
      }
    }
    Set<String> names = rule.resourceNames();
    return groupsByResources.keySet().stream()
        .map(some -> new Rule(verbs, groupsByResources.get(some), some, names, Set.of()))
        .toList();
  }
}
