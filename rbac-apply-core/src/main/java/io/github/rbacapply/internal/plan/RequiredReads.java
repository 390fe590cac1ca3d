package io.github.rbacapply.internal.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import io.github.rbacapply.internal.catalog.BootstrapPolicy;
import io.github.rbacapply.internal.merge.ForeignOwnership;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Says what has to be read from the server before a plan that was made from a cache is carried out.
 * The server checks a write against the object that it changes, but against no other.
 */
public final class RequiredReads {
  private RequiredReads() {}

  /**
   * Returns the objects that the plan's writes and failures rest on.
   *
   * @param optimistic whether an owner that has nothing yet may create without looking, and a lone
   *     write may leave it to the server to check its object. The call then has to start again at
   *     the first refusal.
   */
  public static Set<ObjectKey> of(BundlePlan plan, boolean optimistic) {
    List<ObjectPlan> work = plan.work();
    boolean isFirstApply =
        plan.objects().stream().allMatch(object -> object.live().all().findAny().isEmpty());
    var keys = new HashSet<ObjectKey>();
    Predicate<ObjectPlan> needsNoRead =
        object ->
            optimistic
                && (isFirstApply
                    ? isLikelyAbsent(object)
                    : work.size() == 1 && isOneConditionalWrite(object));
    for (ObjectPlan object : plan.objects()) {
      if (object.hasWork()
          ? !needsNoRead.test(object)
          : object.remainingFailure().isPresent() || driftsUnnoticed(object)) {
        keys.add(object.key());
      }
    }
    if (!work.isEmpty()) {
      keys.addAll(Sets.filter(reliedOnBy(work, plan), plan.request()::desires));
    }
    return keys;
  }

  private static boolean isLikelyAbsent(ObjectPlan object) {
    return !BootstrapPolicy.contains(object.key())
        && !ForeignOwnership.isDefaultAccount(object.key())
        && !object.request().policy().createOnly().contains(object.key());
  }

  /** Returns whether all of the work is one write, which fails if the object has changed. */
  private static boolean isOneConditionalWrite(ObjectPlan object) {
    Action action = object.change().action();
    return (action == Action.UPDATE || action == Action.RELEASE || action == Action.DELETE)
        && object.live().all().noneMatch(stored -> stored.resourceVersion().isEmpty())
        && object.live().temporaries().isEmpty()
        && !object.live().isTerminating();
  }

  /** A protected object has no record, so its drift would name no owner. */
  private static boolean driftsUnnoticed(ObjectPlan object) {
    RbacObject found = object.change().found();
    String ownerLabel = requireNonNull(object.request().merge().labels()).ownerKey();
    return object.desired() != null
        && (found == null || !found.metadata().labels().containsKey(ownerLabel));
  }

  /** Returns the objects whose failure would hold some of the work back. */
  private static Set<ObjectKey> reliedOnBy(List<ObjectPlan> work, BundlePlan plan) {
    var keys = new HashSet<ObjectKey>();
    var changedRoles = new HashSet<ObjectKey>();
    for (ObjectPlan object : work) {
      if (object.desired() instanceof Binding binding) {
        keys.add(binding.roleKey());
        keys.addAll(Grantees.accountsAmong(object.change().addedSubjects()));
      }
      if (object.key().kind().isRole()) {
        changedRoles.add(object.key());
      }
    }
    var deltas = new AccessDeltas(plan.objects());
    List<AccessDelta> losses =
        work.stream()
            .flatMap(
                object ->
                    Stream.concat(
                        deltas.losses(object).stream(), deltas.lossOfKeeper(object).stream()))
            .toList();
    // What a binding's subjects lose depends on the rules that its role has now.
    losses.forEach(loss -> keys.add(loss.role()));
    // What the call creates anyway needs no read: the server refuses it if it exists.
    work.forEach(object -> keys.remove(object.key()));
    for (Binding binding : plan.request().desired().objects(Binding.class)) {
      // A role is written before its bindings, and must not reach subjects that one should lose.
      if (changedRoles.contains(binding.roleKey())) {
        keys.add(binding.key());
      }
    }
    grantsThatMayMakeUpFor(losses, plan, deltas)
        .forEach(grant -> keys.addAll(List.of(grant.source(), grant.role())));
    return keys;
  }

  private static Stream<AccessDelta> grantsThatMayMakeUpFor(
      List<AccessDelta> losses, BundlePlan plan, AccessDeltas deltas) {
    if (losses.isEmpty()) {
      return Stream.empty();
    }
    // The test is the same both ways round, and asking once for each grant bounds its cost.
    var index = new AccessDeltaIndex(losses);
    return plan.objects().stream()
        .flatMap(deltas::grants)
        .filter(grant -> index.mayMakeUpFor(List.of(grant)));
  }
}
