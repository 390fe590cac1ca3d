package io.github.rbacapply.simulator;

import static java.util.stream.Collectors.toSet;

import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Subject;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Set;

/**
 * Who may do what, worked out without the library. A world's rules have no wildcards. A group
 * counts as one more user, since Kubernetes does not know its members.
 */
final class Access {
  /** One user's right to one resource in one place. */
  record Permit(String user, String place, String resource) {}

  /** One subject's entry in a binding, or in a temporary binding that stands for it. */
  record Grant(ObjectKey binding, RoleRef role, Subject subject) {}

  private Access() {}

  static Set<Permit> of(Collection<RbacObject> objects) {
    var roles = new HashMap<>(BuiltIns.OBJECTS);
    objects.forEach(object -> roles.put(object.key(), object));
    var permits = new HashSet<Permit>();
    for (RbacObject object : objects) {
      if (object instanceof Binding binding) {
        for (String resource : resources(roles.get(binding.roleKey()))) {
          for (Subject subject : binding.subjects()) {
            permits.add(new Permit(subject.name(), Notation.NAMESPACE, resource));
            permits.add(new Permit(subject.name(), binding.key().namespace(), resource));
          }
        }
      }
    }
    return permits;
  }

  /** Returns what a role covers; nothing for anything else. */
  static Set<String> resources(RbacObject object) {
    var resources = new HashSet<String>();
    if (object instanceof Role role) {
      role.rules().forEach(rule -> resources.addAll(rule.resources()));
    }
    return resources;
  }

  /** Returns a binding's entries; none for anything else. */
  static Set<Grant> grants(RbacObject object) {
    return object instanceof Binding binding
        ? binding.subjects().stream()
            .map(subject -> new Grant(Notation.target(binding.key()), binding.roleRef(), subject))
            .collect(toSet())
        : Set.of();
  }
}
