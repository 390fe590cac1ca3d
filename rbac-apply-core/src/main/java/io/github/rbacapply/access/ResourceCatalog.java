package io.github.rbacapply.access;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Collections2;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Sets;
import io.github.rbacapply.Internal;
import io.github.rbacapply.text.Text;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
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
      new ResourceCatalog(BuiltInResources.SCOPES, Set.of());

  final Map<GroupResource, ResourceScope> scopes;
  final Set<String> groups;
  private final Set<String> unavailable;

  /** Creates the catalogue of these entries, with these group versions marked unavailable. */
  @Internal
  public ResourceCatalog(Map<GroupResource, ResourceScope> scopes, Set<String> unavailable) {
    this.scopes = ImmutableMap.copyOf(scopes);
    this.groups =
        ImmutableSet.copyOf(Collections2.transform(scopes.keySet(), GroupResource::apiGroup));
    this.unavailable = ImmutableSortedSet.copyOf(unavailable);
  }

  /** Returns a catalogue that lists nothing. */
  public static ResourceCatalog empty() {
    return EMPTY;
  }

  /**
   * Returns the catalogue of the resources that kube-apiserver itself serves or authorises, and of
   * the metrics API.
   */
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
