package io.github.rbacapply.model;

import static java.util.Objects.requireNonNull;

import io.github.rbacapply.text.Text;
import org.jspecify.annotations.Nullable;

/**
 * The identity of an object. Keys sort by kind, in creation order, then by namespace and name.
 *
 * @param kind the kind
 * @param namespace empty if not yet given; dropped for a cluster-scoped kind, as the server does
 * @param name the name, exactly as typed
 */
public record ObjectKey(Kind kind, String namespace, String name) implements Comparable<ObjectKey> {

  /** Creates the key. */
  public ObjectKey {
    requireNonNull(kind, "kind");
    requireNonNull(namespace, "namespace");
    requireNonNull(name, "name");
    namespace = kind.isNamespaced() ? namespace : "";
  }

  /** Returns the key of a ServiceAccount. */
  public static ObjectKey account(String namespace, String name) {
    return new ObjectKey(Kind.SERVICE_ACCOUNT, namespace, name);
  }

  /** Returns the key of a Role. */
  public static ObjectKey role(String namespace, String name) {
    return new ObjectKey(Kind.ROLE, namespace, name);
  }

  /** Returns the key of a ClusterRole. */
  public static ObjectKey clusterRole(String name) {
    return new ObjectKey(Kind.CLUSTER_ROLE, "", name);
  }

  /** Returns the key of a RoleBinding. */
  public static ObjectKey roleBinding(String namespace, String name) {
    return new ObjectKey(Kind.ROLE_BINDING, namespace, name);
  }

  /** Returns the key of a ClusterRoleBinding. */
  public static ObjectKey clusterRoleBinding(String name) {
    return new ObjectKey(Kind.CLUSTER_ROLE_BINDING, "", name);
  }

  @Override
  public int compareTo(ObjectKey other) {
    if (kind != other.kind) {
      return kind.compareTo(other.kind);
    }
    return namespace.equals(other.namespace)
        ? name.compareTo(other.name)
        : namespace.compareTo(other.namespace);
  }

  // Written out, since every lookup uses them and a record's own are slow until they are compiled.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ObjectKey key
        && kind == key.kind
        && name.equals(key.name)
        && namespace.equals(key.namespace);
  }

  @Override
  public int hashCode() {
    return (namespace.hashCode() * 1_000_003 + name.hashCode()) * 31 + kind.resource().hashCode();
  }

  /** Returns {@code Kind/namespace/name}, with control characters escaped. */
  @Override
  public String toString() {
    return Text.printable(kind + "/" + (namespace.isEmpty() ? "" : namespace + "/") + name);
  }
}
