package io.github.rbacapply.merge;

import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What must happen to one object. Only this library implements it, and later releases may add
 * methods.
 */
public interface Change {
  /** Returns the object's identity. */
  ObjectKey key();

  /** Returns what must happen. */
  Action action();

  /** Returns the object as found. */
  Optional<RbacObject> before();

  /**
   * Returns the object as it will be. After a refusal that is the object as found, though in a
   * {@link Plan} a binding still loses the subjects that are no longer desired.
   */
  Optional<RbacObject> after();

  /** Returns whether the owner takes on an object that it did not hold. */
  boolean adopts();

  /** Returns why the action is {@link Action#REFUSE}. */
  Optional<Failure> refusal();

  /** Returns what else a person should know, one printable line each. */
  List<String> notes();

  /** Returns the subjects that a binding gains. */
  Set<Subject> addedSubjects();

  /** Returns the subjects that a binding loses. */
  Set<Subject> removedSubjects();

  /** Returns what a role comes to permit. */
  List<Rule> addedRules();

  /** Returns what a role no longer permits. A wildcard that is narrowed is listed whole. */
  List<Rule> removedRules();
}
