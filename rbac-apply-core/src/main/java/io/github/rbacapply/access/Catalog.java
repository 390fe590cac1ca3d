package io.github.rbacapply.access;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Sets;
import io.github.rbacapply.internal.catalog.BuiltInResources;
import io.github.rbacapply.internal.catalog.GroupResource;
import io.github.rbacapply.internal.catalog.ResourceTable;
import io.github.rbacapply.internal.text.Text;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link ResourceCatalog}. */
final class Catalog extends ResourceTable implements ResourceCatalog {
  static final Catalog EMPTY = new Catalog(Map.of(), Set.of());
  static final Catalog BUILT_IN = new Catalog(BuiltInResources.SCOPES, Set.of());

  private final Set<String> unavailable;

  private Catalog(Map<GroupResource, Scope> scopes, Set<String> unavailable) {
    super(scopes);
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
    return plus(Map.of(entry, Scope.valueOf(scope.name())), Set.of());
  }

  @Override
  public ResourceCatalog plus(ResourceCatalog other) {
    return plus(((Catalog) other).scopes, other.unavailable());
  }

  @Override
  public Catalog plus(Map<GroupResource, Scope> more, Set<String> moreUnavailable) {
    var both = new HashMap<>(scopes);
    both.putAll(more);
    return new Catalog(both, Sets.union(unavailable, moreUnavailable));
  }

  @Override
  public ResourceScope scopeOf(String apiGroup, String resource) {
    return ResourceScope.valueOf(lookUp(apiGroup, resource).name());
  }

  @Override
  public Set<String> unavailable() {
    return unavailable;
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
