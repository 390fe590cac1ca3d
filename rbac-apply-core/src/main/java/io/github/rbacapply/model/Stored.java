package io.github.rbacapply.model;

import java.util.List;

/**
 * An object as a cluster holds it: the actual state. A test may implement it; later releases add
 * only default methods.
 */
public interface Stored {
  /** Returns {@code object} as a cluster would hold it, for a merge with no cluster. */
  static Stored of(RbacObject object) {
    return new PlainStored(object.key(), object, "", "", List.of(), false);
  }

  /** Returns the object's identity. */
  ObjectKey key();

  /** Returns its canonical content. */
  RbacObject object();

  /** Returns its UID, or the empty string if that is unknown. */
  String uid();

  /** Returns its version, or the empty string if that is unknown. */
  String resourceVersion();

  /** Returns its finalizers. */
  List<String> finalizers();

  /**
   * Returns whether it has been deleted and waits for finalizers. It still authorises meanwhile.
   */
  boolean isTerminating();
}
