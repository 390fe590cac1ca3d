package io.github.rbacapply.merge;

import static java.util.stream.Collectors.joining;

import io.github.rbacapply.Internal;
import io.github.rbacapply.model.RbacObject;
import java.util.List;
import java.util.stream.Stream;

/**
 * What an apply would do. {@code toString} prints a line per change.
 *
 * @param changes a change for each desired object and each that is no longer desired, in key order
 * @param searchFailures what could not be searched for objects to prune or for temporary bindings
 * @param notes warnings about the plan as a whole, one printable line each
 * @param isConverged whether the cluster is as desired: nothing to write, refused or unsearched
 * @param before the objects found, with those roles that their bindings grant and that could be
 *     read
 * @param after the same objects as they will be if every change succeeds
 */
public record Plan(
    List<Change> changes,
    List<Failure> searchFailures,
    List<String> notes,
    boolean isConverged,
    List<RbacObject> before,
    List<RbacObject> after) {
  /** Copies the lists. */
  @Internal
  public Plan {
    changes = List.copyOf(changes);
    searchFailures = List.copyOf(searchFailures);
    notes = List.copyOf(notes);
    before = List.copyOf(before);
    after = List.copyOf(after);
  }

  @Override
  public String toString() {
    return listing(changes, searchFailures, notes);
  }

  /** Returns a plan or a report as text: a line for each object, search failure and note. */
  @Internal
  public static String listing(List<?> objects, List<Failure> searchFailures, List<String> notes) {
    return Stream.of(
            objects.stream().map(Object::toString),
            searchFailures.stream().map(failure -> "failed " + failure.message()),
            notes.stream().map(note -> "note: " + note))
        .flatMap(lines -> lines)
        .collect(joining("\n"));
  }
}
