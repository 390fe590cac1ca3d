package io.github.rbacapply.merge.internal;

import io.github.rbacapply.access.Identity;
import io.github.rbacapply.internal.record.Temporary;
import io.github.rbacapply.internal.rules.RuleIndex;
import io.github.rbacapply.merge.Action;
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

  OwnAccess(Identity caller, List<Task> tasks, Collection<Binding> otherBindings) {
    this.caller = caller;
    for (Task task : tasks) {
      if (task.decision().before().orElse(null) instanceof Role role) {
        roles.put(role.key(), role);
      }
    }
    Stream.concat(tasks.stream().flatMap(OwnAccess::bindingsFound), otherBindings.stream())
        .filter(this::appliesToCaller)
        .forEach(
            binding -> {
              addWithParts(binding.roleKey(), heldRoles);
              if (isNeeded(binding)) {
                addWithParts(binding.roleKey(), neededRoles);
              }
            });
  }

  /** Returns whether the task may take rights from the caller. */
  boolean isAffectedBy(Task task) {
    Decision change = task.decision();
    if (task.key().kind().isBinding()) {
      // A replace leaves the caller its old role until the very end.
      return (change.action() != Action.REPLACE
              && change.removedSubjects().stream().anyMatch(caller::matches))
          || (change.action() != Action.REPLACE
              && task.site().bridges().stream()
                  .map(Temporary::binding)
                  .anyMatch(this::appliesToCaller));
    }
    return heldRoles.contains(task.key())
        || (isCallersAccount(task.key()) && change.action() == Action.DELETE);
  }

  /** Returns whether a cleanup must leave the object for the caller to go on working. */
  boolean isNeeded(Task task) {
    if (task.decision().before().orElse(null) instanceof Binding binding) {
      return isNeeded(binding)
          && task.decision().removedSubjects().stream().anyMatch(caller::matches);
    }
    return task.decision().action() == Action.DELETE
        && (neededRoles.contains(task.key()) || isCallersAccount(task.key()));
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
  Comparator<Task> leastNeededFirst() {
    return Comparator.comparing((Task task) -> task.key().kind() == Kind.SERVICE_ACCOUNT)
        .thenComparing(this::mayManageRbac)
        .thenComparing(task -> !task.key().kind().isBinding())
        .thenComparing(task -> !task.key().kind().isNamespaced());
  }

  private boolean mayManageRbac(Task task) {
    return task.key().kind().isRole()
        ? managesRbac(task.key())
        : bindingsFound(task)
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

  private static Stream<Binding> bindingsFound(Task task) {
    return Stream.concat(
        task.decision().before().stream()
            .filter(Binding.class::isInstance)
            .map(Binding.class::cast),
        task.site().bridges().stream().map(Temporary::binding));
  }
}
