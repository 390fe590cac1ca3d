package io.github.rbacapply.cluster;

import io.github.rbacapply.Internal;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What one list request covers: the objects of one kind in a namespace, or everywhere if that is
 * empty.
 */
@Internal
public record ListScope(Kind kind, String namespace) {
  public static ListScope of(ObjectKey key) {
    return new ListScope(key.kind(), key.namespace());
  }

  /** Returns the lists that make up {@code scope}, for some kinds. */
  public static List<ListScope> in(Scope scope, Predicate<Kind> kinds) {
    var lists = new ArrayList<ListScope>();
    for (Kind kind : scope.kinds()) {
      if (kinds.test(kind) && kind.isNamespaced()) {
        scope
            .namespaces()
            .orElse(Set.of(""))
            .forEach(namespace -> lists.add(new ListScope(kind, namespace)));
      } else if (kinds.test(kind) && scope.includesClusterScoped()) {
        lists.add(new ListScope(kind, ""));
      }
    }
    return lists;
  }

  public ListScope everywhere() {
    return new ListScope(kind, "");
  }

  public boolean contains(ObjectKey key) {
    return key.kind() == kind && (namespace.isEmpty() || namespace.equals(key.namespace()));
  }

  /** Returns the path of the collection. */
  public String path() {
    return (kind.apiGroup().isEmpty() ? "/api/" : "/apis/")
        + kind.apiVersion()
        + (namespace.isEmpty() ? "" : "/namespaces/" + ApiServer.escape(namespace))
        + "/"
        + kind.resource();
  }

  /** Returns text such as {@code Roles in ops}. */
  @Override
  public String toString() {
    return kind + "s" + (namespace.isEmpty() ? "" : " in " + namespace);
  }

  // Written out for speed, as in ObjectKey.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ListScope that && kind == that.kind && namespace.equals(that.namespace);
  }

  @Override
  public int hashCode() {
    return namespace.hashCode() * 31 + kind.resource().hashCode();
  }
}
