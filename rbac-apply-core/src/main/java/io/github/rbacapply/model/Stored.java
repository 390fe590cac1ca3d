package io.github.rbacapply.model;

import static java.util.Objects.requireNonNull;

import java.util.List;

/**
 * An object as a cluster holds it: the actual state.
 *
 * @param object its canonical content
 * @param uid its UID, or empty if unknown
 * @param resourceVersion its version, or empty if unknown
 * @param finalizers its finalizers
 * @param terminating whether it has been deleted and waits for finalizers; it still authorises
 * @param repeatedSubjects how many stored subjects repeat an earlier one
 * @param unmodelled a JSON object of the fields that {@code object} cannot hold, kept so that no
 *     write loses them; empty if there are none
 */
public record Stored(
    RbacObject object,
    String uid,
    String resourceVersion,
    List<String> finalizers,
    boolean terminating,
    int repeatedSubjects,
    String unmodelled) {
  /** Creates the value. */
  public Stored {
    requireNonNull(object, "object");
    requireNonNull(uid, "uid");
    requireNonNull(resourceVersion, "resourceVersion");
    requireNonNull(unmodelled, "unmodelled");
    finalizers = List.copyOf(finalizers);
  }

  /** Returns {@code object} as a cluster would hold it, for a merge with no cluster. */
  public static Stored of(RbacObject object) {
    return new Stored(object, "", "", List.of(), false, 0, "");
  }

  /** Returns the object's identity. */
  public ObjectKey key() {
    return object.key();
  }
}
