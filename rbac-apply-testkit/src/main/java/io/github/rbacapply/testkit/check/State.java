package io.github.rbacapply.testkit.check;

import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Stored;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What an operator has made of a cluster's roles, bindings and accounts at one moment.
 *
 * @param written those that it has created or changed
 * @param removed those that were there before it, and that it has deleted
 */
record State(Map<ObjectKey, Stored> written, Set<ObjectKey> removed) {
  List<RbacObject> objects() {
    return written.values().stream().map(Stored::object).toList();
  }

  int repeatedSubjects() {
    return written.values().stream().mapToInt(Stored::repeatedSubjects).sum();
  }

  /** Returns the whole cluster, given what it held before the operator ran. */
  Map<ObjectKey, RbacObject> over(Map<ObjectKey, RbacObject> base) {
    var all = new HashMap<>(base);
    all.keySet().removeAll(removed);
    written.forEach((key, stored) -> all.put(key, stored.object()));
    return all;
  }
}
