package io.github.rbacapply.plan;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.github.rbacapply.access.Checks;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Change;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Plan;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Stored;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Shows what a call is about to do as a {@link Plan}. */
record Forecast(ReconcileRequest request, List<Progress> objects) {
  Plan plan(
      Map<ObjectKey, UnaryOperator<Change>> unfinished,
      List<Failure> searchFailures,
      List<String> notes,
      List<Role> otherRoles) {
    List<Change> changes =
        objects.stream()
            .map(
                object ->
                    unfinished
                        .getOrDefault(object.key(), change -> change)
                        .apply(object.plan().change()))
            .toList();
    Stream<RbacObject> before =
        objects.stream().flatMap(object -> object.plan().live().all()).map(Stored::object);
    Stream<RbacObject> after = changes.stream().flatMap(change -> change.after().stream());
    return new Plan(
        changes,
        searchFailures,
        notes,
        searchFailures.isEmpty()
            && Iterables.all(
                objects, object -> object.isDone() && object.plan().remainingFailure().isEmpty()),
        Stream.concat(before, otherRoles.stream()).toList(),
        Stream.concat(after, otherRoles.stream()).toList());
  }

  /** Returns the warnings about the state that the call leads to. */
  List<String> notes(List<Role> otherRoles) {
    var notes = new ArrayList<String>();
    for (Owner orphaned : request.merge().gone().orphaned()) {
      notes.add(
          "The objects of %s stay: they have lost their owner references, as after a deletion with --cascade=orphan. Remove them with that owner's deleteAll."
              .formatted(orphaned));
    }
    Set<ObjectKey> deleted =
        objects.stream()
            .filter(object -> object.plan().change().action() == Action.DELETE)
            .map(Progress::key)
            .collect(toSet());
    for (Progress object : objects) {
      if (object.plan().change().result() instanceof Binding binding
          && !binding.subjects().isEmpty()
          && deleted.contains(binding.roleKey())) {
        notes.add(
            "%s stays but will grant nothing, since %s is no longer desired."
                .formatted(binding.key(), binding.roleKey()));
      }
    }
    if (!request.aggregates().isEmpty()) {
      Stream<RbacObject> after =
          objects.stream().flatMap(object -> object.plan().change().after().stream());
      Checks.aggregationCycles(Stream.concat(after, otherRoles.stream()).toList())
          .forEach(cycle -> notes.add(cycle.message() + " " + cycle.fix()));
    }
    return notes;
  }

  /** Returns the roles that the bindings grant and that the call does not manage. */
  Set<ObjectKey> unmanagedRoles() {
    Set<ObjectKey> granted =
        objects.stream()
            .flatMap(
                object ->
                    Stream.concat(
                        object.plan().bindings(), object.plan().change().after().stream()))
            .filter(Binding.class::isInstance)
            .map(binding -> ((Binding) binding).roleKey())
            .collect(toSet());
    return Sets.difference(granted, objects.stream().map(Progress::key).collect(toSet()));
  }
}
