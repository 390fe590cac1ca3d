package io.github.rbacapply.internal.plan;

import io.github.rbacapply.access.Identity;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * The removals that cannot be made in the same write as their object's additions.
 *
 * @param afterAdditions those that wait for all additions, which may make up for what they take
 * @param last those that take from the caller, and the keepers, in the order in which they go
 * @param keys the objects whose first write must remove nothing
 */
record DeferredRemovals(
    List<ObjectPlan> afterAdditions, List<ObjectPlan> last, Set<ObjectKey> keys) {
  static DeferredRemovals of(
      BundlePlan plan, List<ObjectPlan> work, AccessDeltas deltas, Optional<Identity> caller) {
    List<ObjectPlan> removing = work.stream().filter(deltas::removesSomething).toList();
    AccessDeltaIndex gains = deltas.gainsOf(removing.isEmpty() ? List.of() : plan.objects());
    boolean callerMatters = Schedule.dependsOnCaller(plan, deltas);
    Optional<OwnAccess> own =
        caller
            .filter(identity -> callerMatters)
            .map(identity -> new OwnAccess(identity, plan.objects(), List.of()));

    var afterAdditions = new ArrayList<ObjectPlan>();
    var last = new TreeMap<ObjectKey, ObjectPlan>();
    for (ObjectPlan object : removing) {
      if (own.filter(access -> access.isAffectedBy(object)).isPresent()) {
        last.put(object.key(), object);
      } else if (object.desired() == null
          || (callerMatters && own.isEmpty()) // An unknown caller may hold anything.
          || gains.mayMakeUpFor(deltas.losses(object))) {
        afterAdditions.add(object);
      }
    }

    // The caller's own change does not go last if others wait for it and the caller can spare it.
    for (ObjectPlan object : List.copyOf(last.values())) {
      if (object.change().found() instanceof Role role
          && !OwnAccess.managesRbac(role)
          && NextWrite.addsOnlyWithItsRemovals(object)
          && isWaitedFor(object, afterAdditions, deltas)) {
        afterAdditions.add(last.remove(object.key()));
      }
    }

    var keys = new HashSet<>(last.keySet());
    afterAdditions.forEach(object -> keys.add(object.key()));
    work.stream().filter(Replace::mayLeaveKeeper).forEach(object -> last.put(object.key(), object));
    Comparator<ObjectPlan> order =
        own.map(OwnAccess::leastNeededFirst).orElse(Comparator.comparing(ObjectPlan::key));
    return new DeferredRemovals(
        afterAdditions, last.values().stream().sorted(order).toList(), keys);
  }

  boolean includes(ObjectPlan object) {
    return keys.contains(object.key());
  }

  private static boolean isWaitedFor(
      ObjectPlan granting, List<ObjectPlan> removing, AccessDeltas deltas) {
    AccessDeltaIndex gains = deltas.gainsOf(List.of(granting));
    return removing.stream()
        .anyMatch(object -> gains.makingUpFor(deltas.losses(object)).findAny().isPresent());
  }
}
