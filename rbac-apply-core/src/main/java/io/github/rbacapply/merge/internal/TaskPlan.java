package io.github.rbacapply.merge.internal;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.github.rbacapply.access.Identity;
import io.github.rbacapply.internal.record.Temporary;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Change;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Plan;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Stored;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The one implementation of {@link Plan}.
 *
 * @param tasks one for each object, in key order
 * @param searchFailures where the search for our objects failed
 * @param warnings what was noticed while reading and planning
 * @param otherRoles roles that are granted but not managed
 */
public record TaskPlan(
    List<Task> tasks, List<Failure> searchFailures, List<String> warnings, List<Role> otherRoles)
    implements Plan {
  /** Creates the plan. */
  public TaskPlan {
    tasks = List.copyOf(tasks);
    searchFailures = List.copyOf(searchFailures);
    warnings = List.copyOf(warnings);
    otherRoles = List.copyOf(otherRoles);
  }

  /** Returns the roles to be deleted that could be what lets the caller delete anything. */
  public Set<ObjectKey> doomedManagingRoles() {
    return tasks.stream()
        .filter(
            task ->
                task.decision().action() == Action.DELETE
                    && task.decision().before().orElse(null) instanceof Role role
                    && OwnAccess.managesRbac(role))
        .map(Task::key)
        .collect(toSet());
  }

  /** Returns this plan with the caller's own account, bindings and roles left in place. */
  public TaskPlan retaining(Identity caller, Collection<Binding> otherBindings) {
    var own = new OwnAccess(caller, tasks, otherBindings);
    return new TaskPlan(
        tasks.stream().map(task -> own.isNeeded(task) ? task.retain() : task).toList(),
        searchFailures,
        warnings,
        otherRoles);
  }

  /**
   * Returns the warnings about the whole, with one for each binding that stays while its role goes.
   */
  @Override
  public List<String> notes() {
    Set<ObjectKey> deleted =
        tasks.stream()
            .filter(task -> task.decision().action() == Action.DELETE)
            .map(Task::key)
            .collect(toSet());
    var all = new ArrayList<>(warnings);
    for (Task task : tasks) {
      if (task.decision().result() instanceof Binding binding
          && !binding.subjects().isEmpty()
          && deleted.contains(binding.roleKey())) {
        all.add(
            binding.key()
                + " stays but will grant nothing, since "
                + binding.roleKey()
                + " is no longer desired.");
      }
    }
    return List.copyOf(all);
  }

  @Override
  public List<Change> changes() {
    return tasks.stream().<Change>map(Task::decision).toList();
  }

  @Override
  public boolean isConverged() {
    return searchFailures.isEmpty()
        && tasks.stream().noneMatch(task -> task.hasWork() || task.shortfall().isPresent());
  }

  @Override
  public List<RbacObject> before() {
    Stream<RbacObject> found =
        tasks.stream()
            .map(Task::site)
            .flatMap(
                site ->
                    Stream.concat(
                        Stream.ofNullable(site.target()),
                        site.temporaries().stream().map(Temporary::stored)))
            .map(Stored::object);
    return Stream.concat(found, otherRoles.stream()).toList();
  }

  @Override
  public List<RbacObject> after() {
    return Stream.concat(
            tasks.stream().flatMap(task -> task.decision().after().stream()), otherRoles.stream())
        .toList();
  }

  @Override
  public String toString() {
    return Stream.of(
            changes().stream().map(Change::toString),
            searchFailures.stream().map(failure -> "failed " + failure.message()),
            notes().stream().map(note -> "note: " + note))
        .flatMap(lines -> lines)
        .collect(joining("\n"));
  }
}
