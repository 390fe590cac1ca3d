package io.github.rbacapply.internal.plan;

import io.github.rbacapply.access.Identity;
import io.github.rbacapply.internal.merge.Extent;
import io.github.rbacapply.internal.merge.ObjectChange;
import io.github.rbacapply.internal.merge.ObjectMerge;
import io.github.rbacapply.internal.record.ReservedKeys;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Stored;
import java.util.Optional;
import java.util.Set;

/**
 * Chooses the next write for one object from nothing but what the cluster holds. A process that
 * takes over after a crash therefore goes on just as the first would have.
 */
final class NextWrite {
  private NextWrite() {}

  /**
   * Returns the next write, or nothing if the stage is reached.
   *
   * @param caller who may need a keeper during a replace
   */
  static Optional<Step.Write> of(ObjectPlan plan, Stage stage, Optional<Identity> caller) {
    if (!plan.hasWork()) {
      return Optional.empty();
    }
    Stored stored = plan.live().stored();
    Optional<Step.Write> write =
        stored == null ? create(plan.change()) : change(plan, stored, stage, caller);
    return write.or(() -> removingLeftover(plan, stage));
  }

  /** Returns the next write that gets rid of a temporary binding. */
  static Optional<Step.Write> removingLeftover(ObjectPlan plan, Stage stage) {
    return Replace.leftovers(plan, stage).flatMap(stored -> remove(stored).stream()).findFirst();
  }

  /**
   * Returns whether a change's additions cannot be made without its removals: it is a replace with
   * no bridge, it turns aggregation on or off, or the old and new claims together are too large.
   */
  static boolean addsOnlyWithItsRemovals(ObjectPlan plan) {
    return Replace.isRecreate(plan)
        || additions(plan)
            .filter(
                additions ->
                    additions.failure() != null
                        || (plan.desired() instanceof Role desired
                            && additions.found() instanceof Role found
                            && ObjectMerge.switchesAggregation(desired, found)))
            .isPresent();
  }

  private static Optional<Step.Write> create(ObjectChange change) {
    Stored predecessor = change.actual();
    String unmodelled = predecessor == null ? "" : predecessor.unmodelled();
    boolean creates = change.action() == Action.CREATE || change.action() == Action.REPLACE;
    return change
        .after()
        .filter(object -> creates)
        .map(object -> new Step.Create(object, unmodelled));
  }

  private static Optional<Step.Write> change(
      ObjectPlan plan, Stored stored, Stage stage, Optional<Identity> caller) {
    ObjectChange change = plan.change();
    if (change.action() == Action.REPLACE) {
      return Replace.nextWrite(plan, stored, stage, caller);
    }
    if (stage == Stage.GRANT) {
      // Additions that are refused leave the object as found, and a new record alone can wait.
      return additions(plan)
          .flatMap(ObjectChange::after)
          .filter(wider -> !withoutRecord(wider).equals(withoutRecord(stored.object())))
          .map(wider -> new Step.Patch(stored, wider));
    }
    if (change.action() == Action.DELETE) {
      return remove(stored);
    }
    return change
        .after()
        .filter(result -> change.writes())
        .map(result -> new Step.Patch(stored, result));
  }

  /** Returns the half of an update that only adds. */
  private static Optional<ObjectChange> additions(ObjectPlan plan) {
    RbacObject desired = plan.desired();
    return desired == null || plan.change().action() != Action.UPDATE
        ? Optional.empty()
        : Optional.of(
            plan.request().merge().decide(desired, plan.live().stored(), Extent.ADDITIONS));
  }

  /** A binding that finalizers hold goes on authorising, so it is emptied as well. */
  private static Optional<Step.Write> remove(Stored stored) {
    if (!stored.isTerminating()) {
      return Optional.of(new Step.Delete(stored));
    }
    return stored.object() instanceof Binding binding && !binding.subjects().isEmpty()
        ? Optional.of(new Step.Patch(stored, binding.withSubjects(Set.of())))
        : Optional.empty();
  }

  private static RbacObject withoutRecord(RbacObject object) {
    return object.withMetadata(ReservedKeys.strip(object.metadata()));
  }
}
