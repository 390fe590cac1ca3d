package io.github.rbacapply.model;

import static java.util.Objects.requireNonNull;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A Kubernetes owner reference: the garbage collector deletes an object once all its owners are
 * gone.
 *
 * @param apiVersion the owner's group and version
 * @param kind the owner's kind
 * @param name the owner's name
 * @param uid the owner's UID
 * @param controller whether the owner manages the object; only one may
 * @param blockOwnerDeletion whether a foreground deletion of the owner waits for the object
 */
public record OwnerReference(
    String apiVersion,
    String kind,
    String name,
    String uid,
    boolean controller,
    boolean blockOwnerDeletion) {
  /** Creates the reference. */
  public OwnerReference {
    requireNonNull(apiVersion, "apiVersion");
    requireNonNull(kind, "kind");
    requireNonNull(name, "name");
    requireNonNull(uid, "uid");
  }

  /** Returns a reference to the object's controller. */
  public static OwnerReference toController(
      String apiVersion, String kind, String name, String uid) {
    return new OwnerReference(apiVersion, kind, name, uid, true, false);
  }

  // Written out for speed, as in ObjectKey.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof OwnerReference that
        && apiVersion.equals(that.apiVersion)
        && kind.equals(that.kind)
        && name.equals(that.name)
        && uid.equals(that.uid)
        && controller == that.controller
        && blockOwnerDeletion == that.blockOwnerDeletion;
  }

  @Override
  public int hashCode() {
    return Objects.hash(apiVersion, kind, name, uid, controller, blockOwnerDeletion);
  }
}
