package io.github.rbacapply.plan;

import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Plan;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Stored;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;

/**
 * Plans a whole bundle, with no cluster.
 *
 * <pre>{@code
 * Plan plan = Planner.plan(desired, actual, Policy.defaults().ownedBy(owner));
 * }</pre>
 */
public final class Planner {
  private Planner() {}

  /**
   * Returns the plan that makes a cluster holding {@code actual} as desired, pruning included.
   *
   * @throws InvalidInputException if a namespace is missing, or the policy needs an owner
   */
  public static Plan plan(Bundle desired, Collection<Stored> actual, Policy policy) {
    ReconcileRequest request =
        ReconcileRequest.apply(desired, policy).withGoneInstancesAmong(actual.stream());
    return Reconciliation.of(request, Snapshot.of(request, actual)).plan();
  }

  /** Decides about each object of a snapshot that concerns the call, in key order. */
  static Collection<ObjectPlan> decide(ReconcileRequest request, Snapshot snapshot) {
    var objects = new TreeMap<ObjectKey, ObjectPlan>();
    snapshot
        .unread()
        .forEach(
            (key, why) ->
                objects.put(
                    key, ObjectPlan.of(request, LiveObject.of(key, null)).refusedWithNoWrite(why)));
    snapshot.objects().forEach((key, live) -> objects.put(key, ObjectPlan.of(request, live)));
    objects.replaceAll(
        (key, object) ->
            replacesWithDeletedRole(object, objects)
                ? object.replannedFor(object.live().with(LiveObject.RoleCheck.ABSENT))
                : object);
    return objects.values();
  }

  /** A role that this plan deletes is as good as absent (3.4). */
  private static boolean replacesWithDeletedRole(
      ObjectPlan binding, Map<ObjectKey, ObjectPlan> objects) {
    return binding.change().action() == Action.REPLACE
        && binding
            .live()
            .newRoleIn(binding.request().desired())
            .map(objects::get)
            .filter(role -> role.change().action() == Action.DELETE)
            .isPresent();
  }
}
