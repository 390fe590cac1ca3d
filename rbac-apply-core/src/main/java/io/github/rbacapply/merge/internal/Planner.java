package io.github.rbacapply.merge.internal;

import static java.util.Objects.requireNonNull;

import io.github.rbacapply.merge.Action;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Decides about every object of a snapshot. */
public final class Planner {
  private Planner() {}

  /** Returns the plan that achieves {@code goal}. */
  public static TaskPlan plan(Goal goal, Snapshot snapshot) {
    var tasks = new TreeMap<ObjectKey, Task>();
    snapshot
        .unread()
        .forEach(
            (key, failure) ->
                tasks.put(
                    key,
                    new Task(
                        goal, Site.of(key, null), Decision.refuse(key, null, failure), false)));
    for (Site site : snapshot.sites().values()) {
      Task task = Task.of(goal, site);
      if (!task.isStray() || task.hasWork()) {
        tasks.put(site.key(), task);
      }
    }
    // A role that this plan deletes is as good as absent.
    tasks.replaceAll(
        (key, task) ->
            task.decision().action() == Action.REPLACE
                    && task.site()
                        .newRole(goal)
                        .map(tasks::get)
                        .filter(role -> role.decision().action() == Action.DELETE)
                        .isPresent()
                ? task.at(task.site().with(Site.RoleCheck.ABSENT))
                : task);

    var notes = new ArrayList<>(snapshot.notes());
    if (goal.sparesAll()) {
      notes.add(
          "The bundle is empty, so nothing is pruned. Use deleteAll, or allow Removal.BY_EMPTY_BUNDLE.");
    }
    if (goal.operation() == Goal.Operation.APPLY) {
      notes.addAll(passingExcess(tasks));
    }
    return new TaskPlan(
        List.copyOf(tasks.values()), snapshot.searchFailures(), notes, snapshot.otherRoles());
  }

  /**
   * Additions go before removals, so for a moment old holders can have new rules, or new holders
   * old ones.
   */
  private static List<String> passingExcess(Map<ObjectKey, Task> tasks) {
    var regranted = new TreeSet<ObjectKey>();
    for (Task task : tasks.values()) {
      Decision change = task.decision();
      if (task.hasWork()
          && (change.action() == Action.REPLACE
              || !change.addedSubjects().isEmpty()
              || !change.removedSubjects().isEmpty())) {
        Stream.of(change.before(), change.after())
            .flatMap(Optional::stream)
            .forEach(binding -> regranted.add(((Binding) binding).roleKey()));
      }
      task.site().temporaries().forEach(temporary -> regranted.add(temporary.binding().roleKey()));
    }
    var grantedBefore = new HashSet<ObjectKey>();
    var grantedAfter = new HashSet<ObjectKey>();
    if (!regranted.isEmpty()) {
      for (Task task : tasks.values()) {
        if (task.decision().before().orElse(null) instanceof Binding binding) {
          grantedBefore.add(binding.roleKey());
        }
        task.site()
            .temporaries()
            .forEach(temporary -> grantedBefore.add(temporary.binding().roleKey()));
        if (task.decision().result() instanceof Binding binding) {
          grantedAfter.add(binding.roleKey());
        }
      }
    }
    return regranted.stream()
        .filter(tasks::containsKey)
        .filter(
            key -> {
              Decision role = requireNonNull(tasks.get(key)).decision();
              return role.writes()
                  && (changesSelectors(role)
                      || (grantedBefore.contains(key) && !role.addedRules().isEmpty())
                      || (grantedAfter.contains(key) && !role.removedRules().isEmpty()));
            })
        .map(
            key ->
                "Both the rules and the holders of "
                    + key
                    + " change. Until both are changed a holder may have rules that neither the old state nor the new gives it; apply in two steps to avoid that.")
        .toList();
  }

  static boolean changesSelectors(Decision decision) {
    return decision.before().orElse(null) instanceof Role old
        && decision.result() instanceof Role next
        && !old.aggregation().equals(next.aggregation());
  }
}
