package io.github.rbacapply.access;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.github.rbacapply.internal.text.Text;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Rule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says which resources are namespaced and which are cluster-scoped. Instances are immutable.
 *
 * <p>Start from {@link #builtIn}, and add a bundle's CRDs and a cluster's discovery with {@link
 * #plus}. A subresource has its parent's scope.
 */
public final class ResourceCatalog {
  private static final ResourceCatalog EMPTY = new ResourceCatalog(Map.of(), Set.of());
  private static final ResourceCatalog BUILT_IN =
      new ResourceCatalog(BuiltInResources.scopes(), Set.of());

  private final Map<GroupResource, ResourceScope> scopes;
  private final Set<String> groups;
  private final Set<String> unavailable;

  ResourceCatalog(Map<GroupResource, ResourceScope> scopes, Set<String> unavailable) {
    this.scopes = ImmutableMap.copyOf(scopes);
    this.groups = scopes.keySet().stream().map(GroupResource::apiGroup).collect(toSet());
    this.unavailable = ImmutableSortedSet.copyOf(unavailable);
  }

  /** Returns a catalogue that lists nothing. */
  public static ResourceCatalog empty() {
    return EMPTY;
  }

  /** Returns the catalogue of the resources that kube-apiserver itself serves or authorises. */
  public static ResourceCatalog builtIn() {
    return BUILT_IN;
  }

  /**
   * Returns this catalogue with one resource added or changed.
   *
   * @param resource the plural name, such as {@code widgets}
   * @throws IllegalArgumentException for a wildcard or a subresource, or a scope other than {@link
   *     ResourceScope#NAMESPACED} and {@link ResourceScope#CLUSTER}
   */
  public ResourceCatalog with(String apiGroup, String resource, ResourceScope scope) {
    checkArgument(
        scope == ResourceScope.NAMESPACED || scope == ResourceScope.CLUSTER,
        "A resource is NAMESPACED or CLUSTER, not %s.",
        scope);
    var entry = new GroupResource(apiGroup, resource);
    checkArgument(
        entry.isPlain(),
        "%s is not one resource. Give its group and plural name, without '*' or '/'.",
        entry);
    return plus(new ResourceCatalog(Map.of(entry, scope), Set.of()));
  }

  /** Returns the entries of both catalogues. Where they differ, {@code other} is believed. */
  public ResourceCatalog plus(ResourceCatalog other) {
    var both = new HashMap<>(scopes);
    both.putAll(other.scopes);
    return new ResourceCatalog(both, Sets.union(unavailable, other.unavailable));
  }

  /** Returns the scope of a resource or subresource, spelled as in a rule. */
  public ResourceScope scopeOf(String apiGroup, String resource) {
    GroupResource parent = new GroupResource(apiGroup, resource).parent();
    return apiGroup.equals("*") || parent.resource().equals("*")
        ? ResourceScope.WILDCARD
        : scopes.getOrDefault(parent, ResourceScope.UNKNOWN);
  }

  /**
   * Returns the group versions, such as {@code metrics.k8s.io/v1beta1}, for which discovery failed.
   * Their resources may be missing from this catalogue.
   */
  public Set<String> unavailable() {
    return unavailable;
  }

  /**
   * Returns the part of {@code rule} that has this scope. The four parts together permit exactly
   * what the rule does.
   *
   * <p>The verb {@code use} counts as namespaced on a cluster-scoped resource, since admission asks
   * for it in the namespace of the pod.
   */
  public List<Rule> partOf(Rule rule, ResourceScope scope) {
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
   * Returns {@code rule} without what a RoleBinding cannot grant. Of cluster-scoped resources there
   * remain {@code namespaces}, which reaches the binding's own Namespace, and {@code bind} on
   * {@code clusterroles}, which is asked in the namespace of the RoleBinding to be made.
   */
  public List<Rule> withinNamespace(Rule rule) {
    List<Rule> cluster = partOf(rule, ResourceScope.CLUSTER);
    if (cluster.isEmpty()) {
      return List.of(rule);
    }
    return Stream.concat(
            Stream.of(ResourceScope.NAMESPACED, ResourceScope.WILDCARD, ResourceScope.UNKNOWN)
                .flatMap(scope -> partOf(rule, scope).stream()),
            cluster.stream().flatMap(ResourceCatalog::exceptions))
        .toList();
  }

  /** Returns the part of {@code rule} that has no effect behind a RoleBinding. */
  List<Rule> beyondNamespace(Rule rule) {
    List<Rule> cluster = partOf(rule, ResourceScope.CLUSTER);
    return Coverage.missing(
        cluster.stream().flatMap(ResourceCatalog::exceptions).toList(), cluster);
  }

  /**
   * Returns rules that spell out the cluster-scoped resources of this catalogue which the wildcards
   * of {@code rule} match, with their {@code status} and their other known subresources.
   */
  public List<Rule> expandClusterScoped(Rule rule) {
    var byGroup = new TreeMap<String, Set<String>>();
    Set<String> verbs = Sets.difference(rule.verbs(), Set.of("use"));
    for (GroupResource entry : scopes.keySet()) {
      String group = entry.apiGroup();
      if (!verbs.isEmpty() && scopeOf(group, entry.resource()) == ResourceScope.CLUSTER) {
        boolean anyGroup = rule.apiGroups().contains("*");
        rule.resources().stream()
            .filter(
                pattern ->
                    anyGroup
                        || (rule.apiGroups().contains(group)
                            && scopeOf(group, pattern) == ResourceScope.WILDCARD))
            .flatMap(pattern -> spellings(pattern, entry))
            .forEach(
                resource ->
                    byGroup.computeIfAbsent(group, unused -> new TreeSet<>()).add(resource));
      }
    }
    return byGroup.entrySet().stream()
        .map(
            entry ->
                new Rule(
                    verbs,
                    Set.of(entry.getKey()),
                    entry.getValue(),
                    rule.resourceNames(),
                    Set.of()))
        .toList();
  }

  private static Stream<String> spellings(String pattern, GroupResource entry) {
    String parent = entry.parent().resource();
    if (pattern.equals("*")) {
      return Stream.of(entry.resource(), parent + "/status");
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
    Set<String> namespaces =
        Sets.filter(
            rule.resources(),
            resource -> resource.equals("namespaces") || resource.startsWith("namespaces/"));
    if (rule.apiGroups().contains("") && !namespaces.isEmpty()) {
      usable.add(new Rule(rule.verbs(), Set.of(""), namespaces, rule.resourceNames(), Set.of()));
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
    var alike = new LinkedHashMap<Optional<String>, List<String>>();
    for (String group : rule.apiGroups()) {
      alike
          .computeIfAbsent(
              Optional.of(group).filter(each -> each.equals("*") || groups.contains(each)),
              unused -> new ArrayList<>())
          .add(group);
    }
    var groupsByResources = new LinkedHashMap<Set<String>, Set<String>>();
    for (List<String> some : alike.values()) {
      Set<String> resources =
          ImmutableSet.copyOf(
              Sets.filter(rule.resources(), resource -> scopeOf(some.get(0), resource) == scope));
      if (!resources.isEmpty()) {
        groupsByResources.computeIfAbsent(resources, unused -> new TreeSet<>()).addAll(some);
      }
    }
    return groupsByResources.entrySet().stream()
        .map(
            entry ->
                new Rule(verbs, entry.getValue(), entry.getKey(), rule.resourceNames(), Set.of()))
        .toList();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ResourceCatalog catalog
        && scopes.equals(catalog.scopes)
        && unavailable.equals(catalog.unavailable);
  }

  @Override
  public int hashCode() {
    return Objects.hash(scopes, unavailable);
  }

  @Override
  public String toString() {
    return "ResourceCatalog of "
        + groups.size()
        + " groups"
        + (unavailable.isEmpty() ? "" : Text.printable(", unavailable: " + unavailable));
  }
}
