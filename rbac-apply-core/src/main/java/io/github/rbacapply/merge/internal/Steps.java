package io.github.rbacapply.merge.internal;

import io.github.rbacapply.access.Identity;
import io.github.rbacapply.internal.json.StoredObject;
import io.github.rbacapply.internal.record.Marks;
import io.github.rbacapply.internal.record.Temporary;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Stored;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the next write for one object from nothing but what the cluster holds. A process that
 * takes over after a crash therefore goes on just as the first would have.
 */
public final class Steps {
  /** How far to carry a task. Each stage includes those before it. */
  public enum Stage {
    /** Add what is missing and remove nothing. */
    GRANT,
    /** Make the object as desired and remove its bridges. */
    FINISH,
    /** Remove the keeper, and with it whatever rights the caller had only from the old role. */
    TIDY
  }

  private Steps() {}

  /**
   * Returns the next write, or nothing if the stage is reached.
   *
   * @param caller asked only during a replace; empty if no keeper is wanted
   */
  public static Optional<Step> next(Task task, Stage stage, Supplier<Optional<Identity>> caller) {
    if (!task.hasWork()) {
      return Optional.empty();
    }
    Site site = task.site();
    Stored target = site.target();
    Optional<Step> step =
        target == null ? create(task.decision()) : change(task, target, stage, caller);
    if (step.isPresent() || stage == Stage.GRANT) {
      return step;
    }
    if (target != null && target.isTerminating() && task.desired() != null) {
      return Optional.empty(); // The target is about to vanish, and a bridge will then restore it.
    }
    // The oldest bridge goes first, since the latest is the one that a recovery reads.
    Optional<Temporary> leftover =
        site.bridges().stream().min(Comparator.comparingLong(Temporary::sequence));
    return leftover
        .or(() -> site.keeper().filter(keeper -> stage == Stage.TIDY))
        .flatMap(temporary -> remove(temporary.stored()));
  }

  /**
   * Returns whether an update's additions cannot be made without its removals: it turns aggregation
   * on or off, or the old and new claims together are too large to record.
   */
  static boolean isIndivisible(Task task) {
    RbacObject desired = task.desired();
    Stored target = task.site().target();
    if (desired == null || target == null || task.decision().action() != Action.UPDATE) {
      return false;
    }
    return (desired instanceof Role role
            && Content.switchesAggregation(role, (Role) target.object()))
        || widening(task, desired, target).failure() != null;
  }

  private static Decision widening(Task task, RbacObject desired, Stored target) {
    return ObjectMerge.decide(desired, target, task.goal().policy(), Entries.Extent.ADDITIONS);
  }

  private static Optional<Step> create(Decision decision) {
    Stored predecessor = decision.actual();
    return decision
        .after()
        .map(
            object ->
                new Step.Create(
                    object, predecessor == null ? "" : StoredObject.unmodelledIn(predecessor)));
  }

  private static Optional<Step> change(
      Task task, Stored target, Stage stage, Supplier<Optional<Identity>> caller) {
    Decision decision = task.decision();
    if (decision.action() == Action.REPLACE) {
      Optional<Identity> identity = caller.get();
      return bridge(task, target)
          .or(() -> identity.flatMap(known -> keeper(task, (Binding) target.object(), known)))
          .or(() -> stage == Stage.GRANT ? Optional.empty() : Optional.of(new Step.Delete(target)));
    }
    if (stage == Stage.GRANT) {
      return additions(task, target);
    }
    if (decision.action() == Action.DELETE) {
      return remove(target);
    }
    return decision
        .after()
        .filter(result -> decision.writes())
        .map(result -> new Step.Patch(target, result));
  }

  private static Optional<Step> additions(Task task, Stored target) {
    RbacObject desired = task.desired();
    if (desired == null || task.decision().action() != Action.UPDATE) {
      return Optional.empty();
    }
    // A refused widening leaves the object as found.
    return widening(task, desired, target)
        .after()
        .filter(wider -> !unmarked(wider).equals(unmarked(target.object())))
        .map(wider -> new Step.Patch(target, wider));
  }

  /** Returns the write that brings a bridge for the desired binding nearer, unless there is one. */
  private static Optional<Step> bridge(Task task, Stored target) {
    Binding replacement = (Binding) task.decision().after().orElseThrow();
    List<Temporary> bridges = task.site().bridges();
    Optional<Temporary> latest =
        bridges.stream().max(Comparator.comparingLong(Temporary::sequence));
    if (latest
        .filter(bridge -> !bridge.stored().isTerminating())
        .map(Temporary::replacement)
        .filter(
            recorded ->
                recorded.object().equals(replacement)
                    && StoredObject.unmodelledIn(recorded)
                        .equals(StoredObject.unmodelledIn(target)))
        .isPresent()) {
      return Optional.empty();
    }
    // A bridge to some other state still grants what may be in use, so it stays while there is
    // room.
    for (ObjectKey key : Temporary.bridgeKeys(task.key())) {
      if (bridges.stream().noneMatch(bridge -> bridge.stored().key().equals(key))) {
        long sequence = latest.map(Temporary::sequence).orElse(0L) + 1;
        return Optional.of(
            new Step.Create(
                Temporary.bridge(
                    key, replacement, StoredObject.unmodelledIn(target), owner(task), sequence),
                ""));
      }
    }
    return Optional.of(
        new Step.Delete(
            Collections.min(bridges, Comparator.comparingLong(Temporary::sequence)).stored()));
  }

  /** Returns the write that keeps the caller's old role for it, unless it has no need. */
  private static Optional<Step> keeper(Task task, Binding old, Identity caller) {
    if (caller.groups().contains("system:masters")
        || old.subjects().stream().noneMatch(caller::matches)) {
      return Optional.empty();
    }
    Optional<Temporary> keeper = task.site().keeper();
    if (keeper.isEmpty()) {
      return Optional.of(
          new Step.Create(Temporary.keeper(old, caller.asSubject(), owner(task)), ""));
    }
    return keeper
        .filter(found -> !found.binding().subjects().contains(caller.asSubject()))
        .map(found -> new Step.Delete(found.stored()));
  }

  /** A binding that finalizers hold goes on authorising, so it is emptied as well. */
  private static Optional<Step> remove(Stored stored) {
    if (!stored.isTerminating()) {
      return Optional.of(new Step.Delete(stored));
    }
    return stored.object() instanceof Binding binding && !binding.subjects().isEmpty()
        ? Optional.of(new Step.Patch(stored, binding.withSubjects(Set.of())))
        : Optional.empty();
  }

  private static RbacObject unmarked(RbacObject object) {
    return object.withMetadata(Marks.strip(object.metadata()));
  }

  private static @Nullable Owner owner(Task task) {
    return task.goal().policy().owner().orElse(null);
  }
}
