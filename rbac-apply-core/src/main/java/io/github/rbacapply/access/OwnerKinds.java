package io.github.rbacapply.access;

import io.github.rbacapply.Internal;
import io.github.rbacapply.model.OwnerReference;

/** What is known of the kinds that owner references name. */
@Internal
public final class OwnerKinds {
  private OwnerKinds() {}

  /** Returns whether Kubernetes defines the owner's kind, as one that lives in a namespace. */
  public static boolean isBuiltInAndNamespaced(OwnerReference reference) {
    return GroupResource.pluralsOf(reference.kind())
        .anyMatch(
            resource ->
                BuiltInResources.SCOPES.get(new GroupResource(groupOf(reference), resource))
                    == ResourceScope.NAMESPACED);
  }

  /** Returns whether both refer to one object, or to an object and its namesake made later. */
  public static boolean haveSameName(OwnerReference one, OwnerReference other) {
    return one.kind().equals(other.kind())
        && one.name().equals(other.name())
        && groupOf(one).equals(groupOf(other));
  }

  public static String groupOf(OwnerReference reference) {
    return reference.apiVersion().substring(0, Math.max(0, reference.apiVersion().indexOf('/')));
  }
}
