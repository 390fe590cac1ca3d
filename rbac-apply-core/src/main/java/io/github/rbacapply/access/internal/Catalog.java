package io.github.rbacapply.access.internal;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Sets;
import io.github.rbacapply.access.ResourceCatalog;
import io.github.rbacapply.access.ResourceScope;
import io.github.rbacapply.internal.text.Text;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link ResourceCatalog}. */
public final class Catalog implements ResourceCatalog {
  public static final Catalog EMPTY = new Catalog(Map.of(), Set.of());
  public static final Catalog BUILT_IN = new Catalog(BuiltInResources.scopes(), Set.of());

  private final Map<GroupResource, ResourceScope> scopes;
  private final Set<String> groups;
  private final Set<String> unavailable;

  Catalog(Map<GroupResource, ResourceScope> scopes, Set<String> unavailable) {
    this.scopes = ImmutableMap.copyOf(scopes);
    this.groups = scopes.keySet().stream().map(GroupResource::apiGroup).collect(toSet());
    this.unavailable = ImmutableSortedSet.copyOf(unavailable);
  }

  @Override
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
    return plus(new Catalog(Map.of(entry, scope), Set.of()));
  }

  @Override
  public ResourceCatalog plus(ResourceCatalog other) {
    var both = new HashMap<>(scopes);
    both.putAll(((Catalog) other).scopes);
    return new Catalog(both, Sets.union(unavailable, other.unavailable()));
  }

  @Override
  public ResourceScope scopeOf(String apiGroup, String resource) {
    GroupResource parent = new GroupResource(apiGroup, resource).parent();
    return apiGroup.equals("*") || parent.resource().equals("*")
        ? ResourceScope.WILDCARD
        : scopes.getOrDefault(parent, ResourceScope.UNKNOWN);
  }

  @Override
  public Set<String> unavailable() {
    return unavailable;
  }

  Set<GroupResource> entries() {
    return scopes.keySet();
  }

  boolean listsGroup(String apiGroup) {
    return groups.contains(apiGroup);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Catalog catalog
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
