package io.github.rbacapply.merge.internal;

import static java.util.stream.Collectors.joining;

import io.github.rbacapply.access.Identity;
import io.github.rbacapply.internal.record.Temporary;
import io.github.rbacapply.merge.Change;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Plan;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Stored;
import java.util.List;
import java.util.stream.Stream;

/**
 * The one implementation of {@link Plan}.
 *
 * @param tasks one for each object, in key order
 * @param searchFailures where the search for our objects failed
 * @param notes warnings about the whole
 * @param otherRoles roles that are granted but not managed
 */
public record TaskPlan(
    List<Task> tasks, List<Failure> searchFailures, List<String> notes, List<Role> otherRoles)
    implements Plan {
  /** Creates the plan. */
  public TaskPlan {
    tasks = List.copyOf(tasks);
    searchFailures = List.copyOf(searchFailures);
    notes = List.copyOf(notes);
    otherRoles = List.copyOf(otherRoles);
  }

  /** Returns this plan with the caller's own account, bindings and roles left in place. */
  public TaskPlan retaining(Identity caller) {
    var own = new OwnAccess(caller, tasks);
    return new TaskPlan(
        tasks.stream().map(task -> own.isNeeded(task) ? task.retain() : task).toList(),
        searchFailures,
        notes,
        otherRoles);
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
            notes.stream().map(note -> "note: " + note))
        .flatMap(lines -> lines)
        .collect(joining("\n"));
  }
}
