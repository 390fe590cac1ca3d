package io.github.rbacapply.internal.catalog;

import io.github.rbacapply.internal.text.Text;

/** A resource, or a subresource, of one API group. */
public record GroupResource(String apiGroup, String resource) {
  /** Returns the resource without its subresource. */
  public GroupResource parent() {
    int slash = resource.indexOf('/');
    return slash < 0 ? this : new GroupResource(apiGroup, resource.substring(0, slash));
  }

  /** Returns whether this is one whole resource: no wildcard and no subresource. */
  public boolean isPlain() {
    return !resource.isEmpty() && !resource.contains("/") && !(apiGroup + resource).contains("*");
  }

  /** Returns kubectl's spelling, such as {@code deployments.apps/scale}. */
  @Override
  public String toString() {
    String parent = parent().resource;
    return Text.printable(
        parent + (apiGroup.isEmpty() ? "" : "." + apiGroup) + resource.substring(parent.length()));
  }
}
