package io.github.rbacapply.simulator;

import com.google.common.collect.Sets;
import io.github.rbacapply.merge.SubjectMode;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Stored;
import java.util.ArrayList;
import java.util.Set;

/** The access that a call's desired state grants, given what it found. */
record DesiredState(CallSpec call, Store found) {
  /** Returns what must be granted once all is as desired. */
  Set<Access.Permit> leastAccess() {
    var objects = new ArrayList<RbacObject>();
    for (Stored stored : found.all()) {
      boolean mayGo =
          Notation.isTemporary(stored.key())
              || (call.prunes() && Marks.hasSoundRecordOf(call, stored));
      if (call.desired(stored.key()) == null
          ? !mayGo
          : call.policy().subjectMode() == SubjectMode.ADDITIVE && keepsItsRole(stored)) {
        objects.add(stored.object());
      }
    }
    // Nothing tells a call who holds its roles through a stranger's binding, so what a role gains
    // is owed only to the bundle's own subjects.
    var withOwnBindings = new ArrayList<>(objects);
    withOwnBindings.removeIf(
        object -> object instanceof Binding && call.desired(object.key()) == null);
    withOwnBindings.addAll(call.bundle().objects());
    objects.addAll(call.bundle().objects(Binding.class));
    for (Role role : call.bundle().objects(Role.class)) {
      Set<String> kept =
          Sets.intersection(Access.resources(role), Access.resources(found.object(role.key())));
      objects.add(role.withRules(kept.stream().map(Notation::rule).toList()));
    }
    return Sets.union(Access.of(withOwnBindings), Access.of(objects));
  }

  /**
   * Returns what may be granted once all is as desired, with all that is not the call's to remove.
   */
  Set<Access.Permit> mostAccess() {
    var objects = new ArrayList<RbacObject>(call.bundle().objects());
    found.all().stream().filter(this::mayStay).forEach(stored -> objects.add(stored.object()));
    return Sets.union(Access.of(objects), leastAccess());
  }

  private boolean mayStay(Stored stored) {
    RbacObject object = stored.object();
    if (call.desired(stored.key()) != null) {
      boolean shared = Marks.claims(object).size() > 1;
      return Marks.isProtected(object)
          || (keepsItsRole(stored) && (shared || call.policy().subjectMode() != SubjectMode.EXACT));
    }
    return !(object instanceof Binding)
        || !call.prunes()
        || !Marks.isFoundAsOwn(call, stored)
        || !(Notation.isTemporary(stored.key()) || Marks.goesWhole(call, object));
  }

  private boolean keepsItsRole(Stored stored) {
    return stored.object() instanceof Binding old
        && old.roleRef().equals(((Binding) call.desired(old.key())).roleRef());
  }

  /** Returns whether {@code actual}, which may be null, has all that is desired of it. */
  static boolean hasAllOf(RbacObject desired, RbacObject actual) {
    return actual != null
        && Access.grants(actual).containsAll(Access.grants(desired))
        && Access.resources(actual).containsAll(Access.resources(desired))
        && (!(desired instanceof Binding binding)
            || binding.roleRef().equals(((Binding) actual).roleRef()));
  }
}
