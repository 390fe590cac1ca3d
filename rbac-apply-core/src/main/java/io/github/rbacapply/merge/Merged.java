package io.github.rbacapply.merge;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Change} together with the object to write, as one of a client's own models.
 *
 * @param <T> the model's class
 */
public final class Merged<T> {
  private final Change change;
  private final @Nullable T toWrite;

  private Merged(Change change, @Nullable T toWrite) {
    this.change = change;
    this.toWrite = toWrite;
  }

  /** Pairs a change with its object; for adapters to a client. */
  public static <T> Merged<T> of(Change change, @Nullable T toWrite) {
    return new Merged<>(change, toWrite);
  }

  /** Returns {@code NONE}, {@code CREATE}, {@code UPDATE}, {@code REPLACE} or {@code REFUSE}. */
  public Action action() {
    return change.action();
  }

  /** Returns the details: added and removed subjects and rules, notes, and any refusal. */
  public Change change() {
    return change;
  }

  /**
   * Returns a new object to write, unless the action is {@code NONE} or {@code REFUSE}. For an
   * update it is the actual object with the changes made and its {@code resourceVersion} kept,
   * ready for a PUT. For a create or a replace it is ready for a POST.
   */
  public Optional<T> toWrite() {
    return Optional.ofNullable(toWrite);
  }

  @Override
  public String toString() {
    return change.toString();
  }
}
