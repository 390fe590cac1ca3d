package io.github.rbacapply.internal.plan;

import com.google.common.collect.Sets;
import io.github.rbacapply.internal.merge.ObjectChange;
import io.github.rbacapply.internal.record.TemporaryBinding;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Decides about every object of a snapshot. */
public final class Planner {
  private Planner() {}

  /** Returns the plan that achieves {@code request}. */
  public static BundlePlan plan(ReconcileRequest request, Snapshot snapshot) {
    var objects = new TreeMap<ObjectKey, ObjectPlan>();
    snapshot
        .unread()
        .forEach(
            (key, why) ->
                objects.put(
                    key, ObjectPlan.of(request, LiveObject.of(key, null)).refusedWithNoWrite(why)));
    for (LiveObject live : snapshot.objects().values()) {
      ObjectPlan object = ObjectPlan.of(request, live);
      if (!object.isUnrelated()) {
        objects.put(live.key(), object);
      }
    }
    objects.replaceAll(
        (key, object) ->
            replacesWithDeletedRole(object, objects)
                ? object.replannedFor(object.live().with(LiveObject.RoleCheck.ABSENT))
                : object);

    var notes = new ArrayList<>(snapshot.notes());
    for (Owner orphaned : request.merge().gone().orphaned()) {
      notes.add(
          "The objects of %s stay: they have lost their owner references, as after a deletion with --cascade=orphan. Remove them with that owner's deleteAll."
              .formatted(orphaned));
    }
    if (request.operation() == ReconcileRequest.Operation.APPLY) {
      for (ObjectKey role : rolesThatBrieflyGrantMore(objects)) {
        notes.add(
            "Both the rules and the holders of %s change. Until both are changed a holder may have rules that neither the old state nor the new gives it; apply in two steps to avoid that."
                .formatted(role));
      }
    }
    return new BundlePlan(
        request,
        List.copyOf(objects.values()),
        snapshot.searchFailures(),
        notes,
        snapshot.otherRoles());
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

  /**
   * Additions go before removals, so for a moment old holders can have new rules, or new holders
   * old ones. Returns the roles for which that is so.
   */
  private static Set<ObjectKey> rolesThatBrieflyGrantMore(Map<ObjectKey, ObjectPlan> objects) {
    if (objects.values().stream().noneMatch(o -> o.key().kind().isRole() && o.change().writes())) {
      return Set.of();
    }
    var grantedBefore = new HashSet<ObjectKey>();
    var grantedAfter = new HashSet<ObjectKey>();
    var changingHolders = new TreeSet<ObjectKey>();
    for (ObjectPlan object : objects.values()) {
      ObjectChange change = object.change();
      boolean regrants =
          change.action() == Action.REPLACE
              || !change.addedSubjects().isEmpty()
              || !change.removedSubjects().isEmpty();
      if (change.found() instanceof Binding binding) {
        grantedBefore.add(binding.roleKey());
        if (regrants) {
          changingHolders.add(binding.roleKey());
        }
      }
      if (change.result() instanceof Binding binding) {
        grantedAfter.add(binding.roleKey());
        if (regrants) {
          changingHolders.add(binding.roleKey());
        }
      }
      for (TemporaryBinding temporary : object.live().temporaries()) {
        grantedBefore.add(temporary.binding().roleKey());
        changingHolders.add(temporary.binding().roleKey());
      }
    }
    return Sets.filter(
        changingHolders,
        key -> {
          ObjectPlan role = objects.get(key);
          return role != null
              && role.change().writes()
              && (role.change().changesSelectors()
                  || (grantedBefore.contains(key) && !role.change().addedRules().isEmpty())
                  || (grantedAfter.contains(key) && !role.change().removedRules().isEmpty()));
        });
  }
}
