package io.github.rbacapply.internal.catalog;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import java.util.Map;
import java.util.Set;

/** The entries behind every {@code ResourceCatalog}, which its public methods do not show. */
public abstract class ResourceTable {
  /** The constants of {@code ResourceScope}, whose package depends on this one. */
  public enum Scope {
    NAMESPACED,
    CLUSTER,
    WILDCARD,
    UNKNOWN
  }

  protected final Map<GroupResource, Scope> scopes;
  protected final Set<String> groups;

  protected ResourceTable(Map<GroupResource, Scope> scopes) {
    this.scopes = ImmutableMap.copyOf(scopes);
    groups =
        scopes.keySet().stream()
            .map(GroupResource::apiGroup)
            .collect(ImmutableSet.toImmutableSet());
  }

  /** Returns the catalogue with these entries, and these group versions marked unavailable. */
  public abstract ResourceTable plus(Map<GroupResource, Scope> more, Set<String> unavailable);

  protected final Scope lookUp(String apiGroup, String resource) {
    GroupResource parent = new GroupResource(apiGroup, resource).parent();
    return apiGroup.equals("*") || parent.resource().equals("*")
        ? Scope.WILDCARD
        : scopes.getOrDefault(parent, Scope.UNKNOWN);
  }
}
