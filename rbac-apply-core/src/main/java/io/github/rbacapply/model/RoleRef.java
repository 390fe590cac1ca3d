package io.github.rbacapply.model;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import io.github.rbacapply.text.Text;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The role that a binding grants. It has no namespace: a Role is looked up beside the binding.
 *
 * @param kind {@link Kind#ROLE} or {@link Kind#CLUSTER_ROLE}
 * @param name the role's name
 */
public record RoleRef(Kind kind, String name) {
  /** Creates the reference. */
  public RoleRef {
    requireNonNull(name, "name");
    checkArgument(kind.isRole(), "a roleRef names a Role or a ClusterRole, not a %s", kind);
  }

  /** Returns a reference to a Role in the binding's namespace. */
  public static RoleRef role(String name) {
    return new RoleRef(Kind.ROLE, name);
  }

  /** Returns a reference to a ClusterRole. */
  public static RoleRef clusterRole(String name) {
    return new RoleRef(Kind.CLUSTER_ROLE, name);
  }

  @Override
  public String toString() {
    return Text.printable(kind + "/" + name);
  }

  // Written out for speed, as in ObjectKey.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RoleRef that && kind == that.kind && name.equals(that.name);
  }

  @Override
  public int hashCode() {
    return Objects.hash(kind, name);
  }
}
