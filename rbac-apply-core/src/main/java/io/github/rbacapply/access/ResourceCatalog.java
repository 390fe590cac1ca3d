package io.github.rbacapply.access;

import java.util.Set;

/**
 * Says which resources are namespaced and which are cluster-scoped. Instances are immutable. Only
 * this library implements it, and later releases may add methods.
 *
 * <p>Start from {@link #builtIn}, and add a bundle's CRDs and a cluster's discovery with {@link
 * #plus}. A subresource has its parent's scope.
 */
public interface ResourceCatalog {
  /** Returns a catalogue that lists nothing. */
  static ResourceCatalog empty() {
    return Catalog.EMPTY;
  }

  /**
   * Returns the catalogue of the resources that kube-apiserver itself serves or authorises, and of
   * the metrics API.
   */
  static ResourceCatalog builtIn() {
    return Catalog.BUILT_IN;
  }

  /**
   * Returns this catalogue with one resource added or changed.
   *
   * @param resource the plural name, such as {@code widgets}
   * @throws IllegalArgumentException for a wildcard or a subresource, or a scope other than {@link
   *     ResourceScope#NAMESPACED} and {@link ResourceScope#CLUSTER}
   */
  ResourceCatalog with(String apiGroup, String resource, ResourceScope scope);

  /** Returns the entries of both catalogues. Where they differ, {@code other} is believed. */
  ResourceCatalog plus(ResourceCatalog other);

  /** Returns the scope of a resource or subresource, spelled as in a rule. */
  ResourceScope scopeOf(String apiGroup, String resource);

  /**
   * Returns the group versions, such as {@code metrics.k8s.io/v1beta1}, for which discovery failed.
   * Their resources may be missing from this catalogue.
   */
  Set<String> unavailable();
}
