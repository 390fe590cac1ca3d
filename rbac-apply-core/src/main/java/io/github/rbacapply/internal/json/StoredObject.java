package io.github.rbacapply.internal.json;

import static java.util.Objects.requireNonNull;

import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Stored;
import java.util.List;

/**
 * An object that was read, with what only the merge needs.
 *
 * @param repeatedSubjects how many stored subjects repeat an earlier one
 * @param unmodelled a JSON object of the fields that {@code object} cannot hold, kept so that no
 *     write loses them; empty if there are none
 * @param appliers the field managers that have written it by server-side apply
 */
public record StoredObject(
    RbacObject object,
    String uid,
    String resourceVersion,
    List<String> finalizers,
    boolean isTerminating,
    int repeatedSubjects,
    String unmodelled,
    List<String> appliers)
    implements Stored {
  public StoredObject {
    requireNonNull(object, "object");
    finalizers = List.copyOf(finalizers);
  }

  /** Returns what {@link Stored#of} does if that says as much, so that the two are equal. */
  public Stored canonical() {
    boolean isPlain =
        uid.isEmpty() && resourceVersion.isEmpty() && finalizers.isEmpty() && !isTerminating;
    return isPlain && repeatedSubjects == 0 && unmodelled.isEmpty() && appliers.isEmpty()
        ? Stored.of(object)
        : this;
  }

  /** Returns an object that no server has stored, with these unmodelled fields. */
  public static Stored of(RbacObject object, String unmodelled) {
    return new StoredObject(object, "", "", List.of(), false, 0, unmodelled, List.of()).canonical();
  }

  /** Returns how many of the stored subjects repeat an earlier one. */
  public static int repeatedSubjectsIn(Stored stored) {
    return stored instanceof StoredObject read ? read.repeatedSubjects : 0;
  }

  public static List<String> appliersOf(Stored stored) {
    return stored instanceof StoredObject read ? read.appliers : List.of();
  }

  /** Returns the stored fields that the model cannot hold. */
  public static String unmodelledIn(Stored stored) {
    return stored instanceof StoredObject read ? read.unmodelled : "";
  }

  @Override
  public ObjectKey key() {
    return object.key();
  }
}
