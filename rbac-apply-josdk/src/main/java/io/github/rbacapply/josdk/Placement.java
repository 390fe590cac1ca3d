package io.github.rbacapply.josdk;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import java.util.ArrayList;
import java.util.Objects;
import java.util.Set;

/** Gives a namespace to the desired objects that name none. */
final class Placement {
  private Placement() {}

  static String namespaceOf(HasMetadata primary) {
    return Objects.toString(primary.getMetadata().getNamespace(), "");
  }

  /** Puts them in the primary's namespace, if it has one. */
  static Bundle beside(HasMetadata primary, Bundle desired) {
    String home = namespaceOf(primary);
    return home.isEmpty() ? desired : desired.withDefaultNamespace(home);
  }

  /** Repeats them in each of {@code namespaces}. A namespaced primary's accounts stay beside it. */
  static Bundle inEach(Set<String> namespaces, HasMetadata primary, Bundle desired) {
    String home = namespaceOf(primary);
    var objects = new ArrayList<RbacObject>();
    for (RbacObject object : desired.objects()) {
      ObjectKey key = object.key();
      if (!key.kind().isNamespaced()
          || !key.namespace().isEmpty()
          || (object instanceof Account && !home.isEmpty())) {
        objects.add(object);
        continue;
      }
      RbacObject template =
          object instanceof Binding && !home.isEmpty()
              ? object.withKey(new ObjectKey(key.kind(), home, key.name()))
              : object;
      namespaces.forEach(
          namespace ->
              objects.add(template.withKey(new ObjectKey(key.kind(), namespace, key.name()))));
    }
    return beside(primary, Bundle.of(objects));
  }
}
