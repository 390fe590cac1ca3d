package io.github.rbacapply.apply;

import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** The objects of one kind in a namespace, or everywhere if that is empty. */
record Area(Kind kind, String namespace) {
  static Area of(ObjectKey key) {
    return new Area(key.kind(), key.namespace());
  }

  /** Returns the areas that make up {@code scope}, for some kinds. */
  static List<Area> in(Scope scope, Predicate<Kind> kinds) {
    var areas = new ArrayList<Area>();
    for (Kind kind : Kind.values()) {
      if (kinds.test(kind) && kind.isNamespaced()) {
        scope
            .namespaces()
            .orElse(Set.of(""))
            .forEach(namespace -> areas.add(new Area(kind, namespace)));
      } else if (kinds.test(kind) && scope.includesClusterScoped()) {
        areas.add(new Area(kind, ""));
      }
    }
    return areas;
  }
}
