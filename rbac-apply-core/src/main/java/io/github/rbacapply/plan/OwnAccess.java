package io.github.rbacapply.plan;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import io.github.rbacapply.access.BootstrapPolicy;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.access.RuleIndex;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.record.TemporaryBinding;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

  /** Nobody gives an operator its rights through these, and a grant to one must not outlive us. */
  private static final Set<String> EVERYONE =
      Set.of("system:authenticated", "system:unauthenticated", "system:serviceaccounts");

  private final Identity caller;
  private final Map<ObjectKey, Role> roles = new HashMap<>();
  private final Set<ObjectKey> heldRoles = new HashSet<>();
  private final Set<ObjectKey> neededRoles = new HashSet<>();

  OwnAccess(Identity caller, Collection<ObjectPlan> objects, StepResult.Surveyed surveyed) {
    this.caller = caller;
    surveyed.roles().forEach(role -> roles.put(role.key(), role));
    for (ObjectPlan object : objects) {
      if (object.change().found() instanceof Role role) {
        roles.put(role.key(), role);
      }
    }
    objects.stream()
        .flatMap(ObjectPlan::bindings)
        .filter(this::appliesToCaller)
        .forEach(binding -> addWithParts(binding.roleKey(), heldRoles));
    Stream.concat(
            objects.stream().flatMap(object -> object.bindingsToKeepFor(caller)),
            surveyed.bindings().stream()
                .filter(each -> !TemporaryBinding.isReservedName(each.key())))
        .filter(this::isNeeded)
        .forEach(binding -> addWithParts(binding.roleKey(), neededRoles));
  }

  /** Returns what a cleanup has to find out before it can tell which objects the caller needs. */
  static Step.Survey survey(Collection<ObjectPlan> objects, Caller caller) {
    Set<ObjectKey> inCall = objects.stream().map(ObjectPlan::key).collect(toSet());
    Set<ObjectKey> rolesOfGroups =
        objects.stream()
            .filter(ObjectPlan::retainsOwnAccess)
            .flatMap(ObjectPlan::bindings)
            .filter(
                binding ->
                    caller.identity().filter(known -> namesGroupOf(known, binding)).isPresent())
            .map(Binding::roleKey)
            .filter(role -> !inCall.contains(role) && !BootstrapPolicy.contains(role))
            .collect(toSet());
    return new Step.Survey(
        objects.stream()
            .filter(OwnAccess::deletesManagingRole)
            .map(ObjectPlan::key)
            .collect(toSet()),
        rolesOfGroups);
  }

  /** Returns a cleanup's plans with the caller's own account, bindings and roles left in place. */
  static List<ObjectPlan> retainIn(
      Collection<ObjectPlan> objects, Caller caller, StepResult.Surveyed surveyed) {
    Optional<OwnAccess> own =
        caller.identity().map(known -> new OwnAccess(known, objects, surveyed));
    return objects.stream()
        .filter(object -> object.hasWork() && object.retainsOwnAccess())
        .map(
            object -> {
              if (own.isEmpty()) {
                return object.refusedWithNoWrite(caller.reasonToLeave(object.key()));
              } else if (!surveyed.failures().isEmpty() && deletesManagingRole(object)) {
                Failure cause = surveyed.failures().get(0);
                String why = " was left alone: the caller's own access may come from it. ";
                return object.refusedWithNoWrite(
                    Failure.heldBackBy(cause, object.key() + why + cause.message()));
              }
              return own.get().isNeeded(object) ? object.retainFor(own.get().caller) : object;
            })
        .toList();
  }

  /** Returns whether the step may take rights from the caller. */
  boolean isAffectedBy(AccessStep.Loss loss) {
    return loss instanceof AccessStep.Leave leave
        ? caller.matches(leave.subject())
        : heldRoles.contains(loss.key()) || isCallersAccount(loss.key());
  }

  private static boolean deletesManagingRole(ObjectPlan object) {
    return object.change().action() == Action.DELETE
        && object.retainsOwnAccess()
        && object.found() instanceof Role role
        && managesRbac(role);
  }

  private static boolean namesGroupOf(Identity caller, Binding binding) {
    return Iterables.any(
        binding.subjects(), each -> each.type() == Subject.Type.GROUP && caller.matches(each));
  }

  /** Returns whether a cleanup must leave the object for the caller to go on working. */
  private boolean isNeeded(ObjectPlan object) {
    if (object.key().kind().isBinding()) {
      return object
          .bindings()
          .anyMatch(
              binding ->
                  isNeeded(binding)
                      && (!binding.key().equals(object.key())
                          || Iterables.any(object.change().removedSubjects(), caller::matches)));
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
            subject ->
                subject.type() != Subject.Type.GROUP
                    || (mayWorkThrough(subject) && managesRbac(binding.roleKey())));
  }

  private boolean mayWorkThrough(Subject group) {
    return !EVERYONE.contains(group.name()) && !caller.groups().contains("system:masters");
  }

  /** Orders removals so that those that may cost the right to remove the others come last. */
  Comparator<ObjectPlan> leastNeededFirst() {
    return Comparator.comparing((ObjectPlan object) -> object.key().kind() == Kind.SERVICE_ACCOUNT)
        .thenComparing(this::mayManageRbac)
        .thenComparing(object -> !object.key().kind().isBinding())
        .thenComparing(object -> !object.key().kind().isNamespaced());
  }

  boolean mayManageRbac(ObjectPlan object) {
    return object.key().kind().isRole()
        ? managesRbac(object.key())
        : object
            .bindings()
            .map(Binding::roleKey)
            .anyMatch(key -> !roles.containsKey(key) || managesRbac(key));
  }

  /** A role that could not be read may, unless Kubernetes ships it. */
  private boolean managesRbac(ObjectKey key) {
    Role role = roles.get(key);
    return role == null
        ? BUILT_IN_MANAGERS.contains(key) || !BootstrapPolicy.contains(key)
        : managesRbac(role);
  }

  private static boolean managesRbac(Role role) {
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
}
