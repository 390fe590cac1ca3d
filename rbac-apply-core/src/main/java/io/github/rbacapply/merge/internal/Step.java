package io.github.rbacapply.merge.internal;

import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Stored;

/** One write. */
public sealed interface Step {
  /** Returns the key of the object written. */
  ObjectKey key();

  /**
   * Creates an object.
   *
   * @param object the object
   * @param unmodelled fields to carry over from its predecessor
   */
  record Create(RbacObject object, String unmodelled) implements Step {
    @Override
    public ObjectKey key() {
      return object.key();
    }
  }

  /**
   * Changes an object, if it is still as it was read.
   *
   * @param actual the object as read
   * @param result what it becomes
   */
  record Patch(Stored actual, RbacObject result) implements Step {
    @Override
    public ObjectKey key() {
      return actual.key();
    }
  }

  /**
   * Deletes an object, if it is still as it was read.
   *
   * @param actual the object as read
   */
  record Delete(Stored actual) implements Step {
    @Override
    public ObjectKey key() {
      return actual.key();
    }
  }
}
