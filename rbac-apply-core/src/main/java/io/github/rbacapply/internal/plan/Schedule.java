package io.github.rbacapply.internal.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Orders a plan so that access which both the old and the new state grant is never interrupted
 * (2.11).
 *
 * @param waves the jobs in order; those of one wave may run at the same time
 * @param lastJobs the last job of each object
 */
record Schedule(List<List<Job>> waves, Map<ObjectKey, Job> lastJobs) {
  /** One object, to be carried as far as a stage. */
  record Job(ObjectKey key, Stage stage) {}

  /**
   * Orders {@code work}, which is all or part of that of {@code plan}.
   *
   * @param caller who calls, if {@link #dependsOnCaller} and the server has said
   */
  static Schedule of(
      BundlePlan plan, List<ObjectPlan> work, AccessDeltas deltas, Optional<Identity> caller) {
    var removals = DeferredRemovals.of(plan, work, deltas, caller);
    var waves = new ArrayList<List<Job>>();

    // Accounts and roles gain what they lack, then bindings do. An object whose removals need not
    // wait is finished in the same write.
    Function<ObjectPlan, Stage> first =
        object -> removals.includes(object) ? Stage.GRANT : Stage.CONVERGE;
    waves.add(jobs(work, object -> !isBinding(object), first));
    waves.add(jobs(work, Schedule::isBinding, first));

    // Some writes can add only as they remove. They go between the additions and the removals.
    Map<Boolean, List<ObjectPlan>> byIndivisible =
        removals.afterAdditions().stream()
            .collect(partitioningBy(NextWrite::addsOnlyWithItsRemovals));
    for (ObjectKey key : grantsFirst(requireNonNull(byIndivisible.get(true)), deltas)) {
      waves.add(List.of(new Job(key, Stage.CONVERGE)));
    }

    // Bindings lose what they should not have, then roles and accounts do. An aggregated role goes
    // before its parts, or the aggregation controller's update could create it again.
    List<ObjectPlan> rest = requireNonNull(byIndivisible.get(false));
    Function<ObjectPlan, Stage> finish = object -> Stage.CONVERGE;
    waves.add(jobs(rest, Schedule::isBinding, finish));
    waves.add(jobs(rest, Schedule::deletesAggregate, finish));
    waves.add(jobs(rest, object -> !isBinding(object) && !deletesAggregate(object), finish));

    // The caller's own access goes last, one object at a time.
    removals.last().forEach(object -> waves.add(List.of(new Job(object.key(), Stage.FINISH))));

    waves.removeIf(List::isEmpty);
    var lastJobs = new HashMap<ObjectKey, Job>();
    waves.forEach(wave -> wave.forEach(job -> lastJobs.put(job.key(), job)));
    return new Schedule(waves, lastJobs);
  }

  /** Returns whether one change could cost the caller the right to make another. */
  static boolean dependsOnCaller(BundlePlan plan, AccessDeltas deltas) {
    List<ObjectPlan> work = plan.work();
    return work.size() > 1
        && work.stream()
            .anyMatch(object -> deltas.removesSomething(object) || Replace.mayLeaveKeeper(object));
  }

  boolean isLast(Job job) {
    return job.equals(lastJobs.get(job.key()));
  }

  /** Puts each object after those that it relies on. In a circle, the first by key goes first. */
  private static List<ObjectKey> grantsFirst(List<ObjectPlan> objects, AccessDeltas deltas) {
    AccessDeltaIndex gains = deltas.gainsOf(objects);
    var waitingFor = new TreeMap<ObjectKey, Set<ObjectKey>>();
    for (ObjectPlan object : objects) {
      waitingFor.put(
          object.key(),
          gains.makingUpFor(deltas.losses(object)).collect(toCollection(HashSet::new)));
    }
    var order = new ArrayList<ObjectKey>();
    while (!waitingFor.isEmpty()) {
      ObjectKey next =
          Iterables.getFirst(
              Maps.filterValues(waitingFor, Set::isEmpty).keySet(), waitingFor.firstKey());
      order.add(next);
      waitingFor.remove(next);
      waitingFor.values().forEach(grants -> grants.remove(next));
    }
    return order;
  }

  private static List<Job> jobs(
      List<ObjectPlan> objects, Predicate<ObjectPlan> filter, Function<ObjectPlan, Stage> stage) {
    return objects.stream()
        .filter(filter)
        .map(object -> new Job(object.key(), stage.apply(object)))
        .toList();
  }

  private static boolean isBinding(ObjectPlan object) {
    return object.key().kind().isBinding();
  }

  private static boolean deletesAggregate(ObjectPlan object) {
    return object.change().action() == Action.DELETE
        && object.change().found() instanceof Role role
        && role.isAggregated();
  }
}
