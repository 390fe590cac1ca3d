package io.github.rbacapply.merge;

import java.util.Optional;

/**
 * A {@link Change} together with the object to write, as one of a client's own models.
 *
 * @param <T> the model's class
 * @param change the details: added and removed subjects and rules, notes, and any refusal
 * @param toWrite a new object to write, unless the action is {@code NONE} or {@code REFUSE}. For an
 *     update it is the actual object with the changes made and its {@code resourceVersion} kept,
 *     ready for a PUT. For a create or a replace it is ready for a POST.
 */
public record Merged<T>(Change change, Optional<T> toWrite) {
  /** Returns {@code NONE}, {@code CREATE}, {@code UPDATE}, {@code REPLACE} or {@code REFUSE}. */
  public Action action() {
    return change.action();
  }

  @Override
  public String toString() {
    return change.toString();
  }
}
