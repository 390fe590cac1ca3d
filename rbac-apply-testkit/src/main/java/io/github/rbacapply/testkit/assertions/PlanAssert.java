package io.github.rbacapply.testkit.assertions;

import com.google.common.collect.ImmutableSet;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Change;
import io.github.rbacapply.merge.Plan;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Subject;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.assertj.core.api.AbstractAssert;

/** Assertions about a plan. Every failure prints the plan. */
public final class PlanAssert extends AbstractAssert<PlanAssert, Plan> {
  PlanAssert(Plan plan) {
    super(plan, PlanAssert.class);
  }

  /** Verifies that there is nothing to write, and nothing refused or unsearched. */
  public PlanAssert isConverged() {
    return check(actual.isConverged(), "to have nothing to do");
  }

  /** Verifies that the plan does this to one object. */
  public PlanAssert hasChange(ObjectKey key, Action action) {
    return check(change(key).action() == action, "to have " + action + " for " + key);
  }

  /** Verifies that the objects whose action is not {@link Action#NONE} are exactly these. */
  public PlanAssert hasExactlyChanges(Map<ObjectKey, Action> expected) {
    var found = new TreeMap<ObjectKey, Action>();
    actual.changes().stream()
        .filter(change -> change.action() != Action.NONE)
        .forEach(change -> found.put(change.key(), change.action()));
    return check(found.equals(expected), "to have exactly " + new TreeMap<>(expected));
  }

  /** Verifies that a binding gains exactly these subjects. */
  public PlanAssert addsSubjects(ObjectKey binding, Subject... subjects) {
    return check(
        change(binding).addedSubjects().equals(ImmutableSet.copyOf(subjects)),
        "to add exactly " + List.of(subjects) + " to " + binding);
  }

  /** Verifies that a binding loses exactly these subjects. */
  public PlanAssert removesSubjects(ObjectKey binding, Subject... subjects) {
    return check(
        change(binding).removedSubjects().equals(ImmutableSet.copyOf(subjects)),
        "to remove exactly " + List.of(subjects) + " from " + binding);
  }

  private Change change(ObjectKey key) {
    return actual.changes().stream()
        .filter(change -> change.key().equals(key))
        .findFirst()
        .orElseThrow(() -> mismatch("to mention " + key));
  }

  private PlanAssert check(boolean holds, String expectation) {
    if (!holds) {
      throw mismatch(expectation);
    }
    return this;
  }

  private AssertionError mismatch(String expectation) {
    return failure(
        "Expected the plan %s, but it is:%n%s", expectation, actual.toString().indent(2));
  }
}
