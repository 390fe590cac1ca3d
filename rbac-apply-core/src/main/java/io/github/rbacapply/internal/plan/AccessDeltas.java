package io.github.rbacapply.internal.plan;

import com.google.common.collect.Sets;
import io.github.rbacapply.access.Coverage;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.internal.merge.ObjectChange;
import io.github.rbacapply.internal.record.ReservedKeys;
import io.github.rbacapply.internal.record.TemporaryBinding;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out what the change to each object of a plan gives and takes. */
final class AccessDeltas {
  private final Map<ObjectKey, ObjectPlan> roles = new HashMap<>();
  private final Map<ObjectKey, Set<Subject>> holdersOfRefusedRoles = new HashMap<>();

  private final Map<ObjectKey, List<AccessDelta>> losses = new HashMap<>();

  AccessDeltas(List<ObjectPlan> objects) {
    objects.stream()
        .filter(object -> object.key().kind().isRole())
        .forEach(object -> roles.put(object.key(), object));
    for (ObjectPlan object : roles.values()) {
      if (object.change().failure() != null
          && object.desired() instanceof Role role
          && !mayBeAggregated(role)) {
        holdersOfRefusedRoles.put(role.key(), new HashSet<>());
      }
    }
    for (ObjectPlan object : objects) {
      if (intended(object) instanceof Binding binding
          && holdersOfRefusedRoles.containsKey(binding.roleKey())) {
        holdersOfRefusedRoles.get(binding.roleKey()).addAll(binding.subjects());
      }
      if (object.hasWork()) {
        losses.put(object.key(), findLosses(object));
      }
    }
  }

  /** Returns what the object's change takes away, with what its bridges grant for now. */
  List<AccessDelta> losses(ObjectPlan object) {
    return losses.getOrDefault(object.key(), List.of());
  }

  /** Returns what would be lost with a whole binding. */
  List<AccessDelta> lossOf(Binding binding) {
    return grantedOnlyBy(binding, null, role -> role.change().found()).toList();
  }

  /**
   * Returns what the object's keeper grants, or nothing if the binding itself grants all of that. A
   * keeper that is not in the owner's name counts for nothing, since it must fail no call (7.2).
   */
  List<AccessDelta> lossOfKeeper(ObjectPlan object) {
    TemporaryBinding keeper = object.live().keeper().orElse(null);
    if (keeper == null || !Recovery.isInOwnName(keeper, object.request())) {
      return List.of();
    }
    Binding old = keeper.binding().withKey(object.key());
    return object.change().found() instanceof Binding now
            && appliesToAll(now, old.subjects())
            && hasAllRules(now.roleKey(), old.roleKey())
        ? List.of()
        : lossOf(old);
  }

  private static boolean appliesToAll(Binding binding, Set<Subject> subjects) {
    return subjects.stream()
        .map(Identity::of)
        .allMatch(identity -> binding.subjects().stream().anyMatch(identity::matches));
  }

  private boolean hasAllRules(ObjectKey role, ObjectKey other) {
    Set<Rule> rules = rulesOf(role, plan -> plan.change().found());
    Set<Rule> needed = rulesOf(other, plan -> plan.change().found());
    return role.equals(other)
        || (rules != null && needed != null && Coverage.covers(rules, needed));
  }

  /** Returns all that the object is meant to grant. */
  Stream<AccessDelta> grants(ObjectPlan object) {
    return grantedOnlyBy(intended(object), null, AccessDeltas::intended);
  }

  boolean removesSomething(ObjectPlan object) {
    return !losses(object).isEmpty() || object.change().action() == Action.DELETE;
  }

  AccessDeltaIndex gainsOf(List<ObjectPlan> objects) {
    return new AccessDeltaIndex(
        objects.stream()
            .filter(object -> object.hasWork() || object.change().failure() != null)
            .flatMap(object -> gains(object).stream())
            .toList());
  }

  /** Returns what the object's change gives or, if it is refused, should have given. */
  List<AccessDelta> gains(ObjectPlan object) {
    RbacObject before = object.change().found();
    // A refusal can last for ever, so it must not block revocations from people whom the role never
    // reaches.
    Set<Subject> holders = holdersOfRefusedRoles.get(object.key());
    return grantedOnlyBy(intended(object), before, AccessDeltas::intended)
        .map(
            gain ->
                holders == null
                    ? gain
                    : new AccessDelta(
                        gain.source(), gain.role(), new Grantees(holders), gain.rules()))
        .toList();
  }

  private boolean mayBeAggregated(Role role) {
    return role.key().kind() == Kind.CLUSTER_ROLE
        && !role.metadata().labels().isEmpty()
        && (role.metadata().labels().keySet().stream()
                .anyMatch(label -> label.contains("aggregate-to-"))
            || roles.values().stream()
                .anyMatch(
                    other -> intended(other) instanceof Role whole && whole.aggregates(role)));
  }

  private List<AccessDelta> findLosses(ObjectPlan object) {
    ObjectChange change = object.change();
    Function<ObjectPlan, @Nullable RbacObject> found = each -> each.change().found();
    return Stream.concat(
            change.writes()
                ? grantedOnlyBy(found.apply(object), change.result(), found)
                : Stream.empty(),
            object.live().bridges().stream()
                .flatMap(
                    bridge ->
                        grantedOnlyBy(
                            bridge.binding().withKey(object.key()), change.result(), found)))
        .toList();
  }

  private static @Nullable RbacObject intended(ObjectPlan object) {
    return object.change().failure() != null ? object.desired() : object.change().result();
  }

  /** Returns a role's rules, or null if it is aggregated, absent or not part of the plan. */
  private @Nullable Set<Rule> rulesOf(
      ObjectKey key, Function<ObjectPlan, @Nullable RbacObject> state) {
    ObjectPlan plan = roles.get(key);
    return plan != null && state.apply(plan) instanceof Role role && !role.isAggregated()
        ? role.rules()
        : null;
  }

  /** Returns what {@code with} grants and {@code without} does not. */
  private Stream<AccessDelta> grantedOnlyBy(
      @Nullable RbacObject with,
      @Nullable RbacObject without,
      Function<ObjectPlan, @Nullable RbacObject> state) {
    if (with instanceof Binding binding) {
      Set<Subject> subjects =
          without instanceof Binding other && other.roleRef().equals(binding.roleRef())
              ? Sets.difference(binding.subjects(), other.subjects()).immutableCopy()
              : binding.subjects();
      Set<Rule> rules = rulesOf(binding.roleKey(), state);
      return subjects.isEmpty()
          ? Stream.empty()
          : Stream.of(
              new AccessDelta(binding.key(), binding.roleKey(), new Grantees(subjects), rules));
    }
    if (with instanceof Role role) {
      Role other = without instanceof Role present ? present : Role.of(role.key());
      if (!other.aggregation().containsAll(role.aggregation())) {
        return Stream.of(new AccessDelta(role.key(), role.key(), null, null));
      }
      // A ClusterRole's labels decide which aggregated roles take in its rules.
      boolean relabelled =
          role.key().kind() == Kind.CLUSTER_ROLE
              && !other
                  .metadata()
                  .labels()
                  .entrySet()
                  .containsAll(ReservedKeys.strip(role.metadata()).labels().entrySet());
      Collection<Rule> rules =
          relabelled || other.isAggregated() != role.isAggregated()
              ? role.rules()
              : Coverage.missing(other.rules(), role.rules());
      return rules.isEmpty()
          ? Stream.empty()
          : Stream.of(new AccessDelta(role.key(), role.key(), null, rules));
    }
    return Stream.empty();
  }
}
