package io.github.rbacapply.simulator;

import com.google.common.collect.Sets;
import io.github.rbacapply.merge.RoleRefChange;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Stored;

/** What the specification lets a call refuse, given the cluster that it found. */
record Obstacles(CallSpec call, Store found) {
  /**
   * Returns whether the object, as it is, rules out some change that may be desired (2.10, 3.4,
   * 4.3).
   */
  boolean standsInTheWay(Stored stored) {
    if (!stored.finalizers().isEmpty()) {
      return true;
    }
    RbacObject desired = call.desired(stored.key());
    if (desired == null) {
      return Marks.isFoundAsOwn(call, stored) && Marks.isProtected(stored.object());
    }
    return (Marks.isNotOursAlone(call, stored.object())
        || (stored.object() instanceof Binding old
            && desired instanceof Binding next
            && !old.roleRef().equals(next.roleRef())
            && cannotReplace(old, next)));
  }

  private boolean cannotReplace(Binding old, Binding next) {
    return call.policy().roleRefChange() == RoleRefChange.REFUSE
        || !Sets.union(next.subjects(), RevokingLaw.undesiredIn(old, call, found))
            .containsAll(old.subjects())
        || Marks.namesAreTaken(call, found, old.key())
        || (call.desired(next.roleKey()) == null && isAbsentOrPruned(next.roleKey()));
  }

  private boolean isAbsentOrPruned(ObjectKey role) {
    return found.object(role) == null
        || (found.get(role) != null
            && (call.isCached()
                ? Marks.hasSoundRecordOf(call, found.get(role))
                : Marks.isFoundAsOwn(call, found.get(role))));
  }
}
