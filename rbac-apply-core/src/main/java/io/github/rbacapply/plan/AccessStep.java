package io.github.rbacapply.plan;

import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One thing that a call has to do and that can wait for another: a node in the order of work. */
sealed interface AccessStep {
  /** A step on one object. */
  sealed interface OnObject extends AccessStep {
    ObjectKey key();
  }

  /** The object comes to exist, a binding gains subjects, or a role gains rules. */
  record Gain(ObjectKey key) implements OnObject {}

  /** A step that takes access away. */
  sealed interface Loss extends OnObject {
    /** Returns what has to be written: the object, or one of its temporary bindings. */
    default ObjectKey holder() {
      return key();
    }
  }

  /** A role loses rules, or a role or an account is deleted. */
  record Shrink(ObjectKey key) implements Loss {}

  /** A subject leaves {@code holder}, which is the binding or one of its temporary ones. */
  record Leave(ObjectKey key, ObjectKey holder, Subject subject) implements Loss {}

  /** An object that only a cache has shown is read. */
  record Read(ObjectKey key) implements OnObject {}

  /**
   * A subject has been given back all that it is to get of some rules. Many losses can wait for
   * this one step, so the waits do not grow as losses times gains.
   *
   * @param namespace where it loses them; empty for everywhere
   * @param rules null if they are unknown
   * @param role the role through which it has them now
   * @param leavesRole whether it leaves that role, whose own gains then give nothing back.
   *     Otherwise the role loses the rules, and no grant of it does.
   */
  record GivenBack(
      Subject subject,
      String namespace,
      @Nullable Set<Rule> rules,
      @Nullable ObjectKey role,
      boolean leavesRole)
      implements AccessStep {}
}
