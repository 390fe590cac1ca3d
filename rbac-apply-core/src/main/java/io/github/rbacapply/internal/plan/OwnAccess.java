package io.github.rbacapply.internal.plan;

import static java.util.stream.Collectors.toSet;

import io.github.rbacapply.access.Identity;
import io.github.rbacapply.internal.merge.Failures;
import io.github.rbacapply.internal.merge.ObjectChange;
import io.github.rbacapply.internal.record.TemporaryBinding;
import io.github.rbacapply.internal.rules.RuleIndex;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Knows which of a plan's objects the caller's own rights come from. */
final class OwnAccess {
  private static final List<Rule> MANAGING_RBAC =
      List.of(
          Rule.onResource(Kind.RBAC_GROUP, "*", "patch", "delete"),
          Rule.onResource("", "serviceaccounts", "patch", "delete"));
  private static final Set<ObjectKey> BUILT_IN_MANAGERS =
      Set.of(ObjectKey.clusterRole("cluster-admin"), ObjectKey.clusterRole("admin"));

  private final Identity caller;
  private final Map<ObjectKey, Role> roles = new HashMap<>();
  private final Set<ObjectKey> heldRoles = new HashSet<>();
  private final Set<ObjectKey> neededRoles = new HashSet<>();

  OwnAccess(Identity caller, List<ObjectPlan> objects, Collection<Binding> otherBindings) {
    this.caller = caller;
    for (ObjectPlan object : objects) {
      if (object.change().found() instanceof Role role) {
        roles.put(role.key(), role);
      }
    }
    Stream.concat(objects.stream().flatMap(OwnAccess::bindingsFound), otherBindings.stream())
        .filter(this::appliesToCaller)
        .forEach(
            binding -> {
              addWithParts(binding.roleKey(), heldRoles);
              if (isNeeded(binding)) {
                addWithParts(binding.roleKey(), neededRoles);
              }
            });
  }

  /** Returns the roles to be deleted that could be what lets the caller delete anything. */
  static Set<ObjectKey> managingRolesToDelete(BundlePlan plan) {
    return plan.objects().stream()
        .filter(object -> object.change().action() == Action.DELETE && object.retainsOwnAccess())
        .filter(object -> object.change().found() instanceof Role role && managesRbac(role))
        .map(ObjectPlan::key)
        .collect(toSet());
  }

  /** Returns the plan once some bindings could not be listed: any may give the caller a role. */
  static BundlePlan refuseManagingRoles(BundlePlan plan, List<Failure> listFailures) {
    Set<ObjectKey> roles = listFailures.isEmpty() ? Set.of() : managingRolesToDelete(plan);
    return plan.withSearchFailures(listFailures)
        .withEach(
            object ->
                roles.contains(object.key())
                    ? object.refusedWithNoWrite(
                        Failures.heldBackBy(
                            listFailures.get(0),
                            object.key()
                                + " was left alone: the caller's own access may come from it. "
                                + listFailures.get(0).message()))
                    : object);
  }

  /**
   * Returns a cleanup's plan with the caller's own account, bindings and roles left in place. If
   * the caller is unknown, any object may be one of those.
   */
  static BundlePlan retainIn(BundlePlan plan, Caller caller, List<Binding> otherBindings) {
    if (caller.identity().isEmpty()) {
      return plan.withEach(
          object ->
              object.hasWork() && object.retainsOwnAccess()
                  ? object.refusedWithNoWrite(caller.reasonToLeave(object.key()))
                  : object);
    }
    var own = new OwnAccess(caller.identity().get(), plan.objects(), otherBindings);
    return plan.withEach(
        object ->
            object.retainsOwnAccess() && own.isNeeded(object)
                ? object.retainFor(own.caller)
                : object);
  }

  /** Returns whether the object's change may take rights from the caller. */
  boolean isAffectedBy(ObjectPlan object) {
    ObjectChange change = object.change();
    if (object.key().kind().isBinding()) {
      // A replace leaves the caller its old role until the very end.
      return change.action() != Action.REPLACE
          && (change.removedSubjects().stream().anyMatch(caller::matches)
              || object.live().bridges().stream()
                  .map(TemporaryBinding::binding)
                  .anyMatch(this::appliesToCaller));
    }
    return heldRoles.contains(object.key())
        || (isCallersAccount(object.key()) && change.action() == Action.DELETE);
  }

  /** Returns whether a cleanup must leave the object for the caller to go on working. */
  private boolean isNeeded(ObjectPlan object) {
    if (object.key().kind().isBinding() && object.live().stored() == null) {
      return object.live().all().anyMatch(temporary -> isNeeded((Binding) temporary.object()));
    }
    if (object.change().found() instanceof Binding binding) {
      return isNeeded(binding)
          && object.change().removedSubjects().stream().anyMatch(caller::matches);
    }
    return object.change().action() == Action.DELETE
        && (neededRoles.contains(object.key()) || isCallersAccount(object.key()));
  }

  /**
   * A grant to a group that the caller happens to be in is kept only if the caller may work through
   * it.
   */
  private boolean isNeeded(Binding binding) {
    return binding.subjects().stream()
        .filter(caller::matches)
        .anyMatch(
            subject -> subject.type() != Subject.Type.GROUP || managesRbac(binding.roleKey()));
  }

  /** Orders removals so that those that may cost the right to remove the others come last. */
  Comparator<ObjectPlan> leastNeededFirst() {
    return Comparator.comparing((ObjectPlan object) -> object.key().kind() == Kind.SERVICE_ACCOUNT)
        .thenComparing(this::mayManageRbac)
        .thenComparing(object -> !object.key().kind().isBinding())
        .thenComparing(object -> !object.key().kind().isNamespaced());
  }

  private boolean mayManageRbac(ObjectPlan object) {
    return object.key().kind().isRole()
        ? managesRbac(object.key())
        : bindingsFound(object)
            .map(Binding::roleKey)
            .anyMatch(key -> !roles.containsKey(key) || managesRbac(key));
  }

  private boolean managesRbac(ObjectKey key) {
    Role role = roles.get(key);
    return role == null ? BUILT_IN_MANAGERS.contains(key) : managesRbac(role);
  }

  static boolean managesRbac(Role role) {
    return role.rules().stream()
        .anyMatch(
            rule -> MANAGING_RBAC.stream().anyMatch(managing -> RuleIndex.overlap(rule, managing)));
  }

  private void addWithParts(ObjectKey key, Set<ObjectKey> keys) {
    Role role = roles.get(key);
    if (keys.add(key) && role != null && role.isAggregated()) {
      roles.values().stream()
          .filter(role::aggregates)
          .forEach(part -> addWithParts(part.key(), keys));
    }
  }

  private boolean appliesToCaller(Binding binding) {
    return binding.subjects().stream().anyMatch(caller::matches);
  }

  private boolean isCallersAccount(ObjectKey key) {
    return key.kind() == Kind.SERVICE_ACCOUNT
        && caller.matches(Subject.account(key.namespace(), key.name()));
  }

  private static Stream<Binding> bindingsFound(ObjectPlan object) {
    return Stream.concat(
        object.change().before().stream()
            .filter(Binding.class::isInstance)
            .map(Binding.class::cast),
        object.live().bridges().stream().map(TemporaryBinding::binding));
  }
}
