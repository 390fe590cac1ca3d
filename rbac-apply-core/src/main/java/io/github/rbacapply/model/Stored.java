package io.github.rbacapply.model;

import static java.util.Objects.requireNonNull;

import java.util.List;

/**
 * An object as a cluster holds it: the actual state.
 *
 * @param object its canonical content
 * @param uid its UID, or the empty string if that is unknown
 * @param resourceVersion its version, or the empty string if that is unknown
 * @param finalizers its finalizers
 * @param isTerminating whether it has been deleted and waits for finalizers. It still authorises
 *     meanwhile.
 * @param repeatedSubjects how many stored subjects repeat an earlier one
 * @param unmodelled a JSON object of the fields that {@code object} cannot hold, kept so that no
 *     write loses them; empty if there are none
 * @param appliers the field managers that have written it by server-side apply
 * @param updaters those that have written it in any other way
 */
public record Stored(
    RbacObject object,
    String uid,
    String resourceVersion,
    List<String> finalizers,
    boolean isTerminating,
    int repeatedSubjects,
    String unmodelled,
    List<String> appliers,
    List<String> updaters) {
  /** Copies the lists. */
  public Stored {
    requireNonNull(object, "object");
    finalizers = List.copyOf(finalizers);
    appliers = List.copyOf(appliers);
    updaters = List.copyOf(updaters);
  }

  /** Returns {@code object} as a cluster would hold it, for a merge with no cluster. */
  public static Stored of(RbacObject object) {
    return of(object, "");
  }

  /** Returns an object that no server has stored, with these unmodelled fields. */
  public static Stored of(RbacObject object, String unmodelled) {
    return new Stored(object, "", "", List.of(), false, 0, unmodelled, List.of(), List.of());
  }

  /** Returns the object's identity. */
  public ObjectKey key() {
    return object.key();
  }
}
