package io.github.rbacapply.merge;

import java.util.Optional;

/**
 * A {@link Change} together with the object to write, as one of a client's own models. Only this
 * library implements it, and later releases may add methods.
 *
 * @param <T> the model's class
 */
public interface Merged<T> {
  /** Returns {@code NONE}, {@code CREATE}, {@code UPDATE}, {@code REPLACE} or {@code REFUSE}. */
  Action action();

  /** Returns the details: added and removed subjects and rules, notes, and any refusal. */
  Change change();

  /**
   * Returns a new object to write, unless the action is {@code NONE} or {@code REFUSE}. For an
   * update it is the actual object with the changes made and its {@code resourceVersion} kept,
   * ready for a PUT. For a create or a replace it is ready for a POST.
   */
  Optional<T> toWrite();
}
